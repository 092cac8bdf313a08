"""Findings as `check` prints them."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import click

from pronoun_mt.checking.findings import Finding, mended
from pronoun_mt.checking.pairing import Pair, Translation
from pronoun_mt.documents.sides import part_at

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_AROUND = 100  # characters of a long line, on each side of the word


def records(pair: Pair, findings: Sequence[Finding]) -> Iterator[dict[str, Any]]:
    """One for each Chinese utterance. Those that share their English each have all of it."""
    for part in pair.chinese:
        own = [x.record() for x in findings if part_at(pair.chinese, x.source)[0] is part]
        yield {"text": part.text, "translation": pair.translation, "findings": own}


def describe(translation: Translation, pair: Pair, finding: Finding, is_fixed: bool) -> str:
    """With colours, which `click.echo` takes out unless it writes to a terminal."""
    place = translation.english.place_of(*part_at(pair.english, finding.offset))
    english, end = pair.translation, finding.offset + len(finding.old)
    change = f"{finding.old} → {finding.new}" if finding.old else f"{finding.new} is missing"
    if finding.agreement:
        first = min(x.offset for x in finding.changes)
        last = max(x.end for x in finding.changes)
        last += len(re.split(r"[^\w'’]", english[last:], maxsplit=1)[0])  # the n't of doesn't
        new = mended(english[:last], [finding])[first:]
        change = f"{english[first:last]} → {new}"
    state = ", fixed" if is_fixed else ""
    chinese = pair.segment.text
    marked = click.style(f"[{_shown(finding.old)}]", fg="red", bold=True) if finding.old else ""
    return (
        f"{click.style(_shown(place), bold=True)}: {finding.kind}: {_shown(change)}: "
        f"{_shown(finding.reason)} ({min(finding.probability, 0.99):.0%}{state})\n"
        f"    {_before(chinese[: finding.source])}{_after(chinese[finding.source :])}\n"
        f"    {_before(english[: finding.offset])}{marked}{_after(english[end:])}"
    )


def _shown(text: str) -> str:
    """A file's control characters would be commands to a terminal."""
    return _CONTROLS.sub(lambda match: " " if match[0].isspace() else "\ufffd", text)


def _before(text: str) -> str:
    return _shown(text if len(text) <= _AROUND else "…" + text[-_AROUND:])


def _after(text: str) -> str:
    return _shown(text if len(text) <= _AROUND else text[:_AROUND] + "…")
