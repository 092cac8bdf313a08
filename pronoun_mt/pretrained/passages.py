"""A run of words with questions about some of them, and its tokens."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

MASK, BREAK = "<mask>", "</s>"  # as words of a passage
MAX_WORDS = 160
_MOST_TOKENS, _TOKENS_OF_A_WORD, _LONGEST_WORD = 500, 3, 40
_JOINS_THE_LAST = re.compile(r"[.,;:?!)%]+|'\w{1,2}|n't", re.IGNORECASE)
_JOINS_THE_NEXT = re.compile(r"\(|\w+'")


class Passage(NamedTuple):
    words: Sequence[str]
    questions: Sequence[tuple[int, ...]]  # for each, the words whose states answer it


class Tokenised(NamedTuple):
    ids: list[int]
    questions: list[tuple[int, ...]]  # the first token of each of those words


def tokenise(passage: Passage, tokeniser: Any) -> Tokenised:
    """The words are joined as people write them, which is what the encoder has read."""
    asked = {word for question in passage.questions for word in question}
    text, owners, previous = "", list[int](), ""
    for index, word in enumerate(passage.words):
        word = word[:_LONGEST_WORD].replace("’", "'")
        joins = _JOINS_THE_LAST.fullmatch(word) or _JOINS_THE_NEXT.fullmatch(previous)
        spelt = word if joins and index not in asked else f" {word}"
        text, previous = text + spelt, word
        owners += [index] * len(spelt)
    encoding = tokeniser.encode(
        text[1:] if text.startswith(" ") else text, add_special_tokens=False
    )
    owners = owners[text.startswith(" ") :]
    tokens = [
        (token, owners[max(end - 1, 0)])
        for token, (_, end) in zip(encoding.ids, encoding.offsets, strict=True)
    ]
    if len(tokens) > _MOST_TOKENS:
        tokens = _beginnings(tokens)
    first = {word: place for place, (_, word) in reversed(list(enumerate(tokens, 1)))}
    ids = [tokeniser.token_to_id("<s>"), *(token for token, _ in tokens)]
    return Tokenised(
        [*ids, tokeniser.token_to_id(BREAK)],
        # A word that the tokeniser drops whole is answered from the passage's start.
        [tuple(first.get(word, 0) for word in question) for question in passage.questions],
    )


def _beginnings(tokens: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
    """A few tokens of each word, so that `MAX_WORDS` of any script fit the encoder."""
    seen: Counter[int] = Counter()
    kept = []
    for token, word in tokens:
        seen[word] += 1
        if seen[word] <= _TOKENS_OF_A_WORD:
            kept.append((token, word))
    return kept
