"""The file that `--cast` names."""

import re
from pathlib import Path

from pronoun_mt.cast.cast import HE, SHE, Cast, Entry
from pronoun_mt.documents.reading import display_name, read_texts
from pronoun_mt.errors import InputError
from pronoun_mt.text.script import simplify
from pronoun_mt.text.segment import has_chinese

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
    return Cast(tuple(Entry(name, sex, spellings.get(name)) for name, sex in genders.items()))
