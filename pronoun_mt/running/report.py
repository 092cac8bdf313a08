"""What a run tells its user: warnings with their lines, and a count of what was done."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from pronoun_mt.documents.blocks import JAPANESE, Block
from pronoun_mt.documents.languages import count_chinese
from pronoun_mt.documents.reading import printable
from pronoun_mt.errors import InputError
from pronoun_mt.running.engine import Result
from pronoun_mt.text.segment import has_chinese

logger = logging.getLogger(__name__)

HAS_ENGLISH = "already with English"
_UNCHANGED = "returned unchanged by the translator"


@dataclass
class Tally:
    """For one file, or for several added together."""

    lines: int = 0  # that were translated, or looked through for pronouns
    pronouns: int = 0
    left: Counter[str] = field(default_factory=Counter)  # lines, by the reason
    warnings: int = 0
    files: Counter[str] = field(default_factory=Counter)  # by what became of them

    def add(self, other: "Tally") -> None:
        self.lines += other.lines
        self.pronouns += other.pronouns
        self.left += other.left
        self.warnings += other.warnings

    def summary(self, translated: bool) -> str:
        lines = _counted(self.lines, "line")
        done = (
            f"{lines} translated"
            if translated
            else f"{_counted(self.pronouns, 'pronoun')} added to {lines}"
        )
        left = f"{self.left.total():,} left" + (f" ({_listed(self.left)})" if self.left else "")
        files = (
            f"{_counted(self.files.total(), 'file')} ({_listed(self.files)}): "
            if self.files
            else ""
        )
        return f"{files}{done}, {left}, {_counted(self.warnings, 'warning')}"


def _counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'s' * (count != 1)}"


def _listed(counts: Counter[str]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.items())


@dataclass
class Report:
    """Follows one file's blocks, in order."""

    name: str
    translates: bool
    tally: Tally = field(default_factory=Tally)
    _member: str = ""
    _line: int = 1
    _spoken: int = 0  # Chinese characters, as is the next
    _unread: int = 0

    def warn(self, message: str, line: int | None = None) -> None:
        self.tally.warnings += 1
        logger.warning("%s: %s", self._place(line), printable(message))

    @contextmanager
    def on(self, block: Block, results: Sequence[Result]) -> Iterator[None]:
        """Count the block, and give its place to a fault that writing it finds."""
        if block.member != self._member:
            self._member, self._line = block.member, 1
        for part, result in zip(block.spoken, results, strict=True):
            self._count(block, result)
            for warning in () if block.has_english else result.warnings:
                self.warn(warning, self._line + block.source.count("\n", 0, part.positions[0]))
        self.tally.left.update(block.left)
        self._unread += block.unread
        try:
            yield
        except InputError as error:
            raise InputError(f"{self._place(self._line)}: {error}") from None
        self._line += block.source.count("\n")

    def finish(self, kind: str, remedy: str) -> Tally:
        """Lines that were left on purpose are counted even where there is no terminal."""
        left = self.tally.left
        if known := Counter({why: left[why] for why in (JAPANESE, HAS_ENGLISH) if left[why]}):
            lines = _counted(known.total(), "line")
            logger.warning("%s: %s not %s: %s", self.name, lines, self._verb, _listed(known))
        if self._unread > self._spoken:
            self.warn(
                f"read as {kind}, most of its Chinese isn't speech, and is left as it is. "
                f"If that is wrong, give {remedy}"
            )
        return self.tally

    @property
    def _verb(self) -> str:
        return "translated" if self.translates else "read"

    def _count(self, block: Block, result: Result) -> None:
        text = result.segment.text
        if not has_chinese(text):
            return
        self._spoken += count_chinese(text)
        if self.translates and block.has_english:
            self.tally.left[HAS_ENGLISH] += 1
        elif self.translates and result.english == text:
            self.tally.left[_UNCHANGED] += 1
        else:
            self.tally.lines += 1
            self.tally.pronouns += sum(p.origin != "reviewer" for p in result.segment.pronouns)

    def _place(self, line: int | None) -> str:
        if line is None:
            return self.name
        return ", ".join(filter(None, [self.name, printable(self._member), f"line {line}"]))
