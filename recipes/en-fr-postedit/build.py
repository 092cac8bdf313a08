"""Build the bundle with `postedit`'s inflections, and the weights that find an antecedent.

Usage: python build.py DATA OUT
"""

import itertools
import json
import shutil
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import torch
from inflections import inflections_json
from torch import Tensor
from torch.nn import functional

sys.path.append(str(Path(__file__).parents[1]))
from inputs import read_documents

from pronoun_mt.bundles.folders import create_folder
from pronoun_mt.prediction.features import EARLIER_SENTENCES
from pronoun_mt.prediction.lexicon import FEMININE
from pronoun_mt.prediction.postediting.agreement import is_impersonal
from pronoun_mt.prediction.postediting.antecedents import Choice, choice_for, mentions_in
from pronoun_mt.prediction.postediting.inflections import INFLECTIONS, KIND, WEIGHTS, Inflections
from pronoun_mt.prediction.postediting.lines import read_lines, with_pronouns
from pronoun_mt.prediction.predictor import Predictor

LICENCE = (
    "inflections.json: LGPL-LR, changed from Lefff 3.4 (Sagot 2010). "
    "weights.json: research use only, trained partly on CC BY-NC-ND 3.0 data"
)
TRAINING_DATA = "Europarl, OpenSubtitles (Lopes et al. 2020) and 27 TED talks"
EUROPARL_LINES = 20_000
FEWEST_USES, DECAY = 4, 3.0
Example = tuple[Choice, bool]  # and whether the pronoun is feminine


def pairs(data: Path) -> Iterator[tuple[str, str]]:
    for name in ("opensubtitles", "ted", "europarl"):
        rows = (row for rows in read_documents(data / name) for row in [*rows, ["", ""]])
        wanted = itertools.islice(rows, EUROPARL_LINES if name == "europarl" else None)
        yield from ((english, french) for english, french in wanted)


def examples(data: Path, inflections: Inflections) -> Iterator[Example]:
    lines = read_lines(pairs(data), with_pronouns(Predictor().lexicon.translations), parsed=True)
    for _, document in itertools.groupby(lines, lambda line: line.document):
        mentions = []
        for line in document:
            mentions.append(mentions_in(line, inflections))
            for pronoun in line.pronouns:
                if not is_impersonal(line, pronoun.word):
                    choice = choice_for(line, pronoun, mentions[-EARLIER_SENTENCES - 1 :])
                    yield choice, pronoun.agreement.gender == FEMININE


def fit(found: Sequence[Example]) -> dict[str, float]:
    """Only the gender is known, and not the antecedent, so the likelihood sums over candidates."""
    rows = [own for choice, _ in found for _, own in choice.candidates]
    rows += [choice.none for choice, _ in found] + [choice.default for choice, _ in found]
    counts = Counter(feature for row in rows for feature in row)
    names = sorted(name for name, count in counts.items() if count >= FEWEST_USES)
    ids = {name: index for index, name in enumerate(names)}
    known = [[ids[name] for name in row if name in ids] for row in rows]
    features = torch.tensor([index for row in known for index in row])
    row_of = torch.tensor([number for number, row in enumerate(known) for _ in row])
    owner = torch.tensor([n for n, (choice, _) in enumerate(found) for _ in choice.candidates])
    genders = torch.tensor([x.feminine for choice, _ in found for x, _ in choice.candidates])
    feminine = torch.tensor([float(label) for _, label in found])
    weights = torch.zeros(len(names), requires_grad=True)
    optimiser = torch.optim.LBFGS([weights], max_iter=150, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        scores = torch.zeros(len(rows)).index_add(0, row_of, weights[features])
        candidates, none, default = scores.split([len(owner), len(found), len(found)])
        total = none.exp().index_add(0, owner, candidates.exp())
        share = (none.exp() * default.sigmoid()).index_add(0, owner, candidates.exp() * genders)
        chances = (share / total).clamp(1e-6, 1 - 1e-6)
        value = functional.binary_cross_entropy(chances, feminine, reduction="sum")
        value = value + DECAY * weights.square().sum() / 2
        optimiser.zero_grad()
        value.backward()
        return value

    optimiser.step(loss)
    return {n: round(w, 3) for n, w in zip(names, weights.tolist(), strict=True) if abs(w) > 0.01}


def main(data: Path, out: Path) -> None:
    inflections = inflections_json(data / "lefff/lefff-3.4.mlex", set(Predictor().lexicon.target))
    weights = fit(list(examples(data, Inflections(inflections))))
    details = {"licence": LICENCE, "training_data": TRAINING_DATA, "settings": {}}
    with create_folder(out, KIND, details) as folder:
        (folder / INFLECTIONS).write_text(inflections, "utf-8")
        (folder / WEIGHTS).write_text(json.dumps(weights, ensure_ascii=False), "utf-8")
        shutil.copyfile(data / "lefff/LICENSE", folder / "LGPL-LR.txt")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
