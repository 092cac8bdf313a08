import random
import shutil

import pytest

from pronoun_mt.ngram.estimation import estimate
from pronoun_mt.ngram.kneser_ney import write_arpa
from pronoun_mt.ngram.model import LanguageModel

kenlm = pytest.importorskip("kenlm", reason="kenlm needs Python 3.12 or older")


@pytest.mark.parametrize("order", [2, 3, 6])
@pytest.mark.parametrize("sentences", [1, 4, 400])
@pytest.mark.parametrize("prune", [0, 1])
def test_every_context_gives_a_distribution(tmp_path, order, sentences, prune):
    rng = random.Random(order)
    words = [f"w{rank}" for rank in range(1, 60)]
    weights = [1 / rank for rank in range(1, 60)]
    corpus = [rng.choices(words, weights, k=rng.randint(1, 9)) for _ in range(sentences)]
    write_arpa(corpus, order, tmp_path / "lm.arpa", prune)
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


@pytest.mark.skipif(not shutil.which("lmplz"), reason="needs KenLM's lmplz on the path")
@pytest.mark.parametrize(
    ("order", "sentences", "prune"), [(3, 3000, 0), (6, 3000, 0), (6, 3000, 1), (6, 4, 0)]
)
def test_parity_with_lmplz(tmp_path, order, sentences, prune):
    rng = random.Random(0)
    words, weights = (
        [f"w{rank}" for rank in range(1, 3000)],
        [rank**-1.3 for rank in range(1, 3000)],
    )
    corpus = [rng.choices(words, weights, k=rng.randint(1, 12)) for _ in range(sentences + 200)]
    write_arpa(corpus[:sentences], order, tmp_path / "ours", prune)
    estimate(corpus[:sentences], order, tmp_path / "theirs", prune)
    assert (tmp_path / "ours").read_bytes() != (tmp_path / "theirs").read_bytes()
    ours, theirs = LanguageModel(tmp_path / "ours"), LanguageModel(tmp_path / "theirs")
    for sentence in corpus[-400:]:
        assert ours.score(sentence) == pytest.approx(theirs.score(sentence), abs=0.01)
