"""Writing a cue in English, or in both languages."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from pronoun_mt.documents.blocks import Edit, Order
from pronoun_mt.documents.formats import layout
from pronoun_mt.documents.formats.cues import Cue
from pronoun_mt.documents.formats.dialects import HARD_SPACE, CueLine, Dialect, unescape
from pronoun_mt.documents.formats.survey import Findings
from pronoun_mt.documents.formats.turns import Turn
from pronoun_mt.documents.sharing import share_out

# What sets the look of the text. Positions, fades, karaoke, drawings and readings come only once.
_HTML_STYLE = re.compile(r"(?i:</?(?!r[tpu])[a-z])|\{[cfsy]:")
_ASS_STYLE = re.compile(r"\\(?:[ibus]\d+|\d?c&H\w+&?|fs[\d.]+|r[^\\}]*)(?![^()]*\))")
_TIMED_OR_DRAWN = re.compile(r"\\[kK]|\\p[1-9]")


@dataclass
class CueWriter:
    cue: Cue
    lines: list[CueLine]
    turns: list[Turn]
    findings: Findings
    dialect: Dialect

    @property
    def has_english(self) -> bool:
        return self.findings.has_english_line or self.findings.has_english_twin

    def edits(self, english: Sequence[str | None], bilingual: Order) -> list[Edit]:
        """`english` has a text for each turn, or None for one that stays as it is."""
        # With no text at all, an SRT cue would be malformed.
        pairs = zip(self.turns, english, strict=True)
        changed = [(turn, text.strip() or "…") for turn, text in pairs if text is not None]
        if not changed or (bilingual and self.has_english):
            return []
        if bilingual:
            return [self._second_language(changed, bilingual)]
        # Only ASS allows a cue with no text.
        if self.findings.has_english_line or (self.has_english and self.dialect.line_break):
            return [self._without_chinese()]
        return list(self._in_english(changed))

    def _in_english(self, changed: list[tuple[Turn, str]]) -> Iterator[Edit]:
        previous_end = None
        for turn, text in changed:
            if previous_end is not None and turn.dash_at is not None:
                # English runs longer, so speakers who shared a line each get their own.
                between = self.cue.source[previous_end : turn.dash_at]
                if not between.strip(" \t\u3000"):
                    yield previous_end, turn.dash_at, self._line_break
            previous_end = turn.span[1]
            # The turn keeps its lines, if the English can fill them and fits on them.
            rows = turn.rows()
            shares = share_out(text, [len(row.characters) for row in rows])
            if len(rows) > 1 and all(0 < len(share) <= layout.WIDTH for share in shares):
                for row, share in zip(rows, shares, strict=True):
                    yield *row.span, self._set(row, share, row.markup, indent=0)
            else:
                characters = enumerate(turn.characters)
                spaces = [(i, HARD_SPACE) for i, c in characters if c.kind == "hard space"]
                markup = sorted(turn.markup + spaces, key=lambda tag: tag[0])
                yield *turn.span, self._set(turn, text, markup, 2 * (turn.dash_at is not None))

    def _second_language(self, changed: list[tuple[Turn, str]], order: Order) -> Edit:
        """The English as lines of its own, in the same styles as the Chinese."""
        leading = self._leading_overrides()
        styles = [(tag.start(), _style(tag[0])) for tag in self._markup]
        later = (style for at, style in styles if at >= leading and style.startswith("{\\"))
        if order == "english" or not any(later):  # the overrides at the start still hold
            styles = [(at, style) for at, style in styles if at >= leading]
        lines: list[str] = []
        position = 0
        for turn, text in changed:
            start, end = turn.span
            outer = [style for at, style in styles if position <= at < start]
            if lines:  # tags that close belong to the turn before
                lines[-1] += "".join(_take_closing(outer))
            inner = [(index, _style(tag)) for index, tag in turn.markup]
            dash = "- " * (turn.dash_at is not None)
            lines.append("".join(outer) + self._set(turn, dash + text, inner, indent=0))
            position = end
        english = self._line_break.join(lines)
        english += "".join(style for at, style in styles if at >= position)
        if order == "english":
            return leading, leading, english + self._line_break
        return self.cue.end, self.cue.end, self._line_break + english

    def _leading_overrides(self) -> int:
        """Where they end. They must open the cue, whichever language comes first."""
        end = self.cue.start
        for tag in self._markup:
            is_for_the_cue = tag[0].startswith("{") and not _HTML_STYLE.match(tag[0])
            if tag.start() != end or not is_for_the_cue or _TIMED_OR_DRAWN.search(tag[0]):
                break
            end = tag.end()
        return end

    def _without_chinese(self) -> Edit:
        """The cue's own English stands for it. The Chinese lines leave only their markup."""
        starts = {row.span[0] for turn in self.turns for row in turn.rows()}
        kept, markup = [], ""
        for line in self.lines:
            if not starts.isdisjoint(range(line.start, line.end)):
                markup += "".join(tag[0] for tag in line.tokens if tag.lastgroup == "markup")
            elif line.end > line.start:
                kept.append(markup + self.cue.source[line.start : line.end])
                markup = ""
        text = re.sub(r"<(\w+)[^<>]*></\1>", "", self._line_break.join(kept) + markup)
        return self.cue.start, self.cue.end, text

    def _set(self, turn: Turn, text: str, markup: list[tuple[int, str]], indent: int) -> str:
        shares = [(index / len(turn.characters), tag) for index, tag in markup]
        return layout.wrap(text, shares, self._escape, self._line_break, indent)

    def _escape(self, word: str) -> str:
        """A sign that the cue spells with an escape, such as `\\{`, keeps that spelling."""
        if self._spellings.keys().isdisjoint(word):
            return self.dialect.escape(word)
        parts = re.split(f"([{re.escape(''.join(self._spellings))}])", word)
        return "".join(self._spellings.get(part) or self.dialect.escape(part) for part in parts)

    @cached_property
    def _spellings(self) -> dict[str, str]:
        tokens = (tag[0] for line in self.lines for tag in line.tokens if tag.lastgroup == "escape")
        signs = {unescape(token): token for token in tokens}
        return {sign: token for sign, token in signs.items() if re.fullmatch(r"[^\w\s]", sign)}

    @property
    def _markup(self) -> list[re.Match[str]]:
        return [tag for line in self.lines for tag in line.tokens if tag.lastgroup == "markup"]

    @property
    def _line_break(self) -> str:
        return self.dialect.line_break or ("\r\n" if "\r\n" in self.cue.source else "\n")


def _style(tag: str) -> str:
    """The part of a tag that the other language's line repeats."""
    if _HTML_STYLE.match(tag):
        return tag
    overrides = "" if "\\p" in tag.replace("\\pos", "") else "".join(_ASS_STYLE.findall(tag))
    return f"{{{overrides}}}" if overrides and tag.startswith("{") else ""


def _take_closing(tags: list[str]) -> Iterator[str]:
    while tags and (not tags[0] or tags[0].startswith("</")):
        yield tags.pop(0)
