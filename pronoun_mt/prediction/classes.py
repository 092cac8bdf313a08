"""The classes of the WMT16 pronoun-prediction task."""

OTHER = "OTHER"
CLASSES = {
    "en-fr": ("ce", "elle", "elles", "il", "ils", "cela", "on", OTHER),
    "fr-en": ("he", "she", "it", "they", "this", "these", "there", OTHER),
    "en-de": ("er", "sie", "es", "man", OTHER),
    "de-en": ("he", "she", "it", "they", "you", "this", "these", "there", OTHER),
}
FRENCH = CLASSES["en-fr"]

_ALIASES = {
    "c'": "ce",
    "ça": "cela",
    "ca": "cela",
    "ç'": "cela",
    "that": "this",
    "those": "these",
    "none": OTHER,
    "other": OTHER,
}


def class_of(word: str, pair: str = "en-fr") -> str | None:
    """The class that a word or a class name stands for, in any letter case."""
    word = word.lower().replace("’", "'")
    word = _ALIASES.get(word, word)
    return word if word in CLASSES[pair] else None
