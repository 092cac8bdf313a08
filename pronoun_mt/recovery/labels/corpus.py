"""Labels for a whole parallel corpus: align it, drop misaligned pairs, and project the rest."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace

from pronoun_mt.alignment.aligner import Alignment, align
from pronoun_mt.corpus.parallel import Pair, is_plausible
from pronoun_mt.ngram.model import LanguageModel
from pronoun_mt.recovery.labels.projection import project
from pronoun_mt.text.english import PUNCTUATION
from pronoun_mt.text.mentions import tokenise
from pronoun_mt.text.segment import Segment, ends_document
from pronoun_mt.text.segmentation import BREAK, segment

logger = logging.getLogger(__name__)

_LM_ORDER = 3
_NEARBY = (-1, 1, -2, 2, -3, -4, -5)
# A pair is misaligned if less than this share of its shorter side is linked.
_MIN_LINKED_SHARE = 0.25
# A shorter side, such as "Never mind", often has no link even when it is right.
_MIN_WORDS_TO_JUDGE = 3


def label_corpus(pairs: Sequence[Pair]) -> Iterator[Segment | None]:
    """For each pair, its Chinese with the projected pronouns, or None if the pair is unusable."""
    usable = [is_plausible(pair) for pair in pairs]
    if not any(usable):
        yield from (None for _ in pairs)
        return
    logger.info("segmenting %d lines", len(pairs))
    chinese = [segment(pair.chinese.text) for pair in pairs]
    source = [words.words for words, keep in zip(chinese, usable, strict=True) if keep]
    target = [tokenise(pair.english) for pair, keep in zip(pairs, usable, strict=True) if keep]
    logger.info("building the language model")
    model = LanguageModel.estimate(source, _LM_ORDER)
    logger.info("aligning and projecting")
    aligned = zip(target, align(source, target), strict=True)
    document, documents = 0, []
    for pair in pairs:
        document += ends_document(pair.chinese.text)
        documents.append(document)

    for index, pair in enumerate(pairs):
        if not usable[index]:
            yield None
            continue
        english, alignment = next(aligned)
        if is_misaligned(chinese[index].words, english, alignment):
            yield None
            continue
        nearby = [
            chinese[other].words
            for other in (index + step for step in _NEARBY)
            if 0 <= other < len(pairs) and documents[other] == documents[index]
        ]
        pronouns = project(chinese[index], english, alignment, model, nearby)
        yield replace(pair.chinese, pronouns=pronouns)


def is_misaligned(chinese: Sequence[str], english: Sequence[str], alignment: Alignment) -> bool:
    shorter = min(
        sum(word != BREAK for word in chinese), sum(word not in PUNCTUATION for word in english)
    )
    linked = sum(
        english[j] not in PUNCTUATION and chinese[i] != BREAK for j, i in alignment.sure.items()
    )
    return shorter == 0 or (shorter >= _MIN_WORDS_TO_JUDGE and linked < _MIN_LINKED_SHARE * shorter)
