"""Who is a woman and who a man, long after the model's context has lost the name."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

import rjieba

from pronoun_mt.cast.cast import HE, SHE, Cast, name_pattern
from pronoun_mt.text.chunks import Chunk, Context
from pronoun_mt.text.script import simplify
from pronoun_mt.text.segment import Segment, ends_document, has_chinese

_MEMORY = 50  # lines
_PRESENT = 6  # someone who spoke this recently is "I" or "you"
CAST_CONTEXT = Context(before=_MEMORY + _PRESENT)
_OTHER_PEOPLE = {
    HE: re.compile("(?<![其吉犹])他(?![们人妈])|爸|父亲|哥|弟|儿子|先生|丈夫|老公|爷|叔|男"),
    SHE: re.compile("她(?!们)|妈妈|[我你老]妈|母亲|姐|妹|太太|夫人|妻|老婆|奶奶|姨|女"),
}
_ADDRESSED = re.compile(r"[，,！!\s]+[你您]")


def referents(cast: Cast, chunk: Chunk) -> list[str | None]:
    """For each line, 他 or 她 if the person being talked about is surely of the cast."""
    if not cast.entries:
        return [None] * len(chunk.lines)
    return list(_referents(cast, [*chunk.before, *chunk.lines]))[len(chunk.before) :]


def with_cast_gender(line: Segment, gender: str | None) -> Segment:
    if gender is None:
        return line
    pronouns = (
        replace(p, pronoun=gender + p.pronoun[1:], by_cast=p.pronoun[0] != gender)
        if p.pronoun.rstrip("的") in (HE, SHE)
        else p
        for p in line.pronouns
    )
    return replace(line, pronouns=tuple(pronouns))


def _referents(cast: Cast, segments: Iterable[Segment]) -> Iterator[str | None]:
    names = name_pattern(e.name for e in cast.entries if e.gender)
    genders = {entry.name: entry.gender or "" for entry in cast.entries}
    named: dict[str, int] = {}  # by gender, the line of the last name from the cast
    mentioned: dict[str, int] = {}  # and of the last mention of anyone
    spoke: dict[str, int] = {}
    for number, segment in enumerate(segments):
        if ends_document(segment.text):
            named, mentioned, spoke = {}, {}, {}
        if (speaker := simplify(segment.speaker or "")) in genders:
            spoke[speaker] = number
        text = simplify(segment.recovered)
        for name in names.finditer(text):
            is_present = number - spoke.get(name[0], -_PRESENT) < _PRESENT
            if not is_present and not _ADDRESSED.match(text, name.end()):
                named[genders[name[0]]] = mentioned[genders[name[0]]] = number
        rest = names.sub(" ", text)
        mentioned |= {sex: number for sex, words in _OTHER_PEOPLE.items() if words.search(rest)}
        candidates = (
            gender
            for gender, other in ((HE, SHE), (SHE, HE))
            if named.get(gender, -1) > max(mentioned.get(other, -1), number - _MEMORY)
        )
        gender = next(candidates, None)
        yield None if gender is None or _names_a_stranger(rest) else gender


def _names_a_stranger(text: str) -> bool:
    # nrt is a transliterated name. jieba gives nr, its tag for the rest, to many ordinary words.
    return has_chinese(text) and any(tag == "nrt" for _, tag in rjieba.tag(text, False))
