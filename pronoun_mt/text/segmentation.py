"""Chinese text → the words that the models see, each with its offset in the original."""

import re
import sys
import unicodedata
from typing import NamedTuple

import rjieba

from pronoun_mt.text.links import LINK
from pronoun_mt.text.script import simplify
from pronoun_mt.text.splitting import Span, bounded_spans

# Corpora differ wildly in punctuation, so any run of it, or of spaces, is this one token.
BREAK = "|"
MAX_UTTERANCE_LENGTH = 60

_WORDS = re.compile(r"(?:[^\W_]|(?<=[A-Za-z0-9])[.:'](?=[A-Za-z0-9]))+")
_LATIN_OR_NOT = re.compile(r"[A-Za-z0-9.:'０-９Ａ-Ｚａ-ｚ]+|[^A-Za-z0-9.:'０-９Ａ-Ｚａ-ｚ]+")
# A pronoun is never dropped inside a link, an address or markup.
_OPAQUE = re.compile(LINK + r"|</?[a-zA-Z][^<>]{0,80}>|\{\\[^{}]*\}")
# jieba's dictionary holds a few phrases, such as 我爱你, that would hide their pronouns.
_PRONOUN = re.compile(r"([我你您他她它咱]们?)")
_NOT_PRONOUNS = re.compile(
    "其[他她它]|吉[他它]|[他她]妈|他人|他乡|自我|迷你|我国|排他|利他|维他|犹他|马耳他"
)


class Words(NamedTuple):
    """`offsets[i]` is the slot before `words[i]`. One more offset is the slot after the last."""

    words: list[str]
    offsets: list[int]


def segment(text: str) -> Words:
    """Breaks at either end are left out, so the last slot is before any closing punctuation."""
    return _segment(visible_text(text), (0, len(text)))


def utterances(text: str) -> list[Words]:
    """A line is one utterance, or several if it is long."""
    visible = visible_text(text)
    spans = bounded_spans(visible, (0, len(text)), MAX_UTTERANCE_LENGTH)
    parts = [_segment(visible, span) for span in spans]
    return [part for part in parts if part.words] or parts[:1]


def visible_text(text: str) -> str:
    """In simplified script, with spaces in place of links and markup. Offsets stay the same."""
    return _OPAQUE.sub(lambda match: " " * len(match[0]), simplify(text))


def _segment(text: str, span: Span) -> Words:
    words: list[str] = []
    offsets: list[int] = []
    position = span[0]
    for run in _WORDS.finditer(text, *span):
        if words:
            words.append(BREAK)
            offsets.append(position)
        position = run.start()
        for word in _cut(run[0]):
            words.append(sys.intern(_normalise(word)))
            offsets.append(position)
            position += len(word)
    return Words(words, [*offsets, position])


def _cut(run: str) -> list[str]:
    words: list[str] = []
    for part in _LATIN_OR_NOT.findall(run):
        if part[0].isascii() or part[0] >= "０":
            words.append(part)
            continue
        # Without the HMM, unknown words fall into characters, which the vocabulary does know.
        for word in rjieba.cut(part, False):
            if len(word) > 1 and _PRONOUN.search(word) and not _NOT_PRONOUNS.search(word):
                words += filter(None, _PRONOUN.split(word))
            else:
                words.append(word)
    return words


def _normalise(word: str) -> str:
    return unicodedata.normalize("NFKC", word).lower().replace(" ", "")
