"""The paragraphs of an XHTML page, and the labels of an NCX table of contents."""

import html
import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from pronoun_mt.documents.blocks import Block, Edit, Order, splice
from pronoun_mt.documents.formats.xml_tokens import Token, read_tokens
from pronoun_mt.documents.languages import Language, is_mostly_chinese
from pronoun_mt.documents.reading import MAX_LINE_LENGTH, LineError
from pronoun_mt.documents.spoken import Spoken
from pronoun_mt.text.segment import Segment, has_chinese

_INLINE = set(
    "a abbr b bdi bdo big br cite code del dfn em font i img ins kbd mark math q rb rp rt rtc ruby "
    "s samp small span strike strong sub sup svg time tt u var wbr".split()
)
_NOT_TEXT = set("code kbd math rp rt rtc samp script style svg".split())
_ON_ONE_LINE = {"title", "text", "nav", "option", "textarea"}  # where `<br/>` has no place
_CHARACTER = re.compile(r"&[^;]+;|.", re.S)
_SOURCE_BREAK = re.compile(r"(?<![ \t])[ \t]*[\r\n][ \t\r\n]*")
_NOTE_NUMBER = re.compile(r"\W*[注註]?\s*[\d①-⒛一二三四五六七八九十]*\W*")
_LOOKS = re.compile(r"""\s(?:class|style)\s*=\s*(?:"[^"]*"|'[^']*')""")


def read_page(page: str, language: Language) -> Iterator[Block]:
    """Blocks that together are the whole page. Each holds at most one paragraph."""
    group: list[Token] = []
    for token in read_tokens(page):
        is_edge = token.name is not None and token.name not in _INLINE and not _is_kept(token)
        if group and is_edge and token.kind == "start":
            yield _block(page, group, language)
            group = []
        group.append(token)
        if is_edge and token.kind == "end":
            yield _block(page, group, language)
            group = []
    if group:
        yield _block(page, group, language)


def _is_kept(token: Token) -> bool:
    return any(
        element.name in _NOT_TEXT
        or element.attributes.get("translate") == "no"
        or re.search("noteref|backlink|pagebreak", element.attributes.get("epub:type", ""))
        for element in token.inside
    )


def _block(page: str, tokens: list[Token], language: Language) -> Block:
    offset = tokens[0].start
    source = page[offset : tokens[-1].end]
    spoken = []
    for _, line in itertools.groupby(tokens, lambda token: token.name == "br"):
        texts = [token for token in line if token.kind == "text" and _is_words(page, token)]
        if sum(token.end - token.start for token in texts) > MAX_LINE_LENGTH:
            number = page.count("\n", 0, offset) + 1
            raise LineError(number, f"a paragraph of over {MAX_LINE_LENGTH:,} characters")
        part = _spoken([_piece(source, x.start - offset, x.end - offset) for x in texts])
        if part and _is_in(language, part.segment.text):
            spoken.append(part)
    if not spoken:
        return Block(source)
    first, last = tokens[0], tokens[-1]
    is_whole = (first.kind, first.name, last.kind, last.name) == ("start", "p", "end", "p")
    names = {element.name for token in tokens for element in token.inside}
    opening = page[first.start : first.end] if is_whole else None
    return _Paragraph(source, spoken, False, opening, bool(names & _ON_ONE_LINE))


def _is_in(language: Language, text: str) -> bool:
    return has_chinese(text) if language == "chinese" else not is_mostly_chinese(text)


def _is_words(page: str, token: Token) -> bool:
    """The mark that leads to a note is markup, and stays as it is."""
    is_raised = any(element.name in ("a", "sup") for element in token.inside)
    is_mark = is_raised and _NOTE_NUMBER.fullmatch(page[token.start : token.end][:100])
    in_contents = any(element.name == "nav" for element in token.inside)
    return not _is_kept(token) and (in_contents or not is_mark)


def _piece(source: str, start: int, end: int) -> Spoken:
    if source.find("&", start, end) < 0:
        return Spoken.of(source, start, end)
    characters = list(_CHARACTER.finditer(source, start, end))
    text = "".join(html.unescape(character[0])[:1] or " " for character in characters)
    return Spoken.at(text, [*(character.start() for character in characters), end])


def _spoken(pieces: list[Spoken]) -> Spoken | None:
    """Without the indent, or the line breaks of the page's source."""
    filled = [
        index for index, piece in enumerate(pieces) if piece.segment.text.strip() or piece.tags
    ]
    if not filled:
        return None
    pieces = pieces[filled[0] : filled[-1] + 1]
    first = pieces[0].segment.text
    pieces[0] = pieces[0].within(len(first) - len(first.lstrip()), len(first))
    pieces[-1] = pieces[-1].within(0, len(pieces[-1].segment.text.rstrip()))
    part = Spoken.joined(pieces)
    text, hidden = part.segment.text, set[int]()
    for gap in _SOURCE_BREAK.finditer(text):
        parts_words = text[gap.start() - 1 : gap.start()].isascii()
        hidden.update(range(gap.start() + parts_words, gap.end()))
    part = part.without(hidden)
    return part._replace(
        segment=replace(part.segment, text=re.sub("[\t\r\n]", " ", part.segment.text))
    )


@dataclass
class _Paragraph(Block):
    opening: str | None = None  # its `<p>`, if the block is all of one
    is_one_line: bool = False

    def in_language(self, language: Language) -> Block:
        return self if language == "english" else super().in_language(language)

    def escape(self, text: str) -> str:
        return html.escape(text, quote=False)

    def filled(self, results: Sequence[Segment], tagged: bool) -> str:
        placed = self.placed(results, keep_tags=tagged)
        return (
            placed.filled(lambda p: f"&lt;{p.pronoun}&gt;", abstract=True)
            if tagged
            else placed.recovered
        )

    def translated(self, english: Sequence[str], bilingual: Order = False) -> str:
        changes = [(part, self.escape(text)) for part, text in self._changes(english)]
        if not bilingual or not changes:
            return super().translated(english)
        edits = (
            [self._own_paragraph(changes, bilingual)]
            if self.opening
            else self._beside(changes, bilingual)
        )
        return splice(self.source, sorted(edits + self._untagging()))

    def _own_paragraph(self, changes: list[tuple[Spoken, str]], order: Order) -> Edit:
        """With the same looks, but no id and no links, which belong to the Chinese."""
        name = re.split(r"[\s>]", self.source[1:], maxsplit=1)[0]
        looks = "".join(_LOOKS.findall(self.opening or ""))
        lines = "<br/>".join(text for _, text in changes)
        at = 0 if order == "english" else len(self.source)
        return at, at, f'<{name}{looks} xml:lang="en">{lines}</{name}>'

    def _beside(self, changes: list[tuple[Spoken, str]], order: Order) -> list[Edit]:
        """A heading, a cell or an item holds both languages."""
        between, edits = " / " if self.is_one_line else "<br/>", []
        for part, text in changes:
            text = text if self.is_one_line else f'<span xml:lang="en">{text}</span>'
            start, end = part.span
            edits.append(
                (start, start, text + between) if order == "english" else (end, end, between + text)
            )
        return edits
