"""What holds for every recovery network, and the parts that train and calibrate them."""

import numpy as np
import pytest
import torch
from helpers import write
from hypothesis import given
from hypothesis import strategies as st

from pronoun_mt import InputError
from pronoun_mt.recovery.decoding import best_candidates
from pronoun_mt.recovery.labels.deletion import Deletion
from pronoun_mt.recovery.networks.architectures import build_network
from pronoun_mt.recovery.networks.calibration import tune
from pronoun_mt.recovery.networks.passages import Utterance, collate, cut_passages
from pronoun_mt.recovery.networks.vocabulary import END_ID, LABELS, Vocabulary
from pronoun_mt.recovery.networks.word_vectors import load_word_vectors
from pronoun_mt.text.pronouns import CONCRETE

WORDS = ["<unk>", "</s>", "|", "我", "她", "他们", "的", "妈妈", "来", "了", "饿", "书"]
SMALL = {"embedding_size": 6, "hidden_size": 5, "classifier_size": 7}
WINDOW = range(-5, 3)
# Each with the utterances that it may see.
NETWORKS = [
    ("dialogue_attention", SMALL, WINDOW),
    *(("ndpr", SMALL | {"attention": level}, WINDOW) for level in ("both", "sentence", "word")),
    ("ndpr", SMALL | {"pronoun_centred": True}, WINDOW),
    ("ndpr", SMALL | {"attention": "none"}, [0]),
    ("nrm", {"embedding_size": 6, "classifier_size": 7}, [0]),
    ("mepr", {"feature_count": 500}, [-1, 0]),
]


def random_network(architecture, settings):
    torch.manual_seed(0)
    sizes = {"vocabulary_size": len(WORDS), "label_count": len(LABELS)}
    network = build_network(architecture, settings | sizes).eval()
    network.learn_vocabulary(WORDS)
    for parameter in network.parameters():
        torch.nn.init.normal_(parameter, std=0.4)
    return network


def passages(rows, scored):
    document = [Utterance([*row, END_ID], "AB"[i % 2], i in scored) for i, row in enumerate(rows)]
    return list(cut_passages(document))


@pytest.mark.parametrize(("architecture", "settings", "sight"), NETWORKS)
def test_a_network_sees_exactly_its_own_window(architecture, settings, sight):
    network, rng = random_network(architecture, settings), np.random.default_rng(0)
    rows = [rng.integers(6, len(WORDS), rng.integers(1, 6)).tolist() for _ in range(12)]
    start = sum(len(row) + 1 for row in rows[:7])

    def logits(rows):
        batch = collate(passages(rows, range(12)) + passages([[4] * 70], [0]))
        return network(batch)[start : start + len(rows[7]) + 1]

    torch.testing.assert_close(network(collate(passages(rows, [7]))), logits(rows))
    changed = ([*rows[:i], [4] * len(rows[i]), *rows[i + 1 :]] for i in range(12))
    seen = [i - 7 for i, x in enumerate(changed) if (logits(x) - logits(rows)).abs().max() > 1e-5]
    assert seen == list(sight)


@pytest.mark.parametrize(("architecture", "settings", "sight"), NETWORKS)
def test_no_network_reads_a_value_back_from_its_device(architecture, settings, sight):
    batch = collate(passages([[3, 8], [9]], [0, 1])).to(torch.device("meta"))
    assert random_network(architecture, settings).to("meta")(batch).shape == (5, len(LABELS))


def test_a_pronoun_centred_slot_does_not_read_the_next_word_forwards():
    network = random_network("ndpr", SMALL | {"attention": "none", "pronoun_centred": True})
    network.hidden.weight.data[:, SMALL["hidden_size"] :] = 0  # only the forward half counts
    one, other = (network(collate(passages([[7, word]], [0]))) for word in (8, 10))
    assert torch.equal(one[:2], other[:2]) and not torch.equal(one[2], other[2])


@given(st.lists(st.lists(st.integers(3, len(WORDS) - 1), max_size=8), min_size=1, max_size=6))
def test_a_deleted_pronoun_becomes_the_label_that_puts_it_back(rows):
    (passage,) = passages(rows, range(len(rows)))
    labels = np.zeros(len(passage.words), dtype=np.int32)
    shorter, labels = Deletion(WORDS, 1, 0)(passage, labels, np.random.default_rng(0))
    restored = (
        (CONCRETE[label - len(LABELS)] if label else "") + WORDS[word]
        for word, label in zip(shorter.words, labels, strict=True)
    )
    assert "".join(restored) == "".join(WORDS[word] for word in passage.words)
    assert set(shorter.words[shorter.lengths.cumsum() - 1]) == {END_ID}


def test_deletion_takes_possessives_and_pauses_and_spares_labels():
    (passage,) = passages([[4, 6, 11, 2, 8, 2, 4, 10]], [0])
    labels = np.array([0, 0, 0, 0, 0, 1, 0, 2, 0])
    shorter, labels = Deletion(WORDS, 1, 1)(passage, labels, np.random.default_rng(0))
    assert [WORDS[word] for word in shorter.words] == ["书", "来", "|", "她", "饿", "</s>"]
    assert labels.tolist() == [len(LABELS) + CONCRETE.index("她的"), 0, 1, 0, 2, 0]


def test_an_unknown_word_backs_off_to_a_character():
    words = ["课本书", "来访", "未知"]
    assert Vocabulary(WORDS, backs_off=True).encode(words) == [11, 8, 0, END_ID]
    assert Vocabulary(WORDS).encode(words) == [0, 0, 0, END_ID]


def test_calibration_undoes_a_known_distortion():
    torch.manual_seed(0)
    true = torch.randn(20_000, 4) * 1.5 + torch.tensor([4, 0, 0, 0])
    target = torch.multinomial(true.softmax(1), 1)[:, 0]
    distorted = 2 * (true - torch.tensor([0, 1, 1, 1]))
    tuning = tune(distorted, np.arange(len(target)), target)
    assert tuning.calibration == pytest.approx((2, 1), abs=0.12)
    # With true probabilities, the best threshold is half of the best F-score.
    assert tuning.threshold == pytest.approx(tuning.f_score / 200, abs=0.06)
    assert tuning.translation_threshold > tuning.threshold


def test_a_slot_is_undecided_only_if_a_pronoun_is_likely_and_none_leads():
    rows = [[0.1, 0.3, 0.3, 0.3], [0.1, 0.6, 0.2, 0.1], [0.7, 0.1, 0.1, 0.1]]
    assert best_candidates(np.array(rows), np.arange(3)).is_undecided.tolist() == [
        True,
        False,
        False,
    ]


@pytest.mark.parametrize("header", [[], ["3 2"], ["\ufeff3 2\r", ""]])
def test_word_vectors_fill_the_rows_of_known_words(tmp_path, header):
    table = torch.arange(2.0 * len(WORDS)).view(-1, 2)
    before = table.clone()
    path = write(tmp_path / "vectors", [*header, "妈妈 1 -1", "未知 5 5", "书\t-1 1 "])
    load_word_vectors(path, WORDS, table)
    assert (table != before).any(1).nonzero().flatten().tolist() == [7, 11]
    assert (table[7] / before.std()).tolist() == pytest.approx([1, -1])


@pytest.mark.parametrize(
    ("row", "cause"),
    [("书 1", "2 numbers"), ("书 1 x", "line 1"), ("书 1 nan", "finite"), ("无 1 1", "no vector")],
)
def test_bad_word_vectors(tmp_path, row, cause):
    with pytest.raises(InputError, match=cause):
        load_word_vectors(write(tmp_path / "vectors", [row]), WORDS, torch.ones(len(WORDS), 2))
