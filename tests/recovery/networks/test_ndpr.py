import random

import numpy as np
import pytest
import torch

from pronoun_mt.recovery.decoding import best_candidates
from pronoun_mt.recovery.networks.ndpr import NDPR, NDPRSettings
from pronoun_mt.recovery.networks.passages import Passage, clauses_of, collate
from pronoun_mt.recovery.networks.vocabulary import BREAK_ID, END_ID


def literal_ndpr(network, utterances, speakers, index):
    """Equations 1–10 for one utterance, a slot and a context word at a time."""
    size = network.settings.hidden_size

    def encode(words):
        return network.encoder(network.embedding(torch.tensor(words)))[0]

    memories = []
    for other in range(max(index - 5, 0), min(index + 3, len(utterances))):
        if other != index:
            states = encode(utterances[other])
            final = torch.cat([states[-1, :size], states[0, size:]])
            known = speakers[index] and speakers[other]
            who = network.speaker.weight[1 + (speakers[index] != speakers[other])] if known else 0
            memories.append((final + who, [state + who for state in states]))

    for h in encode(utterances[index]):
        w = torch.zeros_like(h)
        if memories:
            rs = torch.stack([h @ cs / len(h) ** 0.5 for cs, _ in memories])  # 1
            as_ = rs.exp() / rs.exp().sum()  # 2
            s = sum(a * cs for a, (cs, _) in zip(as_, memories, strict=True))  # 3
            hs = network.update(torch.cat([h, s]))  # 4
            for a, (_, words) in zip(as_, memories, strict=True):
                rw = torch.stack([network.word_relevance @ (hs * cw) + 0.3 for cw in words])  # 5
                aw = rw.exp() / rw.exp().sum()  # 6
                tw = sum(weight * cw for weight, cw in zip(aw, words, strict=True))  # 7
                w = w + a * tw  # 8
        alpha = torch.tanh(network.hidden(torch.cat([h, w])))  # 9
        yield network.output(alpha).log_softmax(0)  # 10


@pytest.mark.parametrize("seed", range(4))
def test_the_batched_network_agrees_with_the_equations(seed):
    rng = random.Random(seed)
    torch.manual_seed(seed)
    network = NDPR(NDPRSettings(30, 6, 5, 4, 7)).eval()
    for parameter in network.parameters():
        torch.nn.init.normal_(parameter, std=0.7)

    passages, expected = [], []
    for count, first, last in [(1, 0, 1), (12, 0, 12), (10, 5, 8), (2, 1, 2)]:
        utterances = [rng.choices(range(30), k=rng.randint(1, 7)) for _ in range(count)]
        speakers = rng.choices(range(3), k=count)
        lengths = np.array([len(words) for words in utterances])
        passages.append(
            Passage(np.concatenate(utterances), lengths, np.array(speakers), first, last)
        )
        for index in range(first, last):
            expected += literal_ndpr(network, utterances, speakers, index)
    expected = torch.stack(expected)
    actual = network(collate(passages)).log_softmax(1)
    torch.testing.assert_close(actual, expected, atol=1e-4, rtol=1e-4)

    # Equation 11: the same loss gives the same gradients.
    target = torch.randint(6, (len(expected),))
    gradients = [
        torch.autograd.grad(
            torch.nn.functional.nll_loss(output, target), list(network.parameters())
        )
        for output in (actual, expected)
    ]
    torch.testing.assert_close(*gradients, atol=1e-4, rtol=1e-3)


def test_a_pronoun_keeps_one_slot_in_each_clause():
    words = torch.tensor([7, 8, BREAK_ID, 9, END_ID])
    probabilities = torch.tensor(
        [[0.6, 0.3, 0.1], [0.5, 0.4, 0.1], [0.6, 0.1, 0.3], [0.7, 0.2, 0.1], [0.8, 0.05, 0.15]]
    )
    labels, kept, _, _ = best_candidates(probabilities.numpy(), clauses_of(words))
    assert labels.tolist() == [1, 1, 2, 1, 2]
    assert kept.tolist() == pytest.approx([0, 0.4, 0.3, 0.2, 0.15])


def test_the_forward_pass_never_reads_a_value_back_from_its_device():
    """Tensors on the meta device have no values, so whatever would make a GPU wait fails there."""
    device = torch.device("meta")
    passage = Passage(np.arange(9), np.array([2, 4, 3]), np.array([1, 2, 1]), 1, 3)
    batch = collate([passage, passage]).to(device)
    logits = NDPR(NDPRSettings(30, 6, 5, 4, 7)).to(device)(batch)
    assert len(logits) == 14
