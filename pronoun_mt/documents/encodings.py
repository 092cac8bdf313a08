"""Which encoding a file is in."""

import re
from collections.abc import Sequence

import chardet

# Windows writes cp950. chardet knows only Hong Kong's Big5, which has more characters, but no €.
_BIG5 = ("cp950", "big5hkscs")
_BIG5_EURO = b"\xa3\xe1"
_NAMES = {"gb18030": "GB18030", "cp950": "Big5 (cp950)", "big5hkscs": "Big5-HKSCS"}


def detect_encoding(head: bytes, encodings: Sequence[str]) -> str | None:
    """None if it isn't text."""
    encoding = chardet.detect(
        _sample(head, encodings),
        include_encodings=encodings,
        no_match_encoding="utf-8",
        compat_names=False,
    )["encoding"]
    if encoding == "big5hkscs":
        return max(_BIG5, key=lambda name: _valid_length(head, name))
    return "utf-8" if encoding == "ascii" else encoding  # only the head was seen


def encoding_name(encoding: str) -> str:
    return _NAMES.get(encoding, encoding)


def _sample(head: bytes, encodings: Sequence[str]) -> bytes:
    """chardet rules an encoding out for a single byte, so it isn't shown a damaged one, or €."""
    if b"\0" in head or head.startswith((b"\xff\xfe", b"\xfe\xff")):
        return head
    valid = {name: _valid_length(head, name) for name in encodings if name != "utf-16"}
    head = head[: max(valid.values())]
    if _BIG5_EURO in head and _valid_length(head, "utf-8") < len(head):
        return re.sub(rb"[\x81-\xfe].", lambda pair: pair[0].replace(_BIG5_EURO, b""), head)
    return head


def _valid_length(data: bytes, encoding: str) -> int:
    try:
        data.decode(encoding)
    except UnicodeDecodeError as error:
        return error.start
    return len(data)
