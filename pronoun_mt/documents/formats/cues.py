"""Finding the cues of SRT, WebVTT and ASS files."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pronoun_mt.documents.reading import MAX_LINE_LENGTH, Line, LineError

# Shifting a file earlier leaves a minus before a whole time, or before each of its parts.
_TIME = r"(?:-?\d+:)?-?\d+:-?\d+(?:[.,，:]-?\d+)?"
TIMING = re.compile(rf"\s*({_TIME})\s*--?>\s*({_TIME})")
_VTT_OTHER_BLOCK = re.compile(r"(?:NOTE|STYLE|REGION)(?:\s|$)")
_ASS_EVENT = re.compile(r"\s*(dialogue|format)\s*:", re.IGNORECASE)
_ASS_FIELDS = "layer start end style name marginl marginr marginv effect text".split()


class Cue(NamedTuple):
    """`source[start:end]` is its text. What lies between cues is a cue with none."""

    source: str
    start: int = 0
    end: int = 0
    begins: float = 0
    ends: float = 0
    speaker: str | None = None
    style: str = ""


def read_timed_cues(lines: Iterable[Line], is_vtt: bool) -> Iterator[Cue]:
    """A cue's text runs up to the next cue, so a blank line inside it does no harm."""
    pending: list[Line] = []
    size, is_cue, found = 0, False, False
    for number, line in enumerate(lines, 1):
        after_blank = bool(pending) and not pending[-1].text.strip()
        is_timing = bool(TIMING.match(line.text))
        if is_timing or (is_vtt and after_blank and _VTT_OTHER_BLOCK.match(line.text)):
            label = _take_label(pending, is_vtt) if is_timing else []
            if pending:
                yield _timed_cue(pending) if is_cue else Cue("".join(map("".join, pending)))
            pending, size, is_cue, found = label, 0, is_timing, found or is_timing
        elif "-->" in line.text and re.match(r"\s*-?\d+:-?\d", line.text):
            raise LineError(
                number, "can't read these times; expected 00:00:01,000 --> 00:00:02,000"
            )
        pending.append(line)
        size += len(line.text) + 1
        if size > MAX_LINE_LENGTH:
            raise LineError(number, f"no new cue in {MAX_LINE_LENGTH:,} characters")
    source = "".join(map("".join, pending))
    if not found and source.strip() and not source.startswith("WEBVTT"):
        raise LineError(1, "there are no cues; if this is plain text, use --input-format text")
    if pending:
        yield _timed_cue(pending) if is_cue else Cue(source)


def _take_label(pending: list[Line], is_vtt: bool) -> list[Line]:
    """Move the next cue's number or id off the end of the lines before its times."""
    filled = [index for index, line in enumerate(pending) if line.text.strip()]
    if not filled or TIMING.match(pending[filled[-1]].text):
        return []
    last = filled[-1]
    stands_alone = last == 0 or not pending[last - 1].text.strip()
    is_number = pending[last].text.strip("\ufeff \t").isdecimal()
    if last == len(pending) - 1:
        is_label = is_number or (is_vtt and stands_alone)
    else:  # a double-spaced file
        is_label = is_number and stands_alone
    label = pending[last:] if is_label else []
    del pending[len(pending) - len(label) :]
    return label


def _timed_cue(lines: list[Line]) -> Cue:
    source, start = "".join(map("".join, lines)), 0
    for line in lines:
        start += len(line.text + line.ending)
        if timing := TIMING.match(line.text):
            break
    assert timing is not None
    begins, ends = map(_seconds, timing.groups())
    return Cue(source, start, max(start, len(source.rstrip())), begins, ends)


def read_ass_cues(lines: Iterable[Line]) -> Iterator[Cue]:
    names, has_events, has_text = _ASS_FIELDS, False, False
    for number, (text, ending) in enumerate(lines, 1):
        event = _ASS_EVENT.match(text)
        has_text = has_text or bool(text.strip())
        has_events = has_events or text.strip().lower() == "[events]"
        if event is None or event[1].lower() == "format":
            given = [name.strip() for name in text.lower().partition(":")[2].split(",")]
            names = given if event and given[-1] == "text" else names
            yield Cue(text + ending)
            continue
        values = text[event.end() :].split(",", len(names) - 1)
        if len(values) < len(names):
            raise LineError(number, f"a Dialogue needs {len(names)} fields, and has {len(values)}")
        has_events = True
        fields = {name: value.strip() for name, value in zip(names, values, strict=True)}
        times = (_seconds(fields.get(name, "")) for name in ("start", "end"))
        speaker = fields.get("name") or fields.get("actor") or None
        start = len(text) - len(values[-1])
        yield Cue(
            text + ending,
            start,
            len(text),
            next(times),
            next(times),
            speaker,
            fields.get("style", ""),
        )
    if has_text and not has_events:
        raise LineError(1, "there is no [Events]; if this is plain text, use --input-format text")


def _seconds(time: str) -> float:
    match = re.fullmatch(r"(?:(\d{1,9}):)?(\d{1,9}):(\d{1,9})(?:\D(\d+))?", time.replace("-", ""))
    hours, minutes, seconds, fraction = match.groups("0") if match else "0000"
    total = 3600 * int(hours) + 60 * int(minutes) + float(f"{seconds}.{fraction}")
    return -total if "-" in time else total
