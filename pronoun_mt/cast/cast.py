"""A cast list: who is a woman and who a man, long after the model's context has lost the name."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import rjieba

from pronoun_mt.documents.reading import display_name, read_texts
from pronoun_mt.errors import InputError
from pronoun_mt.text.script import simplify
from pronoun_mt.text.segment import Segment, ends_document, has_chinese, substitute

HE, SHE = "他", "她"
MEMORY = 50  # lines
_PRESENT = 6  # someone who spoke this recently is "I" or "you"
_GENDERS = {
    **dict.fromkeys("f female woman girl she her she/her 女 女性 女生 她".split(), SHE),
    **dict.fromkeys("m male man boy he him he/him 男 男性 男生 他".split(), HE),
}
_SEPARATOR = r"[\s,;:=|，；：()（）\"]"
_ROW = re.compile(
    rf"{_SEPARATOR}*(.+?){_SEPARATOR}+({'|'.join(_GENDERS)})(?:{_SEPARATOR}+(.*?))?{_SEPARATOR}*",
    re.IGNORECASE,
)
_HEADER = re.compile(r"gender|sex|性别|性別", re.IGNORECASE)
_MAX_ROW_LENGTH = 200
_OTHER_PEOPLE = {
    HE: re.compile("(?<![其吉犹])他(?![们人妈])|爸|父亲|哥|弟|儿子|先生|丈夫|老公|爷|叔|男"),
    SHE: re.compile("她(?!们)|妈妈|[我你老]妈|母亲|姐|妹|太太|夫人|妻|老婆|奶奶|姨|女"),
}
_ADDRESSED = re.compile(r"[，,！!\s]+[你您]")


@dataclass(frozen=True)
class Cast:
    genders: dict[str, str]
    spellings: dict[str, str]

    def referents(self, segments: Iterable[Segment]) -> Iterator[str | None]:
        """For each line, 他 or 她 if the person being talked about is surely of the cast."""
        names = self._pattern(self.genders)
        named: dict[str, int] = {}  # by gender, the line of the last name from the cast
        mentioned: dict[str, int] = {}  # and of the last mention of anyone
        spoke: dict[str, int] = {}
        for number, segment in enumerate(segments):
            if ends_document(segment.text):
                named, mentioned, spoke = {}, {}, {}
            if (speaker := simplify(segment.speaker or "")) in self.genders:
                spoke[speaker] = number
            text = simplify(segment.recovered)
            for name in names.finditer(text):
                is_present = number - spoke.get(name[0], -_PRESENT) < _PRESENT
                if not is_present and not _ADDRESSED.match(text, name.end()):
                    named[self.genders[name[0]]] = mentioned[self.genders[name[0]]] = number
            rest = names.sub(" ", text)
            mentioned |= {sex: number for sex, words in _OTHER_PEOPLE.items() if words.search(rest)}
            candidates = (
                gender
                for gender, other in ((HE, SHE), (SHE, HE))
                if named.get(gender, -1) > max(mentioned.get(other, -1), number - MEMORY)
            )
            gender = next(candidates, None)
            yield None if gender is None or _names_a_stranger(rest) else gender

    def spell_names(self, segment: Segment) -> Segment:
        """With the English spellings in place, which a translator then copies."""
        if not self.spellings:
            return segment
        matches = self._pattern(self.spellings).finditer(simplify(segment.text))
        return substitute(segment, ((*name.span(), self.spellings[name[0]]) for name in matches))

    @staticmethod
    def _pattern(names: Iterable[str]) -> re.Pattern[str]:
        choices = "|".join(map(re.escape, sorted(names, key=len, reverse=True))) or "(?!)"
        return re.compile(rf"(?!(?<=[A-Za-z])[A-Za-z])(?:{choices})(?!(?<=[A-Za-z])[A-Za-z])")


def _names_a_stranger(text: str) -> bool:
    # nrt is a transliterated name. jieba gives nr, its tag for the rest, to many ordinary words.
    return has_chinese(text) and any(tag == "nrt" for _, tag in rjieba.tag(text, False))


def read_cast(path: Path) -> Cast:
    """Rows of a name, a gender and, if wanted, an English spelling."""
    genders: dict[str, str] = {}
    spellings = {}
    for number, line in enumerate(read_texts(path), 1):
        row = _ROW.fullmatch(line) if len(line) <= _MAX_ROW_LENGTH else None
        place = f"{display_name(path)}, line {number}"
        if row is None:
            is_header = not genders and _HEADER.search(line)
            if is_header or line.lstrip().startswith("#") or not re.search(r"\w", line):
                continue
            raise InputError(f"{place}: expected a name and a gender, such as 李娜,f or 张伟,男")
        names, gender, spelling = row[1], _GENDERS[row[2].lower()], row[3] or ""
        if has_chinese(spelling) and not has_chinese(names):
            names, spelling = spelling, names
        for name in simplify(names).split("/"):
            if name.strip() and genders.setdefault(name.strip(), gender) != gender:
                raise InputError(f"{place}: {name} was given the other gender above")
            if name.strip() and spelling:
                spellings[name.strip()] = spelling
    return Cast(genders, spellings)
