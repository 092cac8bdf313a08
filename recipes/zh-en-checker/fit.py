"""Train the network of checking/network.py to tell an English pronoun's person from its sources.

Usage: python fit.py EXAMPLES.npz OUT LICENCE
"""

import sys
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import save_file
from torch import Tensor, nn

from pronoun_mt.bundles.folders import create_folder
from pronoun_mt.checking.features import CUE_BUCKETS
from pronoun_mt.checking.network import CHECKER_KIND, WEIGHTS
from pronoun_mt.checking.persons import Person

HIDDEN, MIDDLE, CUE_FEATURES = 128, 48, 5
EPOCHS, BATCH, LEARNING_RATE = 4, 256, 6e-3
CUE_RATE, CUE_DECAY, CUE_DROPOUT = 6e-4, 1.0, 0.35
TRAINING_DATA = "MSCTD, TVsub, XDailyDialog, and samples of translated fiction and general text"


class Network(nn.Module):
    def __init__(self, own: int, shared: int) -> None:
        super().__init__()
        self.cues = nn.Embedding(CUE_BUCKETS, len(Person) + CUE_FEATURES)
        nn.init.normal_(self.cues.weight, std=0.01)
        self.own = nn.Linear(own, HIDDEN)
        self.shared = nn.Linear(shared + CUE_FEATURES, HIDDEN)
        self.middle = nn.Linear(HIDDEN, MIDDLE)
        self.score = nn.Linear(MIDDLE, 1)

    def forward(self, own: Tensor, shared: Tensor, cues: Tensor, persons: Tensor) -> Tensor:
        """Each source's log probability, [batch, sources]. Padding has the person -1."""
        kept = torch.rand(*cues.shape, 1) >= CUE_DROPOUT * self.training
        scale = 1 - CUE_DROPOUT * self.training
        summed = (self.cues(cues) * kept).sum(1) / scale  # [batch, persons + cue features]
        by_person, cue_features = summed[:, : len(Person)], summed[:, len(Person) :]
        common = self.shared(torch.cat([shared, cue_features], 1))  # [batch, hidden]
        hidden = self.middle((self.own(own) + common[:, None]).relu()).relu()
        scores = self.score(hidden)[..., 0] + by_person.gather(1, persons.clamp(min=0))
        return torch.log_softmax(scores.masked_fill(persons < 0, -1e4), 1)


def loss_of(network: Network, data: dict[str, Tensor], rows: Tensor) -> Tensor:
    """Which source is the true one isn't known, so all those of the right person count."""
    persons = data["persons"][rows].long()
    scores = network(
        data["own"][rows].float(), data["shared"][rows].float(), data["cues"][rows], persons
    )
    is_wrong = persons != data["labels"][rows, None]
    return -torch.logsumexp(scores.masked_fill(is_wrong, -1e4), 1).mean()


def main(examples: Path, output: Path, licence: str) -> None:
    torch.manual_seed(0)
    data = {name: torch.from_numpy(array) for name, array in np.load(examples).items()}
    rows = torch.arange(len(data["labels"]))
    is_held_out = rows // 200 % 40 == 0
    training = rows[~is_held_out]
    network = Network(data["own"].shape[-1], data["shared"].shape[-1])
    layers = [weights for name, weights in network.named_parameters() if name != "cues.weight"]
    groups: list[dict[str, Any]] = [
        {"params": layers},
        {"params": [network.cues.weight], "weight_decay": CUE_DECAY},
    ]
    optimiser = torch.optim.AdamW(groups, fused=True)
    steps = EPOCHS * len(training.split(BATCH))
    rates = [LEARNING_RATE, CUE_RATE]
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rates, steps, pct_start=0.1)
    for epoch in range(1, EPOCHS + 1):
        network.train()
        for batch in training[torch.randperm(len(training))].split(BATCH):
            optimiser.zero_grad()
            loss_of(network, data, batch).backward()
            optimiser.step()
            schedule.step()
        with torch.no_grad():
            loss = loss_of(network.eval(), data, rows[is_held_out])
        print(f"epoch {epoch}: held-out loss {loss:.4f}", file=sys.stderr)
    details = {"licence": licence, "training_data": TRAINING_DATA, "settings": {}}
    with create_folder(output, CHECKER_KIND, details) as folder:
        save_file({name: x.half() for name, x in network.state_dict().items()}, folder / WEIGHTS)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3])
