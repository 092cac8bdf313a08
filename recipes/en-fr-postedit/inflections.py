"""The Lefff lexicon → the inflections that `postedit` reads."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from pronoun_mt.documents.reading import read_texts

# These stand only before a noun, so they are never what a predicate turns into.
BEFORE_A_VOWEL = {"bel", "vieil", "nouvel", "fol", "mol"}


def both_spellings(lines: Iterable[str]) -> Iterator[str]:
    """The lexicon has "soeur", and most people write "sœur"."""
    for line in lines:
        yield from {line, line.replace("oeu", "œu").replace("oei", "œi")}


def inflections_json(lefff: Path, usual: set[str]) -> str:
    """`usual` has the words in common use, which win over their rare spellings."""
    forms: dict[tuple[str, bool, str, str], set[str]] = defaultdict(set)
    nouns: dict[str, set[str]] = defaultdict(set)
    either, participles, finite = set(), set(), set()
    for line in both_spellings(read_texts(lefff)):
        form, category, lemma, tag = line.split("\t")
        if " " in form or not form.islower() or form == "lui":  # of "luire", but seldom
            continue
        is_participle = tag.startswith("K")
        gender = next((letter for letter in tag if letter in "mf"), "")
        numbers = [letter for letter in tag if letter in "sp"] or ["s", "p"]
        if category == "v" and "3" in tag:
            finite.add(form)
        elif category == "nc":
            nouns[form].update(g + n for g in gender or "mf" for n in numbers)
        elif (category == "adj" or is_participle) and form not in BEFORE_A_VOWEL:
            participles.update([form] * is_participle)
            either.update([form] * (not gender))
            for number in numbers:
                forms[lemma, is_participle, number, gender].add(form)

    pairs: dict[str, set[str]] = {"s": set(), "p": set()}
    for (lemma, is_participle, number, gender), masculines in forms.items():
        feminines = forms.get((lemma, is_participle, number, "f"), ()) if gender == "m" else ()
        pairs[number].update(f"{m} {f}" for m in masculines for f in feminines if m != f)
        either.update(masculines.intersection(feminines))
    by_tag = defaultdict(list)
    for form, tags in sorted(nouns.items()):
        genders, numbers_of = ({tag[part] for tag in tags} for part in (0, 1))
        by_tag["".join(min(x) if len(x) == 1 else "?" for x in (genders, numbers_of))].append(form)
    stored = {
        "singular": sorted(pairs["s"]),
        "plural": sorted(pairs["p"]),
        "either_gender": sorted(either),
        "participles": sorted(participles),
        "finite_verbs": sorted(finite & either.union(*forms.values())),
        "usual": sorted(usual & set().union(*forms.values())),
        "nouns": by_tag,
    }
    return json.dumps(stored, ensure_ascii=False, separators=(",", ":"))
