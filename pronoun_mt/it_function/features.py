"""What the parse says about one "it". Numbers are those of the paper's list of features."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pronoun_mt.it_function.parsing import Doc, Token

_COPULAS = frozenset("be appear seem look sound smell taste feel become get".split())
_NOUNS = ("NOUN", "PROPN")


class Instance(NamedTuple):
    position: int
    features: list[str]  # 1–12 and 14; the rest need a trained model's tables
    head: str  # its lemma, for 13 and 15
    patterns: list[str]  # for 16
    extras: list[str]  # ours, beyond the paper's


def instances(doc: Doc, previous_words: Sequence[str], previous: Doc | None) -> list[Instance]:
    """One for each "it". `previous` need only be parsed if it holds "that"."""
    words = ["<s>"] * 3 + [word.lower() for word in previous_words[-3:]]
    start = len(words)
    words += [token.lower_ for token in doc] + ["</s>"] * 10
    after_that = previous is not None and any(map(_takes_that, previous))
    after_it = any(word.lower() == "it" for word in previous_words)
    found = []
    for it in (token for token in doc if token.lower_ == "it"):
        at = start + it.i
        features = [
            *(f"before{n}={words[at - n]}" for n in (1, 2, 3)),  # 1
            *(f"after{n}={words[at + n]}" for n in (1, 2)),  # 2
            f"previous_that={after_that}",  # 7
            *_syntax(it),
        ]
        patterns = _patterns(words[at - 2 : at + 11], it)
        extras = [*patterns, *_frame(it), f"previous_it={after_it}"]
        found.append(Instance(it.i, features, it.head.lemma_.lower(), patterns, extras))
    return found


def _syntax(it: Token) -> Iterable[str]:
    head, doc = it.head, it.doc
    left, right = doc[max(it.i - 30, 0) : it.i], doc[it.i + 1 : it.i + 31]
    yield from (f"lemma{n}={token.lemma_.lower()}" for n, token in enumerate(right[:2], 1))  # 3
    yield from (f"head={head.lower_}", f"relation={it.dep_}")  # 4
    if head.pos_ in ("VERB", "AUX"):
        yield f"that={_takes_that(head)}"  # 5
        auxiliaries = [child.lemma_ for child in head.lefts if child.dep_.startswith("aux")]
        yield f"tense={'+'.join([*auxiliaries, head.tag_])}"  # 6
    predicate = next((c for c in head.rights if c.dep_ in ("acomp", "attr", "oprd")), None)
    if predicate is not None and head.lemma_ in _COPULAS:
        yield from (f"predicate={predicate.lemma_.lower()}", f"predicate={predicate.pos_}")  # 8
    for name, tokens, tags in (
        ("left_noun", reversed(left), _NOUNS),  # 9
        ("right_noun", right, _NOUNS),  # 10
        ("adjective", right, ("ADJ",)),  # 12
    ):
        found = next((token for token in tokens if token.pos_ in tags), None)
        yield f"{name}={'' if found is None else found.lemma_.lower()}"
        if found is not None:
            yield f"{name}={found.tag_}"
    clauses = [] if predicate is None else [*head.rights, *predicate.rights]
    yield f"cleft={any(c.dep_ in ('xcomp', 'ccomp', 'csubj') for c in clauses)}"  # 11
    yield f"head_lemma={head.lemma_.lower()}"  # 14


def _frame(it: Token) -> Iterable[str]:
    """The shape of the clause after "it", and what it could refer to earlier in the sentence."""
    head, earlier = it.head, it.doc[max(it.i - 100, 0) : it.i]
    yield from (f"role={it.dep_}|{head.lemma_.lower()}", f"head_relation={head.dep_}")
    for child in head.children:
        if child.i > it.i:
            yield f"sibling={child.dep_}|{head.lemma_ == 'be'}|{it.dep_}"
            if child.dep_ in ("prep", "prt", "advmod", "mark", "dobj", "attr", "acomp"):
                yield f"sibling_lemma={child.lemma_.lower()}"
    yield f"earlier_nouns={min(3, sum(token.tag_ in ('NN', 'NNP') for token in earlier))}"
    yield f"earlier_it={any(token.lower_ == 'it' for token in earlier)}"
    pointing = any(t.lower_ in ("this", "that") and t.dep_ != "det" for t in earlier)
    yield f"earlier_demonstrative={pointing}"


def _takes_that(verb: Token) -> bool:
    return any(
        child.dep_ == "ccomp" and any(word.lower_ == "that" for word in child.lefts)
        for child in verb.rights
    )


def _patterns(window: Sequence[str], it: Token) -> list[str]:
    """Like NADA, the estimator sees the n-grams around "it", and function words further on."""
    tags = [token.tag_ for token in it.doc[it.i + 1 : it.i + 5]]
    return [
        *(f"{a}:{' '.join(window[a:b])}" for a in range(3) for b in range(3, 7) if 1 < b - a < 6),
        *(f"tags={' '.join(tags[:n])}" for n in range(1, 5)),
        *(f"near={word}" for word in window[3:7]),
        *(f"far={word}" for word in window[3:] if word in ("to", "that", "whether", "who", "if")),
    ]


def count_subjects(doc: Doc, events: Counter[str], totals: Counter[str]) -> None:
    """For 15: a gerund or a bare "this" as subject is taken to be an event."""
    for token in doc:
        if "subj" in token.dep_:
            verb = token.head.lemma_.lower()
            totals[verb] += 1
            events[verb] += token.tag_ == "VBG" or token.lower_ == "this"
