"""Training a `WordClassifier`'s adapters and head."""

import hashlib
import logging
import random
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from safetensors.torch import load_file, save
from torch import Tensor
from torch.nn import functional

from pronoun_mt.documents.writing import open_binary_output
from pronoun_mt.pretrained.classifier import WordClassifier
from pronoun_mt.pretrained.passages import Passage, Tokenised, tokenise

logger = logging.getLogger(__name__)

_BATCH_SIZE, _SORTED_TOGETHER = 16, 512
_WARM_UP = 0.05  # of the run
_SAVE_EVERY = 100  # updates


class Example(NamedTuple):
    passage: Passage
    classes: Sequence[int]  # one for each question


Batch = list[tuple[Tokenised, Sequence[int]]]


def fit(
    network: WordClassifier,
    examples: Sequence[Example],
    learning_rate: float,
    checkpoints: Path | None = None,
) -> None:
    """One pass, roughly in order. Given a folder, the same call again resumes."""
    batches = _batches(examples, network)
    optimiser = torch.optim.AdamW(network.parameters(), betas=(0.9, 0.98), fused=True)
    run = hashlib.sha256(repr((network.settings, learning_rate, batches)).encode()).hexdigest()
    checkpoint = checkpoints and checkpoints / f"{run[:16]}.safetensors"
    done = _resume(checkpoint, network) if checkpoint and checkpoint.exists() else 0
    losses = []
    network.train()
    for update, batch in enumerate(batches[done:], done + 1):
        # The optimiser's averages aren't saved, so a resumed run warms up again.
        rising = (update - done) / (_WARM_UP * len(batches))
        falling = 1 - (update - 1) / len(batches)
        optimiser.param_groups[0]["lr"] = learning_rate * min(rising, falling)
        losses.append(_step(network, optimiser, batch))
        if update % _SAVE_EVERY == 0 or update == len(batches):
            loss, losses = torch.stack(losses).mean().item(), []
            logger.info("update %d of %d: loss %.3f", update, len(batches), loss)
            if checkpoint:
                checkpoint.parent.mkdir(parents=True, exist_ok=True)
                with open_binary_output(checkpoint) as stream:
                    stream.write(save({**network.state_dict(), "updates": torch.tensor(update)}))


def _step(network: WordClassifier, optimiser: torch.optim.Optimizer, batch: Batch) -> Tensor:
    classes = torch.tensor([label for _, own in batch for label in own], device=network.device)
    with network.precision():
        loss = functional.cross_entropy(network([tokens for tokens, _ in batch]), classes)
    optimiser.zero_grad()
    loss.backward()
    torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
    optimiser.step()
    return loss.detach()


def _batches(examples: Sequence[Example], network: WordClassifier) -> list[Batch]:
    """Passages of about one length go together, so that little is padding."""
    rng, batches = random.Random(0), list[Batch]()
    for start in range(0, len(examples), _SORTED_TOGETHER):
        part = examples[start : start + _SORTED_TOGETHER]
        rows = [(tokenise(passage, network.tokeniser), classes) for passage, classes in part]
        rows.sort(key=lambda row: len(row[0].ids))
        own = [rows[index : index + _BATCH_SIZE] for index in range(0, len(rows), _BATCH_SIZE)]
        batches += rng.sample(own, len(own))
    return batches


def _resume(checkpoint: Path, network: WordClassifier) -> int:
    weights = load_file(checkpoint)
    updates = int(weights.pop("updates"))
    network.load_state_dict(weights)
    logger.info("resuming after update %d", updates)
    return updates
