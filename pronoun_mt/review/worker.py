"""Running the models over the rows that are pending, the one that was just edited first."""

import itertools
import logging
import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from pronoun_mt.cast.cast import Cast
from pronoun_mt.checking.checker import Checker, likely_slots
from pronoun_mt.documents.blocks import one_line
from pronoun_mt.errors import PronounMTError
from pronoun_mt.recovery.corrections import corrections_of
from pronoun_mt.recovery.explanation import explain_chunk
from pronoun_mt.recovery.recoverer import Recoverer
from pronoun_mt.review.explanation_page import render_page
from pronoun_mt.review.rows import Row
from pronoun_mt.review.state import Review
from pronoun_mt.running.engine import Models
from pronoun_mt.text.chunks import Chunk
from pronoun_mt.text.script import is_traditional
from pronoun_mt.text.segment import Segment, has_chinese
from pronoun_mt.translation.protocol import Reply, TranslationBackend
from pronoun_mt.translation.requests import translate_chunk

logger = logging.getLogger(__name__)

# An edit waits for the batch before it. So batches start small, and grow while nobody edits.
_FIRST_BATCH, _LARGEST_BATCH = 8, 128


class Worker:
    def __init__(self, review: Review, models: Models) -> None:
        assert models.recoverer and models.translator
        self._review, self._models = review, models
        self._recovery, self._translation = models.recoverer, models.translator
        self._context = models.context
        self._recovering = threading.Lock()  # "Why?" uses the recoverer from another thread
        self._batch = _FIRST_BATCH
        self._outage = ""  # once the translator has failed, only an edit tries it again
        self._is_stopped = False
        self.is_traditional = is_traditional(row.line.text for row in review.rows[:100])

    @cached_property
    def _recoverer(self) -> Recoverer:
        models = self._models
        recoverer = Recoverer(self._recovery, models.device, models.threshold, for_translation=True)
        translates = any(row.author == "translator" and row.source for row in self._review.rows)
        if translates and models.threshold is None:
            with suppress(PronounMTError):  # the rows will show why it can't be loaded
                recoverer.threshold = self._translator.recovery_threshold or recoverer.threshold
        return recoverer

    @cached_property
    def _translator(self) -> TranslationBackend:
        return self._translation.load(self._models.device)

    @cached_property
    def _checker(self) -> Checker:
        return Checker()

    def run(self) -> None:
        """Until `stop`. The models load at once, so that the first edit needn't wait for them."""
        with self._recovering, suppress(Exception):  # `step` tries again, and shows the cause
            _ = self._recoverer, self._checker
        while True:
            with self._review.changed:
                self._review.changed.wait_for(lambda: self._is_stopped or self._has_work())
            if self._is_stopped:
                return
            self.step()

    def stop(self) -> None:
        with self._review.changed:
            self._is_stopped = True
            self._review.changed.notify_all()

    def _has_work(self) -> bool:
        return any(row.is_pending for row in self._review.rows)

    def step(self) -> bool:
        """Bring one run of rows up to date. False if there was none."""
        review = self._review
        with review.changed:
            numbers = self._next_run()
            rows, cast = list(review.rows), review.cast
        if not numbers:
            return False
        try:
            results = self._results(rows, numbers, cast)
        except Exception as error:  # the page must hear of anything, or it would wait for ever
            results = [_failed(rows[number], _cause(error)) for number in numbers]
        with review.changed:
            # A row that was edited meanwhile is still pending, and its result is out of date.
            fresh = zip(numbers, results, strict=True)
            current = {i: row for i, row in fresh if review.rows[i] is rows[i]}
            try:
                review.update(current)
            except PronounMTError as error:
                review.show({i: _failed(rows[i], str(error)) for i in current})
        return True

    def _next_run(self) -> range:
        review = self._review
        if not any(row.failure for row in review.rows):
            self._outage = ""
        while review.urgent:
            number = review.urgent.pop()
            if review.rows[number].is_pending:
                self._batch, self._outage = _FIRST_BATCH, ""
                return range(number, number + 1)
        first = next((i for i, row in enumerate(review.rows) if row.is_pending), None)
        if first is None:
            return range(0)
        batch = review.rows[first : first + self._batch]
        size = sum(1 for _ in itertools.takewhile(_is_wanted, batch))
        self._batch = min(2 * self._batch, _LARGEST_BATCH)
        return range(first, first + size)

    def _results(self, rows: list[Row], numbers: range, cast: Cast) -> list[Row]:
        own = slice(numbers.start, numbers.stop)
        rows = list(rows)
        rows[own] = self._recovered(rows[own], self._chunk(rows, numbers), cast)
        rows[own] = self._translated(rows[own], self._chunk(rows, numbers), cast)
        lines = ((row.line, row.english, row.slots) for row in rows[own])
        findings = self._checker.check(lines, cast, self._chunk(rows, numbers).before)
        return [
            replace(row, findings=tuple(found), is_pending=False)
            for row, found in zip(rows[own], findings, strict=True)
        ]

    def _chunk(self, rows: Sequence[Row], numbers: range) -> Chunk:
        start, end = numbers.start, numbers.stop
        before = rows[max(start - self._context.before, 0) : start]
        parts = before, rows[start:end], rows[end : end + self._context.after]
        earlier, lines, later = ([row.line for row in part] for part in parts)
        return Chunk(earlier, lines, later, self.is_traditional)

    def _recovered(self, rows: Sequence[Row], chunk: Chunk, cast: Cast) -> list[Row]:
        with self._recovering:
            self._recoverer.cast = cast
            scores = self._recoverer.score(chunk)
        lines = self._recoverer.decide(chunk, scores)
        slots = likely_slots(self._recoverer, chunk, scores)
        results = []
        for row, line, own in zip(rows, lines, slots, strict=True):
            # Where a person has chosen, the model is silent, so its earlier rivals stay on show.
            chosen = {pronoun.offset for pronoun in corrections_of(row.line)}
            rivals = (*own, *(slot for slot in row.slots if slot.offset in chosen))
            results.append(
                replace(row, line=row.line if row.keeps_pronouns else line, slots=rivals)
            )
        return results

    def _translated(self, rows: Sequence[Row], chunk: Chunk, cast: Cast) -> list[Row]:
        asked = [_as_asked(row.line, cast) for row in rows]
        wanted = [
            row.author == "translator" and not row.is_blank and row.translated_from != own
            for row, own in zip(rows, asked, strict=True)
        ]
        results = [replace(row, failure="") for row in rows]
        for is_wanted, run in itertools.groupby(
            range(len(rows)), lambda i: wanted[i] or not has_chinese(rows[i].line.text)
        ):
            places = list(run)
            if not is_wanted or not any(wanted[i] for i in places):
                continue
            replies = self._replies(_part_of(chunk, places[0], places[-1] + 1), cast)
            for i, reply in itertools.zip_longest(places, replies):
                if wanted[i]:
                    results[i] = _with_reply(results[i], reply, asked[i], self._outage)
        return results

    def _replies(self, chunk: Chunk, cast: Cast) -> list[Reply]:
        """None at all, if the translator is failing."""
        if self._outage:
            return []
        try:
            return translate_chunk(chunk, self._translator, self._translation.context, cast)
        except (PronounMTError, OSError) as error:
            self._outage = str(error)
            logger.warning("%s", error)
            return []

    def why(self, number: int, title: str) -> str:
        """`explain`'s page for one row, as the model sees it without that row's corrections."""
        with self._review.changed:
            rows, cast = list(self._review.rows), self._review.cast
        chunk = self._chunk(rows, range(number, number + 1))
        chunk = chunk._replace(lines=[replace(rows[number].line, pronouns=())])
        with self._recovering:
            self._recoverer.cast = cast
            explanations = explain_chunk(self._recoverer, chunk)
        skipped = sum(not row.is_blank for row in rows[: number - len(chunk.before)])
        return render_page(
            title, [*chunk.before, *chunk.lines, *chunk.after], explanations, skipped
        )


def _is_wanted(row: Row) -> bool:
    """Lines with no Chinese need no work, but don't end a batch."""
    return row.is_pending or not has_chinese(row.line.text)


def _as_asked(line: Segment, cast: Cast) -> str:
    return repr((line.recovered, [tuple(found.entry) for found in cast.find(line.text)]))


def _part_of(chunk: Chunk, start: int, end: int) -> Chunk:
    before, after = [*chunk.before, *chunk.lines[:start]], [*chunk.lines[end:], *chunk.after]
    return Chunk(before, chunk.lines[start:end], after, chunk.traditional)


def _with_reply(row: Row, reply: Reply | None, asked: str, outage: str) -> Row:
    if reply is None:
        return _failed(row, outage)
    english = one_line(reply.english)
    if not english.strip() or english == row.line.text or english == row.line.recovered:
        return _failed(row, "; ".join(reply.warnings[:1]) or "the translator gave no English")
    return replace(row, english=english, translated_from=asked, warnings=reply.warnings)


def _failed(row: Row, cause: str) -> Row:
    return replace(row, failure=cause if row.is_pending else "", is_done=False, is_pending=False)


def _cause(error: Exception) -> str:
    if not isinstance(error, PronounMTError | OSError):
        logger.exception("the models failed")
    return str(error) or type(error).__name__
