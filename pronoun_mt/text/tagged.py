"""Pronouns written inline: our `<我>`, and mZPRT's `<我>_S`, which adds a role."""

import re

from pronoun_mt.text.pronouns import ABSTRACT, canonical
from pronoun_mt.text.segment import Pronoun, Segment

AUTOMATIC = (
    "Auto"  # in a role's place: `prepare test-set` made the tag, and no person has checked it
)
# mZPRT has a stray `<我>S`. A bare role counts only where it can't be the start of a word.
_ROLE = rf"_(?:{AUTOMATIC}|Pa|UN|[SOPR])|[SO](?![A-Za-z0-9])"
_ABSTRACT = "|".join(label.replace("_", "[ _-]") for label in ABSTRACT)
_LABEL = rf"[我你妳您他她它牠咱][们們]?(?:自己)?的?|[这那]|(?i:{_ABSTRACT})"
TAG = re.compile(rf"<({_LABEL})>({_ROLE})?")
_ROLE_LOOKALIKE = re.compile(_ROLE + "|[SO]")


def parse_tagged(line: str) -> Segment:
    """Angle brackets around anything but a pronoun are ordinary text."""
    pieces = TAG.split(line)
    pronouns, offset = [], 0
    for before, label, role in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=False):
        offset += len(before)
        pronouns.append(Pronoun(offset, canonical(label), role=(role or "").lstrip("_")))
    return Segment("".join(pieces[::3]), tuple(pronouns))


def format_tagged(segment: Segment) -> str:
    def tag(pronoun: Pronoun) -> str:
        # An explicit "unknown" role keeps the S of `<我>S码` from being read back as one.
        role = "_UN" if _ROLE_LOOKALIKE.match(segment.text, pronoun.offset) else ""
        return f"<{pronoun.pronoun}>{role}"

    return segment.filled(tag, abstract=True)
