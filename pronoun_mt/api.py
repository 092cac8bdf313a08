"""The public functions, and `Translator`. Scores come as the records that `--json` prints."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from pronoun_mt.cast.cast import Cast
from pronoun_mt.cast.reading import read_cast
from pronoun_mt.errors import InputError
from pronoun_mt.metrics import files, recovery
from pronoun_mt.prediction import scoring
from pronoun_mt.prediction.classes import CLASSES
from pronoun_mt.prediction.task_files import read_sentences
from pronoun_mt.recovery.specs import parse_recoverer
from pronoun_mt.running.engine import Engine, Models
from pronoun_mt.text.segment import Segment, as_segments, each_segment
from pronoun_mt.text.tagged import parse_tagged
from pronoun_mt.translation.protocol import CONCURRENCY, TIMEOUT, Settings
from pronoun_mt.translation.specs import parse_translator


class Translator:
    """Recovers dropped pronouns, then translates Chinese to English. Make one with `load`."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    @classmethod
    def load(
        cls,
        translator: str | Path | None = None,
        *,
        recover: bool = True,
        model: str | Path | None = None,
        threshold: float | None = None,
        cast: str | Path | None = None,
        device: str = "auto",
        timeout: float = TIMEOUT,
        translator_model: str | None = None,
        instructions: str | None = None,
        concurrency: int = CONCURRENCY,
    ) -> "Translator":
        """Load a translator, and the recoverer in front of it.

        Args:
            translator: What `--translator` takes. The default is the built-in `zh-en`.
            recover: If False, a `Segment` is translated with exactly the pronouns that it has.
            model: The recovery bundle: a folder, or a built-in name.
            threshold: The probability that a pronoun needs. The default is the models' own.
            cast: A file of names, genders and English spellings.
            device: `auto`, `cpu`, `cuda` or `cuda:N`.
            timeout: The seconds for which a command may write nothing, or an endpoint may take.
            translator_model: The model that an endpoint is asked for.
            instructions: Your own words on style, for an endpoint.
            concurrency: How many requests an endpoint gets at once.
        """
        settings = Settings(timeout, translator_model, instructions, concurrency)
        models = Models(
            recoverer=parse_recoverer(model) if recover else None,
            translator=parse_translator(translator, settings),
            cast=read_cast(Path(cast)) if cast else Cast(),
            threshold=threshold,
            device=device,
        )
        return cls(Engine(models))

    def translate(
        self, lines: Iterable[str | Segment], speakers: Iterable[str | None] | None = None
    ) -> list[str]:
        """Give one line of English for each line.

        Args:
            lines: The utterances, in order. A blank or `[doc]` line ends a document.
            speakers: One name, or None, for each line.
        """
        return list(self.stream(as_segments(lines, speakers)))

    def stream(self, lines: Iterable[str | Segment]) -> Iterator[str]:
        """Like `translate`, but it reads only about one batch ahead of what it yields."""
        return (result.english for result in self._engine.stream(each_segment(lines)))


def predict(
    file: str | Path,
    *,
    doc_ids: str | Path | None = None,
    model: str | Path | None = None,
    prior_weight: float | None = None,
    device: str = "auto",
) -> list[list[str]]:
    """Give the French class of each slot, for each line of a task file.

    Args:
        file: A WMT16 task file. Its gold columns are never read.
        doc_ids: A file with each line's document. Without it, all lines are one document.
        model: A prediction bundle: a folder, or a built-in name.
        prior_weight: How much of the class prior to divide out. 0 suits accuracy, and the
            default suits macro recall.
        device: `auto`, `cpu`, `cuda` or `cuda:N`.
    """
    from pronoun_mt.prediction.predictor import Predictor

    sentences = list(read_sentences(Path(file), Path(doc_ids) if doc_ids else None))
    return Predictor(model, device).predict(sentences, prior_weight)


def score_recovery(
    gold: Iterable[str | Segment], output: Iterable[str | Segment]
) -> dict[str, Any]:
    """Give precision, recall and F1 of dropped pronouns.

    Args:
        gold: The right pronouns. Each line is a `Segment`, or tagged text such as `<我>不知道`.
        output: The same lines, with the pronouns to be scored.
    """
    return recovery.score_recovery(
        files.recovery_pairs(Path("gold"), _labelled(gold), Path("output"), _labelled(output))
    ).to_json()


def score_translation(
    references: Iterable[str],
    outputs: Iterable[str],
    *,
    source: Iterable[str | Segment] | None = None,
    baseline: Iterable[str] | None = None,
) -> dict[str, Any]:
    """Give BLEU and chrF.

    Args:
        references: The right English, detokenised.
        outputs: The English to be scored, line for line.
        source: The Chinese with its dropped pronouns tagged. It adds the pronoun scores.
        baseline: Another system's English. It adds each difference, with a paired test.
    """
    from pronoun_mt.metrics.translation import translation_record
    from pronoun_mt.metrics.translation_files import Lines, score_files

    def english(name: str, lines: Iterable[str]) -> Lines[str]:
        return Lines(Path(name), [line.text for line in as_segments(lines)])

    scores = score_files(
        english("references", references),
        english("outputs", outputs),
        None if source is None else Lines(Path("source"), _labelled(source)),
        None if baseline is None else english("baseline", baseline),
    )
    return translation_record(scores)


def score_prediction(
    gold: str | Path, output: Iterable[Iterable[str]], *, language_pair: str = "en-fr"
) -> dict[str, Any]:
    """Give the WMT16 pronoun task's scores.

    Args:
        gold: A task file with its classes.
        output: The classes for each line, as `predict` returns them.
        language_pair: `en-fr`, `fr-en`, `en-de` or `de-en`.
    """
    if language_pair not in CLASSES:
        raise InputError(f"the language pair must be one of {', '.join(CLASSES)}")
    answers = [line if isinstance(line, str) else " ".join(line) for line in output]
    slots = scoring.prediction_pairs(Path(gold), Path("output"), answers, language_pair)
    return scoring.prediction_record(*scoring.score_slots(slots, language_pair))


def _labelled(lines: Iterable[str | Segment]) -> list[Segment]:
    return [line if line.pronouns else parse_tagged(line.text) for line in as_segments(lines)]
