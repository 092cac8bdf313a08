"""`postedit` on whole talks: their own French, and a copy with every "it" and "they" masculine.

Usage: python eval/postedit_talks.py DATA dev|test [BUNDLE]

A translator that reads one sentence at a time errs in that way. The copy is made with `postedit`'s
own rules of agreement, so only the choice of pronouns is scored.
"""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from tables import row, table

from pronoun_mt.prediction.lexicon import FEMININE
from pronoun_mt.prediction.postediting import Postedited, Posteditor
from pronoun_mt.prediction.postediting.agreement import clause_of
from pronoun_mt.prediction.postediting.edits import edit_of
from pronoun_mt.prediction.postediting.lines import Line, read_lines
from pronoun_mt.prediction.postediting.words import split_words
from pronoun_mt.prediction.predictor import Predictor
from pronoun_mt.prediction.task_data import read_labelled_file


def read_talks(path: Path) -> Iterator[tuple[str, str]]:
    document = None
    for sentence, _, removed in read_labelled_file(path):
        if sentence.document != document:
            yield "", ""
        document, french = sentence.document, list(sentence.target)
        for slot, word in zip(sentence.slots, removed, strict=False):
            french[slot.target] = word
        text = " ".join(word for word in french if word != "NONE").replace("' ", "'")
        yield " ".join(sentence.source).replace(" '", "'"), text


def in_the_masculine(line: Line, editor: Posteditor) -> str:
    changes = {}
    for pronoun in line.pronouns:
        if pronoun.agreement.gender == FEMININE:
            changes[pronoun.word] = pronoun.opposite
            changes |= clause_of(line, pronoun, editor.inflections).changes
    edits = sorted(edit_of(line, word, new, 1, None) for word, new in changes.items())
    return Postedited(line.text, edits, []).edited


def outcomes(lines: Sequence[Line], results: Iterator[Postedited]) -> Iterator[tuple[bool, ...]]:
    """For each pronoun: whether it was wrong, was repaired, and was broken."""
    for line, result in zip(lines, results, strict=True):
        before, after = split_words(result.text), split_words(result.edited)
        for word, *_ in line.pronouns:
            was, now = (words[word.index].text == word.text for words in (before, after))
            yield not was, now and not was, was and not now


def main(data: Path, split: str, model: str | None = None) -> None:
    editor = Posteditor(Predictor(model))
    pairs = list(read_talks(data / f"fr/discomt2015/{split}.data"))
    lines = list(read_lines(pairs, editor.table, parsed=True))
    masculine = [
        (pair[0], in_the_masculine(x, editor)) for pair, x in zip(pairs, lines, strict=True)
    ]
    print(*table("French", "Pronouns", "Wrong", "Repaired", "Broken"), sep="\n")
    for name, version in (("The talks' own", pairs), ("All masculine", masculine)):
        found = list(outcomes(lines, editor.postedit(version)))
        print(row(name, str(len(found)), *(str(sum(x)) for x in zip(*found, strict=True))))


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
