"""Telling an English subject pronoun from an object by the words beside it, with no parser."""

from collections.abc import Sequence

PUNCTUATION = frozenset([*".,?!;:", "--"])
AUXILIARIES = frozenset(
    "'s 're 'm 'll 'd 've am is are was were do does did have has had can ca could will wo "
    "would shall should may might must".split()
)
CONJUNCTIONS = frozenset(
    "and but or so if when because 'cause cause that what how why where who whatever while "
    "until unless since before after once then now maybe as than whether though although".split()
)
_BEFORE_CLAUSE = CONJUNCTIONS | frozenset(
    "n't think thought know knew guess hope wish mean said say sure believe bet "
    "like well oh".split()
)
# After "her", these show that it is an object and not a possessive.
NOT_NOUNS = (
    PUNCTUATION
    | AUXILIARIES
    | CONJUNCTIONS
    | frozenset(
        "a an the this these those to in on at up out off down for from with about of by into "
        "over away back again too here there i you he she it we they my your his her our their "
        "some any all something anything everything nothing go be get come alone yet anymore "
        "today tonight tomorrow yesterday very not no around through like right".split()
    )
)


def neighbours(tokens: Sequence[str], position: int) -> tuple[str, str]:
    """The edges of the line count as full stops."""
    before = tokens[position - 1] if position else "."
    return before, tokens[position + 1] if position + 1 < len(tokens) else "."


def is_subject(tokens: Sequence[str], position: int) -> bool:
    """For "it" and "you", in lower-cased tokens."""
    before, after = neighbours(tokens, position)
    if before in PUNCTUATION or after in AUXILIARIES:
        return True
    if before in AUXILIARIES or before in ("n't", "'t"):
        # "Do you…?" and "is it?" are inverted; "do it" and "had it" are not.
        if tokens[position] == "it" and before in ("do", "did", "have", "had", "'s"):
            return before == "did" and position == 1 and after not in PUNCTUATION
        return True
    return before in _BEFORE_CLAUSE and after not in PUNCTUATION
