"""Tokens as the task's files have them: "don 't" in English, "qu' il" and "est-ce" in French."""

import re

_WORD = r"\d+(?:[.,]\d+)+|\w+(?:-\w+)*"
_OTHER = r"\.{2,}|--+|\S"
ENGLISH = re.compile(rf"(?<=\w)['’]\w+|{_WORD}|{_OTHER}")
FRENCH = re.compile(rf"\w+(?:-\w+)*['’](?=\w)|{_WORD}|{_OTHER}")


def tokenise(text: str, language: re.Pattern[str]) -> list[str]:
    return language.findall(text.replace("’", "'"))
