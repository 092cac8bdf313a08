"""The file that `--cast` names: rows of a name, a gender and an English spelling."""

import csv
import difflib
import itertools
import re
from collections.abc import Iterator
from pathlib import Path

from pronoun_mt.cast.cast import HE, SHE, Cast, Entry
from pronoun_mt.documents.reading import LineError, naming, read_texts
from pronoun_mt.text.script import simplify
from pronoun_mt.text.segment import has_chinese

_GENDERS = {
    **dict.fromkeys("f female woman girl she her she/her 女 女性 女生 她".split(), SHE),
    **dict.fromkeys("m male man boy he him he/him 男 男性 男生 他".split(), HE),
}
_NO_GENDER = ("", "-", "?", "？", "term", "none", "unknown", "n/a", "术语", "未知", "无")
_DELIMITER = re.compile(r"[\t,;|=:，；：]")
_STRAY_TAB = re.compile(r"(?<!\t)\t(?=[^\t,]*,[fFmM男女]?,[^\t]*$)")  # inside a CSV row's name
_LOOSE = r"[\s,;:=|，；：()（）\"]"
# As people type it: 李娜 女, or 李娜（女）Li Na.
_TYPED_PERSON = re.compile(
    rf"{_LOOSE}*([^\t,;|=:，；：]+?){_LOOSE}+({'|'.join(_GENDERS)})(?:{_LOOSE}+(.*?))?{_LOOSE}*",
    re.IGNORECASE,
)
_TYPED_TERM = re.compile(r"\s*([^\sA-Za-z]+)\s+([A-Za-z].*)")
_HEADER = re.compile(r"\b(?:gender|sex|english|性别|英文名?|译名|译文)\b", re.IGNORECASE)
_MAX_ROW_LENGTH = 1000
_MAX_TITLE_ROWS = 5
_EXPECTED = (
    "expected a name and a gender, such as 李娜,f or a term, such as 青云宗,,Azure Cloud Sect"
)


def read_cast(path: Path) -> Cast:
    """A row with no gender is a term. Columns after the third are the user's own notes."""
    entries: dict[str, Entry] = {}
    with naming(path):
        for number, line in _below_titles(enumerate(read_texts(path), 1)):
            try:
                for entry in _entries(line, may_be_header=not entries):
                    entries[entry.name] = _merged(entries.get(entry.name, entry), entry)
            except ValueError as error:
                raise LineError(number, str(error)) from None
    return Cast(tuple(entries.values()))


def _below_titles(rows: Iterator[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """A spreadsheet often has a title above its header, with one cell to a row."""
    top = list(itertools.islice(rows, _MAX_TITLE_ROWS + 1))
    for index, (_, line) in enumerate(top):
        if _is_empty(line):
            continue
        fields = _fields(line[:_MAX_ROW_LENGTH])
        if sum(map(bool, fields)) > 1:
            if _is_header(line, fields):
                del top[:index]
            break
        if _TYPED_PERSON.fullmatch(line[:_MAX_ROW_LENGTH]):
            break
    return itertools.chain(top, rows)


def _is_empty(line: str) -> bool:
    return line.lstrip('" \t').startswith(("#", "sep=")) or not re.search(r"\w", line)


def _entries(line: str, may_be_header: bool) -> Iterator[Entry]:
    if _is_empty(line):
        return
    if len(line) > _MAX_ROW_LENGTH:
        raise ValueError(f"longer than {_MAX_ROW_LENGTH:,} characters; {_EXPECTED}")
    fields = _fields(line)
    if may_be_header and _is_header(line, fields):
        return
    chinese, gender, english = _columns(line, fields)
    if has_chinese(english) and not has_chinese(chinese):
        chinese, english = english, chinese
    if has_chinese(english):
        raise ValueError(f"{english} is no English spelling; put other names after /: 李娜/娜娜,f")
    names = [name for part in re.split("[/／]", simplify(chinese)) if (name := part.strip())]
    if not names:
        raise ValueError(_EXPECTED)
    spellings = [part.strip() for part in re.split("[/／]", english)]
    if len(spellings) != len(names):  # one for all the names, which may hold a slash itself
        spellings = [english] * len(names)
    for name, spelling in zip(names, spellings, strict=True):
        yield Entry(name, gender, spelling or None, tuple(x for x in names if x != name))


def _is_header(line: str, fields: list[str]) -> bool:
    """A term's own row, such as 英语,,English, starts with Chinese that names no column."""
    if any(field.lower() in _GENDERS for field in fields):
        return False
    is_term = has_chinese(fields[0]) and not re.search(
        "名|中文|原文|角色|人物|术语", simplify(fields[0])
    )
    return bool(_HEADER.search(simplify(line))) and not (is_term and len(fields) > 1)


def _fields(line: str) -> list[str]:
    line = _STRAY_TAB.sub(" ", line).replace("\r", " ")  # csv takes a CR for a line's end
    delimiter = _DELIMITER.search(re.sub('"[^"]*"', "", line))
    if delimiter is None:
        return [line.strip()]
    if delimiter[0] in ",，":  # an input method changes between the two unasked
        line = line.replace("，", ",")
    row = csv.reader([line], delimiter=delimiter[0].replace("，", ","), skipinitialspace=True)
    fields = [field.strip() for field in next(row)]
    while len(fields) > 2 and (not fields[0] or fields[0].isdecimal()):  # a margin, or a row number
        del fields[0]
    return fields


def _columns(line: str, fields: list[str]) -> tuple[str, str | None, str]:
    """The names, the gender and the English. The gender may stand in any of the first three."""
    first, second, third = [*fields, "", ""][:3]
    for gender, rest in (
        (second, (first, third)),
        (third, (first, second)),
        (first, (second, third)),
    ):
        if gender.lower() in _GENDERS and (gender is not third or second):
            return rest[0], _GENDERS[gender.lower()], rest[1]
    if len(fields) > 1 and second.lower() in _NO_GENDER:
        return first, None, third
    term = _TYPED_TERM.fullmatch(line) if len(fields) == 1 else None
    if (person := _TYPED_PERSON.fullmatch(line)) and not _TYPED_TERM.fullmatch(person[1]):
        return person[1], _GENDERS[person[2].lower()], person[3] or ""
    chinese, english = term.groups() if term else (first, second)
    if not english:
        raise ValueError(_EXPECTED)
    is_typo = len(english) == 1 or difflib.get_close_matches(
        english.lower(), ["female", "male"], 1, 0.85
    )
    if is_typo or third.lower() not in _NO_GENDER:
        raise ValueError(f'"{english}" is no gender; give f or m, or leave it empty for a term')
    return chinese, None, english.strip()


def _merged(old: Entry, new: Entry) -> Entry:
    """A name may have several rows, if they agree."""
    if old.gender and new.gender and old.gender != new.gender:
        raise ValueError(f"{new.name} was given the other gender above")
    aliases = tuple(dict.fromkeys(old.aliases + new.aliases))
    return Entry(new.name, new.gender or old.gender, new.english or old.english, aliases)
