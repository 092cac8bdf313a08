"""`pronoun-mt`"""

import logging
import signal
import sys
import threading
from typing import Any

import click

from pronoun_mt.cli.cast import cast
from pronoun_mt.cli.check import check
from pronoun_mt.cli.doctor import doctor
from pronoun_mt.cli.explain import explain
from pronoun_mt.cli.export import export
from pronoun_mt.cli.label_it import label_it
from pronoun_mt.cli.postedit import postedit
from pronoun_mt.cli.predict import predict
from pronoun_mt.cli.prepare import prepare
from pronoun_mt.cli.recover import recover
from pronoun_mt.cli.review import review
from pronoun_mt.cli.score import score
from pronoun_mt.cli.train import train
from pronoun_mt.cli.translate import translate
from pronoun_mt.cli.user_dir import user_dir
from pronoun_mt.documents.reading import printable
from pronoun_mt.errors import PronounMTError
from pronoun_mt.version import __version__


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except PronounMTError as error:
            raise click.ClickException(printable(str(error))) from error
        except BrokenPipeError:
            raise  # click ends quietly on this one
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(printable(f"{place}{error.strerror or error}")) from error
        except click.UsageError as error:
            message = error.format_message()
            if printable(message) == message:
                raise
            raise click.UsageError(printable(message), error.ctx) from error


class _Printable(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return printable(super().format(record))


@click.group(
    cls=_Commands,
    commands=[
        recover,
        translate,
        check,
        review,
        explain,
        cast,
        predict,
        label_it,
        postedit,
        score,
        prepare,
        train,
        export,
        user_dir,
        doctor,
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__)
def main() -> None:
    """Get pronouns right in machine translation."""
    if threading.current_thread() is threading.main_thread():
        # As an exception, so that half-written outputs are cleared away.
        signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    handler = logging.StreamHandler()
    handler.setFormatter(_Printable())
    logging.basicConfig(handlers=[handler])
    logging.getLogger("pronoun_mt").setLevel(logging.INFO)
