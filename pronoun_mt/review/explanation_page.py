"""Explanations as one HTML page, which needs no script and loads nothing."""

from collections.abc import Iterator, Sequence
from html import escape

from pronoun_mt.recovery.explanation import Attended, Explanation

_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1c2430; background: #fff;
       max-width: 56rem; margin: 1.5rem auto; padding: 0 1rem }
h1 { font-size: 1.4rem; margin: 0; overflow-wrap: anywhere }
h2 { font-size: 1.1rem; margin: 0 0 .4rem; flex-basis: 100% }
section { display: flex; flex-wrap: wrap; gap: 0 1.5rem; align-items: flex-start;
          border-top: 1px solid #d5dae1; padding: .8rem 0 }
table { border-collapse: collapse }
th, td { padding: .1rem .4rem; text-align: left; font-weight: normal }
thead th, small, .number, .speaker { color: #58626f; font-size: .85rem; font-weight: normal }
.context { flex: 1 1 24rem }
.text { width: 100%; white-space: pre-wrap; overflow-wrap: anywhere; font-size: 1.1rem }
.speaker { white-space: nowrap; max-width: 8rem; overflow: hidden; text-overflow: ellipsis }
.share, .probability { text-align: right; font-variant-numeric: tabular-nums }
.share { background: rgb(224 64 48 / var(--weight)) }
.word { background: rgb(48 128 240 / var(--weight)); border-radius: 2px }
.own .text { font-weight: 600 }
mark { background: #ffe27a; border-radius: 3px; padding: 0 .2em }
meter { width: 5rem }
"""
_DARKEST = 0.65  # text stays readable on it


def render_page(title: str, explanations: Sequence[Explanation]) -> Iterator[str]:
    undecided = sum(explanation.pronoun is None for explanation in explanations)
    yield f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Dropped pronouns in {escape(title)}</title>
<style>{_STYLE}</style>
<h1>Dropped pronouns in {escape(title)}</h1>
<p>{len(explanations) - undecided} recovered, {undecided} undecided. Red is the attention that an
utterance got, and blue a word.
Attention shows where the model looked, and doesn't prove why.</p>"""
    for explanation in explanations:
        yield from _section(explanation)
    yield "</html>"


def _section(explanation: Explanation) -> Iterator[str]:
    slot, pronoun, window = explanation
    number = next(utterance.number for utterance in window if utterance.is_own)
    heading = (
        f'<span lang="zh">{escape(pronoun)}</span> {slot.candidates[0][1]:.0%}'
        if pronoun
        else f"Undecided: {slot.probability:.0%} that a pronoun is missing"
    )
    yield f"<section><h2>{heading} <small>in utterance {number}</small></h2>"
    yield '<table class="context"><thead><tr><th>Attention<th>No.<th colspan="2">Utterance<tbody>'
    strongest = max((weight for row in window for *_, weight in row.words), default=0) or 1
    for row in window:
        mark = (slot.offset, pronoun or "?") if row.is_own else None
        yield (
            f'<tr class="{"own" if row.is_own else "other"}">'
            f'<td class="share" style="--weight:{_DARKEST * row.share:.2f}">{row.share:.0%}'
            f'<td class="number">{row.number}<td class="speaker">{escape(row.line.speaker or "")}'
            f'<td class="text" lang="zh">{_words(row, strongest, mark)}</td>'
        )
    yield '</table><table class="candidates"><thead><tr><th colspan="3">Candidates<tbody>'
    for name, probability in (*slot.candidates, ("none", 1 - slot.probability)):
        yield (
            f'<tr><th lang="zh">{escape(name)}<td><meter value="{probability:.3f}"></meter>'
            f'<td class="probability">{probability:.0%}'
        )
    yield "</table></section>"


def _words(row: Attended, strongest: float, mark: tuple[int, str] | None) -> str:
    text, (start, end) = row.line.text, row.span
    cuts = [start, *(word[0] for word in row.words), row.words[-1][1] if row.words else end, end]
    weights = [None, *(word[2] for word in row.words), None]
    parts = []
    for index, weight in enumerate(weights):
        if mark and index and cuts[index] == mark[0]:
            parts.append(f"<mark>{escape(mark[1])}</mark>")
        piece = escape(text[cuts[index] : cuts[index + 1]])
        if weight is not None:
            style = f"--weight:{_DARKEST * weight / strongest:.2f}"
            piece = f'<span class="word" style="{style}" title="{weight:.0%}">{piece}</span>'
        parts.append(piece)
    return "".join(parts)
