"""Changing a cast, storing it, and writing it as a file for `--cast`."""

import csv
import io
import re
from collections.abc import Iterable
from typing import Any

from pronoun_mt.cast.cast import HE, SHE, Cast, Entry
from pronoun_mt.errors import InputError
from pronoun_mt.text.script import simplify
from pronoun_mt.text.segment import has_chinese

GENDERS = {"m": HE, "f": SHE, "": None}
LETTERS = {gender: letter for letter, gender in GENDERS.items()}
# What a cast's file can hold, and a spreadsheet won't take for a formula.
_NAME = re.compile(r"\w[\w·•・ .'-]{0,49}")
_SPELLING = re.compile(r"\w[^/／，\x00-\x1f\x7f]{0,99}|")


def entry_of(name: str, gender: str, english: str) -> Entry:
    name, english = simplify(name.strip()), english.strip()
    if not _NAME.fullmatch(name):
        raise InputError("a name has up to 50 letters or characters, and no punctuation")
    if not _SPELLING.fullmatch(english) or has_chinese(english):
        raise InputError("a spelling is in English, starts with a letter, and has no slash")
    if gender not in GENDERS:
        raise InputError("a gender is f, m or empty")
    return Entry(name, GENDERS[gender], english or None)


def with_entry(cast: Cast, entry: Entry) -> Cast:
    """A person's other names take the gender too."""
    entries = dict(cast.by_name)
    aliases = entries[entry.name].aliases if entry.name in entries else entry.aliases
    entries[entry.name] = entry._replace(aliases=aliases)
    for alias in entries.keys() & aliases:
        entries[alias] = entries[alias]._replace(gender=entry.gender)
    return Cast(tuple(entries.values()))


def without_entry(cast: Cast, name: str) -> Cast:
    others = (entry for entry in cast.entries if entry.name != name)
    return Cast(tuple(x._replace(aliases=tuple(a for a in x.aliases if a != name)) for x in others))


def stored_cast(records: Iterable[Any]) -> Cast:
    """From `cast.entries`, after JSON has made lists of them."""
    entries = map(Entry._make, records)
    return Cast(tuple(entry._replace(aliases=tuple(entry.aliases)) for entry in entries))


def cast_csv(cast: Cast) -> str:
    text = io.StringIO("\ufeff")  # without it, Excel shows Chinese as gibberish
    text.seek(0, io.SEEK_END)
    table = csv.writer(text, lineterminator="\n")
    table.writerow(["name", "gender", "english"])
    written: set[str] = set()
    for entry in cast.entries:
        if entry.name not in written:
            own = [entry, *(cast.by_name[x] for x in entry.aliases if x in cast.by_name)]
            written.update(x.name for x in own)
            spellings = "/".join(x.english or "" for x in own)
            names = "/".join(x.name for x in own)
            table.writerow(
                [names, LETTERS[entry.gender], spellings if spellings.strip("/") else ""]
            )
    return text.getvalue()
