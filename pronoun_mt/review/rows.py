"""One line under review: what the models say of it, and what a person has decided."""

import json
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

from pronoun_mt.checking.findings import Finding
from pronoun_mt.documents.sides import Change
from pronoun_mt.text.segment import Gap, Pronoun, Segment, ends_document

Author = Literal["translator", "file", "person"]

_CLEAR_SHARE = 0.7  # of all the pronouns' probability at its place


@dataclass(frozen=True)
class Row:
    """It is never changed in place, so the models can tell that one was edited as they ran."""

    line: Segment  # with the pronouns on show
    source: str = ""  # all that the input says of it, by which a later run knows it
    english: str = ""
    author: Author = "translator"  # only the translator's English is ever replaced unasked
    translated_from: str = ""  # all that the translator was told about the line itself
    slots: tuple[Gap, ...] = ()  # wherever a pronoun may be missing, with the rivals
    findings: tuple[Finding, ...] = ()
    warnings: tuple[str, ...] = ()
    failure: str = ""
    has_room: bool = True  # the output has a place for its English
    is_corrected: bool = False  # a person has changed its pronouns
    is_done: bool = False
    is_pending: bool = True  # the models have yet to see it as it is now

    @property
    def is_blank(self) -> bool:
        return ends_document(self.line.text)

    @property
    def keeps_pronouns(self) -> bool:
        return self.is_corrected or self.is_done or self.author == "person"

    def slot_at(self, offset: int) -> Gap | None:
        own = (slot for slot in self.slots if slot.offset == offset)
        return max(own, key=lambda slot: slot.probability, default=None)

    def is_unsure_of(self, pronoun: Pronoun) -> bool:
        slot = self.slot_at(pronoun.offset)
        if pronoun.probability is None or slot is None:
            return False
        return pronoun.probability < _CLEAR_SHARE * slot.probability

    @property
    def is_doubtful(self) -> bool:
        """Doubt about a pronoun matters only where the English was made from it."""
        if self.findings or self.failure:
            return True
        is_unsure = self.line.undecided or any(map(self.is_unsure_of, self.line.pronouns))
        return self.author == "translator" and bool(is_unsure or self.warnings)

    def with_pronoun(self, offset: int, pronoun: str | None) -> "Row":
        """A person's choice for that place. None leaves it empty."""
        pronouns = [x for x in self.line.pronouns if x.offset != offset]
        pronouns += [Pronoun(offset, pronoun)] if pronoun else []
        undecided = tuple(gap for gap in self.line.undecided if gap.offset != offset)
        line = replace(self.line, pronouns=tuple(pronouns), undecided=undecided)
        return replace(self, line=line, is_corrected=True, is_done=False, is_pending=True)

    def to_json(self) -> str:
        fields = vars(self) | {"line": asdict(self.line), "slots": list(map(asdict, self.slots))}
        return json.dumps(fields, ensure_ascii=False)

    @classmethod
    def from_json(cls, text: str) -> "Row":
        fields = json.loads(text)
        line = fields["line"]
        pronouns = tuple(Pronoun(**pronoun) for pronoun in line["pronouns"])
        findings = (Finding(*finding) for finding in fields["findings"])
        fields |= {
            "line": Segment(line["text"], pronouns, line["speaker"], _gaps(line["undecided"])),
            "slots": _gaps(fields["slots"]),
            "findings": tuple(
                x._replace(agreement=tuple(map(Change._make, x.agreement))) for x in findings
            ),
            "warnings": tuple(fields["warnings"]),
        }
        return cls(**fields)


def _gaps(records: list[dict[str, Any]]) -> tuple[Gap, ...]:
    return tuple(
        Gap(x["offset"], x["probability"], tuple((name, p) for name, p in x["candidates"]))
        for x in records
    )
