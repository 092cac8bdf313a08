"""XML as tokens that cover it exactly. Expat fetches no DTD, and here it expands no entity."""

from collections.abc import Iterator
from typing import Literal, NamedTuple
from xml.parsers import expat

from pronoun_mt.documents.jsonl import MAX_NESTING
from pronoun_mt.documents.reading import LineError

Kind = Literal["start", "end", "text", "other"]


class Element(NamedTuple):
    name: str  # without its prefix
    attributes: dict[str, str]


class Token(NamedTuple):
    kind: Kind
    start: int
    end: int
    inside: tuple[Element, ...]  # for a tag, the last is its own element

    @property
    def name(self) -> str | None:
        return self.inside[-1].name if self.kind in ("start", "end") else None


def read_tokens(page: str) -> Iterator[Token]:
    data, position = page.encode(), 0
    events = _Events(data).found
    ends = [*(start for _, start, _ in events[1:]), len(data)]
    for (kind, start, inside), end in zip(events, ends, strict=True):
        length = len(data[start:end].decode())
        yield Token(kind, position, position + length, inside)
        position += length


class _Events:
    """What starts at which byte. Text runs on through its entities."""

    def __init__(self, data: bytes) -> None:
        self.found: list[tuple[Kind, int, tuple[Element, ...]]] = [("other", 0, ())]
        self._open: tuple[Element, ...] = ()
        self._in_cdata = False
        self._parser = parser = expat.ParserCreate("utf-8")
        parser.UseForeignDTD(True)  # so that `&nbsp;` is passed over, and is no error
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.EntityDeclHandler, parser.DefaultHandler = self._entity, self._other
        try:
            parser.Parse(data, True)
        except expat.ExpatError as error:
            cause = expat.ErrorString(error.code)
            raise LineError(error.lineno, f"not well-formed XML: {cause}") from None

    def _add(self, kind: Kind) -> None:
        if kind != "text" or self.found[-1][0] != "text":
            self.found.append((kind, self._parser.CurrentByteIndex, self._open))

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        if len(self._open) >= MAX_NESTING:
            cause = f"nested more than {MAX_NESTING} levels deep"
            raise LineError(self._parser.CurrentLineNumber, cause)
        self._open += (Element(name.rpartition(":")[2].lower(), attributes),)
        self._add("start")

    def _end(self, name: str) -> None:
        self._add("end")
        self._open = self._open[:-1]

    def _other(self, text: str) -> None:
        is_text = self._open and not self._in_cdata and not text.startswith("<")
        self._add("text" if is_text else "other")
        self._in_cdata = text == "<![CDATA[" or (self._in_cdata and text != "]]>")

    def _entity(self, name: str, is_parameter: bool, value: str | None, *rest: object) -> None:
        if value is None or len(value) > 1:
            cause = f"it declares the entity {name}, and only those of one character are read"
            raise LineError(self._parser.CurrentLineNumber, cause)
