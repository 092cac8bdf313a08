"""French lemmas, written as the task's files write them."""

from functools import lru_cache

from pronoun_mt.prediction.task_files import PLACEHOLDER

# Where simplemma differs from the taggers that the task's files were made with.
_CLOSED_CLASS = {
    form: lemma
    for lemma, forms in {
        "je": "je j'",
        "me": "me m'",
        "tu": "tu",
        "te": "te t'",
        "se": "se s'",
        "il": "il ils",
        "elle": "elle elles",
        "lui": "lui eux",
        "cela": "cela ça",
        "de": "du des",
        "au": "au aux",
        "mon": "mon ma mes",
        "ton": "ton ta tes",
        "notre": "notre nos",
        "votre": "votre vos",
        "leur": "leur leurs",
        "quelque": "quelque quelques",
        "être": "sommes suis été",
    }.items()
    for form in forms.split()
}


@lru_cache(maxsize=1 << 18)
def lemmatise(token: str) -> str:
    """`lemma|POS`. No model here reads the tag, so every word gets X, and punctuation a stop."""
    import simplemma

    if token.startswith(PLACEHOLDER):
        return token
    if not token[0].isalnum():
        return f"{token}|."
    word = token.lower()
    lemma = _CLOSED_CLASS.get(word) or simplemma.lemmatize(word, lang="fr").lower()
    return f"{word if ' ' in lemma else lemma}|X"
