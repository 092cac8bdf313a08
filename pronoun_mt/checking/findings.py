"""What `check` reports about a translation."""

from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

from pronoun_mt.documents.blocks import splice
from pronoun_mt.documents.sides import Change


class Finding(NamedTuple):
    kind: Literal["pronoun", "number", "name"]
    offset: int
    old: str  # empty for something that is missing
    new: str
    probability: float
    reason: str
    agreement: tuple[Change, ...] = ()  # the verbs that must change with it
    is_sure: bool = False  # both that it is wrong, and how to mend it
    source: int = 0  # about where in the Chinese its cause is

    @property
    def changes(self) -> list[Change]:
        """What mends it. Something that is missing has no known place."""
        return [Change(self.offset, self.old, self.new), *self.agreement] if self.old else []

    def record(self) -> dict[str, Any]:
        record = {name: getattr(self, name) for name in self._fields[:6]}
        record["probability"] = round(self.probability, 3)
        if self.agreement:
            record["agreement"] = [change._asdict() for change in self.agreement]
        return record | {"sure": self.is_sure}


def changes_of(findings: Iterable[Finding]) -> list[Change]:
    """In order. A finding whose changes would overlap an earlier one's is left out."""
    kept: list[Change] = []
    for finding in findings:
        own = finding.changes
        if not any(x.offset < y.end and y.offset < x.end for x in own for y in kept):
            kept += own
    return sorted(kept)


def mended(english: str, findings: Iterable[Finding]) -> str:
    return splice(english, ((x.offset, x.end, x.new) for x in changes_of(findings)))
