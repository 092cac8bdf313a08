"""Whether a French subject pronoun can change gender with nothing else changing but elision."""

from collections.abc import Container, Sequence

from pronoun_mt.prediction.lexicon import DETERMINERS, FEMININE, MASCULINE

OPPOSITE = {"il": "elle", "elle": "il", "ils": "elles", "elles": "ils"}

_COPULAS = frozenset(
    "est sont était étaient sera seront serait seraient soit soient fut furent fût été être "
    "étant semble semblent semblait semblaient paraît parait paraissent paraissait reste restent "
    "restait restaient restera resteront rester devient deviennent devenait devenaient deviendra "
    "deviendront devenir demeure demeurent sent sentent sentait sentir air tombe tombent".split()
)
_ADVERBS = frozenset(
    "ne n' pas plus jamais très trop si assez bien mal déjà encore toujours aussi donc alors peu "
    "moins presque plutôt souvent même juste enfin parfois surtout peut-être vite là ici tant fort "
    "beaucoup bientôt maintenant aujourd' hui sans doute tard tôt loin partout dehors dedans "
    "ensemble debout ainsi mieux ok d' accord super".split()
)
# Each opens a phrase that doesn't agree with the subject.
_PHRASE_OPENERS = (DETERMINERS - {"un", "une", "le", "la"}) | frozenset(
    "à de en dans sur sous pour par avec chez comme contre entre vers depuis près après avant "
    "devant derrière hors que qu' où quand".split()
)
_CLAUSE_ENDS = frozenset(".?!;:…") | {"..."}
_ECHOES = {
    MASCULINE: frozenset("tous eux lui-même eux-mêmes chacun seul seuls celui ceux aucun".split()),
    FEMININE: frozenset(
        "toutes toute elle-même elles-mêmes chacune seule seules celle celles aucune".split()
    ),
}
# A feminine ending, and the masculine ones that it may stand for.
_FEMININE_ENDINGS = {
    "euse": ("eux", "eur"), "trice": ("teur",), "ive": ("if",), "ère": ("er",), "ète": ("et",),
    "eille": ("eux", "eil"), "lle": ("l", "au", "u"), "nne": ("n",), "sse": ("s", "ux"),
    "tte": ("t",), "che": ("c", "is"), "uce": ("ux",), "gue": ("g",), "use": ("ux",), "e": ("",),
}  # fmt: skip
_IMPERSONAL = frozenset(
    "faut fallait faudra faudrait faille fallu agit agissait pleut suffit".split()
)


def gender(pronoun: str) -> str:
    return FEMININE if pronoun.startswith("elle") else MASCULINE


def obstacle(words: Sequence[str], position: int, vocabulary: Container[str]) -> str | None:
    """Why the pronoun at `position` can't take the opposite gender, or None if it can.

    `words` is the lower-cased line, with an inverted pronoun as a word of its own.
    """
    old = words[position]
    start = max((i + 1 for i in range(position) if words[i] in _CLAUSE_ENDS), default=0)
    end = next((i for i in range(position, len(words)) if words[i] in _CLAUSE_ENDS), len(words))
    before, after = words[start:position], words[position + 1 : end]
    if old == "il" and (
        _IMPERSONAL.intersection(after[:4]) or "y" in after[:2] or "plaît" in after[:2]
    ):
        return "the verb is impersonal"
    if old in before or old in after:
        return f'another "{old}" may refer to the same thing'
    if echoes := _ECHOES[gender(old)].intersection(after):
        return f'"{min(echoes)}" may agree with it'

    # A participle can come first ("Bâtie en 1900, elle…"), and so can a verb ("Est-elle prête ?").
    fronted = [word for word in before[:1] if "," in before and word.rstrip("es").endswith("é")]
    predicates = [*fronted, *_predicates([*before[-1:], *after])]
    for word in predicates:
        if _gender_of(word, vocabulary) == gender(old):
            return f'"{word}" agrees with it'
    return None


def _predicates(words: Sequence[str]) -> list[str]:
    """The words after a linking verb that could agree with its subject."""
    found, expecting, seen = [], False, False
    for word in words:
        if word in _COPULAS:
            expecting = seen = True
        elif word in ("et", "ou", "mais", ","):
            expecting = seen
        elif word in _PHRASE_OPENERS:
            expecting = False
        elif expecting and word not in _ADVERBS and not word.endswith("ment") and word[0].isalpha():
            found.append(word)
            expecting = False
    return found


def _gender_of(word: str, vocabulary: Container[str]) -> str | None:
    """None for a form that serves both, such as "facile"."""
    stem = word.removesuffix("s")
    if not stem.endswith("e"):
        return MASCULINE
    masculines = (
        stem.removesuffix(ending) + masculine
        for ending, replacements in _FEMININE_ENDINGS.items()
        if stem.endswith(ending)
        for masculine in replacements
    )
    known = any(form in vocabulary for form in masculines)
    # Of a word that we have never seen, assume the worst.
    return (
        FEMININE
        if known
        or (stem.endswith(("ée", "ie", "ue")) and not stem.endswith("que"))
        or stem not in vocabulary
        else None
    )
