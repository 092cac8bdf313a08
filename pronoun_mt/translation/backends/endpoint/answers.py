"""Reading a language model's answer, which must have exactly the lines asked for."""

import json
import re
from typing import Any

_THOUGHT_START = re.compile(r"\s*<(?:think|thinking|thought|reasoning)>", re.IGNORECASE)
_THOUGHT_END = re.compile(r"</(?:think|thinking|thought|reasoning)>", re.IGNORECASE)
_FENCED = re.compile(r"^```[a-z]*[ \t]*\n?(.*?)\s*```[ \t]*$", re.DOTALL | re.MULTILINE)
_NUMBERED = re.compile(r"\s*\[?([0-9]{1,3})(?:[.:)\]]\s|\t)(.*)")
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_NUMBER_KEYS, _TEXT_KEYS = ("number", "id", "n", "line"), ("english", "translation", "text")

Numbered = list[tuple[Any, Any]]


class _Pairs(Numbered):
    """A JSON object, with any key that it repeats."""


def is_thinking(answer: str) -> bool:
    return bool(_THOUGHT_START.match(answer) or _THOUGHT_END.search(answer))


def read_answer(answer: str, count: int) -> list[str] | None:
    """None if any line is missing, extra or empty, since its neighbours may then have shifted."""
    numbered = _numbered(_without_wrapping(answer), count)
    lines = {str(number).strip(): text for number, text in numbered if isinstance(text, str)}
    english = [_one_line(lines.get(str(number), "")) for number in range(1, count + 1)]
    return english if len(numbered) == count and all(english) else None


def _without_wrapping(answer: str) -> str:
    answer = answer.strip()
    if not answer.startswith(("{", "```")):
        # Some templates open the thought themselves, so that the answer has only its end.
        if end := _THOUGHT_END.search(answer):
            answer = answer[end.end() :].strip()
        elif _THOUGHT_START.match(answer):
            return ""
    fenced = _FENCED.search(answer)
    return fenced[1].strip() if fenced else answer


def _numbered(answer: str, count: int) -> Numbered:
    if start := re.search(r'\{\s*"|^\[\s*[{"]', answer):
        decoder = json.JSONDecoder(object_pairs_hook=_Pairs, strict=False)
        try:
            value, end = decoder.raw_decode(answer, start.start())
        except (ValueError, RecursionError):
            return []
        return [] if '{"' in answer[end:] else _from_json(value)
    rows = [row for row in answer.splitlines() if row.strip()]
    matches = [match for row in rows if (match := _NUMBERED.fullmatch(row))]
    if len(matches) == len(rows):
        return [(match[1], match[2]) for match in matches]
    is_bare = count == len(rows) == 1 and not re.match(r"```|\{\s*\}?$|\[\s*\]?$", answer)
    return [(1, answer)] if is_bare else []


def _from_json(value: Any) -> Numbered:
    """A model that has no schema to follow may choose another shape than the one asked for."""
    if not isinstance(value, _Pairs):
        return [_entry(number, item) for number, item in enumerate(value, 1)]
    if len(value) == 1 and isinstance(value[0][1], list) and not value[0][0].isdigit():
        return _from_json(value[0][1])
    return [_entry(number, item) for number, item in value]


def _entry(number: Any, item: Any) -> tuple[Any, Any]:
    if not isinstance(item, _Pairs):
        return number, item
    fields = dict(item)
    own = next((fields[key] for key in _NUMBER_KEYS if key in fields), number)
    return own, next((fields[key] for key in _TEXT_KEYS if key in fields), None)


def _one_line(text: str) -> str:
    return " ".join(_UNPRINTABLE.sub(" ", text).split())
