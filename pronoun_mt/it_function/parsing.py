"""spaCy's English parser, on text that may be tokenised already."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any, TypeAlias

from pronoun_mt.errors import SetupError, require_extra

# spaCy's, which is imported only when it is needed.
Doc: TypeAlias = Any
Token: TypeAlias = Any

_MODEL = "en_core_web_sm"


@cache
def pipeline() -> Any:
    require_extra("spacy", "it")
    import spacy

    try:
        return spacy.load(_MODEL, exclude=["ner"])
    except OSError as error:
        raise SetupError(
            f"spaCy's English model is missing. Run: python -m spacy download {_MODEL}"
        ) from error


def parse(sentences: Iterable[Sequence[str]]) -> Iterator[Doc]:
    """Each token keeps its index."""
    nlp = pipeline()
    from spacy.tokens import Doc as SpacyDoc

    docs = (SpacyDoc(nlp.vocab, words=_as_in_training(tokens)) for tokens in sentences)
    yield from nlp.pipe(docs, batch_size=128)


def _as_in_training(tokens: Sequence[str]) -> list[str]:
    """The task's files split "don 't", and the parser learnt "do n't"."""
    words = [token.replace("’", "'") for token in tokens]
    for index in range(1, len(words)):
        if words[index] == "'t" and words[index - 1][1:].endswith("n"):
            words[index - 1 : index + 1] = words[index - 1][:-1], "n't"
    return words
