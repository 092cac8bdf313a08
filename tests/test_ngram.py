import random

import pytest
from helpers import needs

from pronoun_mt.ngram.kneser_ney import write_arpa
from pronoun_mt.ngram.model import LanguageModel

pytestmark = needs("kenlm")


@pytest.mark.parametrize("order", [2, 3, 6])
@pytest.mark.parametrize("sentences", [1, 4, 400])
def test_every_context_gives_a_distribution(tmp_path, order, sentences):
    import kenlm

    rng = random.Random(order)
    words = [f"w{rank}" for rank in range(1, 60)]
    weights = [1 / rank for rank in range(1, 60)]
    corpus = [rng.choices(words, weights, k=rng.randint(1, 9)) for _ in range(sentences)]
    write_arpa(corpus, order, tmp_path / "lm.arpa")
    model = kenlm.Model(str(tmp_path / "lm.arpa"))
    vocabulary = {word for sentence in corpus for word in sentence} | {"</s>", "unseen"}
    for context in [[], corpus[0], corpus[-1][:2], ["unseen"], rng.choices(words, k=5)]:
        last = [list(model.full_scores(" ".join([*context, w]), eos=False))[-1] for w in vocabulary]
        assert sum(10**score for score, _, _ in last) == pytest.approx(1, abs=1e-3)


def test_a_word_seen_in_many_contexts_beats_a_frequent_fixed_one():
    corpus = [["hong", "kong"]] * 20 + [[first, "tea"] for first in "abcde"]
    model = LanguageModel.estimate(corpus, 3)
    assert model.score(["new", "tea"]) > model.score(["new", "kong"])
    assert model.score(["hong", "kong"]) > model.score(["hong", "tea"])
