"""Translating with a language model: batches side by side, each checked, mended and stored."""

import itertools
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from pronoun_mt.cast.cast import Cast
from pronoun_mt.errors import SetupError
from pronoun_mt.text.chunks import Context
from pronoun_mt.text.segment import has_chinese
from pronoun_mt.translation.backends.endpoint import prompt
from pronoun_mt.translation.backends.endpoint.answers import read_answer
from pronoun_mt.translation.backends.endpoint.batches import batches, part
from pronoun_mt.translation.backends.endpoint.client import Client, StoppedError
from pronoun_mt.translation.backends.endpoint.store import Store, read_lines, save_lines
from pronoun_mt.translation.joining import with_english_stops
from pronoun_mt.translation.obedience import lost_pronouns
from pronoun_mt.translation.protocol import Reply, Request, Settings
from pronoun_mt.translation.verification import Loss, verify

# The limit on an answer, in tokens. It ends a model's loop, and is far above any translation.
_TOKENS_PER_CHARACTER, _TOKENS_PER_LINE, _SPARE_TOKENS = 4, 16, 64
# After this many answers with no line that could be used, the model won't give any.
_HOPELESS = 64
_BAR_LOCK = threading.RLock()


@dataclass
class _Batch:
    request: Request
    path: Path
    english: list[str]  # empty until a line is finished
    previous: "_Batch | None"

    def known(self) -> dict[str, str]:
        """The English that its lines and those before them have so far."""
        return {
            line.text: english
            for batch in filter(None, (self.previous, self))
            for line, english in zip(batch.request.segments, batch.english, strict=True)
        }


class EndpointBackend:
    recovery_threshold = None

    def __init__(self, client: Client, store: Store, settings: Settings, context: Context) -> None:
        self._client, self._store, self._context = client, store, context
        self._concurrency = settings.concurrency
        self._system = prompt.system_message(settings.instructions)
        self._last: _Batch | None = None
        self._has_answered, self._failures = False, 0

    def translate(self, requests: Sequence[Request]) -> list[list[Reply]]:
        work, self._failures = [], 0
        if self._last:
            self._last.previous = None
        for request in requests:
            for batch in batches(request, self._context):
                path = self._store.path(batch)
                self._last = _Batch(batch, path, read_lines(path, len(batch.segments)), self._last)
                work.append(self._last)
        self._run([batch for batch in work if not all(batch.english)])
        replies = (
            _reply(line.text, english)
            for batch in work
            for line, english in zip(batch.request.segments, batch.english, strict=True)
        )
        return [list(itertools.islice(replies, len(request.segments))) for request in requests]

    def _run(self, work: Sequence[_Batch]) -> None:
        """Each thread takes a run of neighbouring batches, so each sees the last one's English."""
        count = min(self._concurrency, len(work))
        lanes = [work[i * len(work) // count : (i + 1) * len(work) // count] for i in range(count)]
        tqdm.set_lock(_BAR_LOCK)
        with tqdm(total=len(work), unit=" batches", delay=1, leave=False, disable=None) as bar:

            def follow(lane: Sequence[_Batch], stop: threading.Event) -> None:
                for batch in lane:
                    for start, end in _unfinished(batch.english):
                        self._finish(batch, start, end, stop)
                    bar.update()

            _side_by_side(follow, lanes)

    def _finish(self, batch: _Batch, start: int, end: int, stop: threading.Event) -> None:
        """An answer that can't be trusted is asked for again in halves, down to one line."""
        request = part(batch.request, start, end, self._context)
        english = self._ask(request, batch.known(), stop)
        if not english and end - start == 1:
            english = self._ask(request._replace(before=(), after=()), {}, stop)
        if english:
            batch.english[start:end] = english
            save_lines(batch.path, batch.english)
            for index in range(start, end):
                self._mend(batch, index, stop)
        elif end - start > 1:
            middle = (start + end) // 2
            self._finish(batch, start, middle, stop)
            self._finish(batch, middle, end, stop)

    def _mend(self, batch: _Batch, index: int, stop: threading.Event) -> None:
        """A line that lost something is asked for alone, with its faults. The better one stays."""
        line, cast = batch.request.segments[index], Cast(tuple(batch.request.glossary))

        def faults(english: str) -> tuple[bool, list[Loss]]:
            # A name that we only guessed is never forced on a model that may know better.
            lost = [x for x in verify(line.text, english, cast) if not x.is_guess]
            return has_chinese(english), lost + lost_pronouns(line, english)

        is_chinese, lost = faults(batch.english[index])
        if not is_chinese and not lost:
            return
        request = part(batch.request, index, index + 1, self._context)
        if again := self._ask(request, batch.known(), stop, lost):
            is_still_chinese, still_lost = faults(again[0])
            if (is_still_chinese, len(still_lost)) < (is_chinese, len(lost)):
                batch.english[index] = again[0]
                save_lines(batch.path, batch.english)

    def _ask(
        self,
        request: Request,
        known: Mapping[str, str],
        stop: threading.Event,
        lost: Sequence[Loss] = (),
    ) -> list[str] | None:
        lines = request.segments
        tokens = sum(_TOKENS_PER_CHARACTER * len(line.text) + _TOKENS_PER_LINE for line in lines)
        question, schema = prompt.user_message(request, known, lost), prompt.schema(len(lines))
        answer = self._client.ask(self._system, question, schema, tokens + _SPARE_TOKENS, stop)
        english = read_answer(answer, len(lines))
        self._has_answered |= bool(english)
        self._failures += not english
        if not self._has_answered and self._failures >= max(_HOPELESS, 8 * self._concurrency):
            raise SetupError(
                f"the endpoint gave {self._failures} answers, and none was a translation. "
                "Try another model, or give it a longer context"
            )
        return english


def _unfinished(english: Sequence[str]) -> list[tuple[int, int]]:
    runs = itertools.groupby(range(len(english)), lambda index: not english[index])
    return [(run[0], run[-1] + 1) for is_empty, x in runs if is_empty for run in [list(x)]]


def _reply(chinese: str, english: str) -> Reply:
    if not english:
        return Reply(chinese, ("the endpoint gave no translation, so the line is left in Chinese",))
    if has_chinese(english):
        return Reply(english, ("the endpoint left some of the line in Chinese",))
    return Reply(with_english_stops(english))


def _side_by_side(
    follow: Callable[[Sequence[_Batch], threading.Event], None], lanes: Sequence[Sequence[_Batch]]
) -> None:
    """After a failure, requests under way finish and are stored. Ctrl-C waits for none."""
    stop, errors = threading.Event(), list[Exception]()

    def run(lane: Sequence[_Batch]) -> None:
        try:
            follow(lane, stop)
        except StoppedError:
            pass
        except Exception as error:
            errors.append(error)
            stop.set()

    # An executor's threads would keep the process alive until their requests ended.
    threads = [threading.Thread(target=run, args=[lane], daemon=True) for lane in lanes]
    try:
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
    finally:
        stop.set()
    if errors:
        raise errors[0]
