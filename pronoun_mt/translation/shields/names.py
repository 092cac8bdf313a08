"""Names go in with their English spellings, which a translator then copies."""

from collections.abc import Sequence

from pronoun_mt.cast.cast import Entry, name_pattern
from pronoun_mt.text.script import simplify
from pronoun_mt.text.segment import Segment, substitute


def spell_names(segments: Sequence[Segment], glossary: Sequence[Entry]) -> Sequence[Segment]:
    spellings = {entry.name: entry.english for entry in glossary if entry.english}
    if not spellings:
        return segments
    names = name_pattern(spellings)
    return [
        substitute(
            line, ((*m.span(), spellings[m[0]]) for m in names.finditer(simplify(line.text)))
        )
        for line in segments
    ]
