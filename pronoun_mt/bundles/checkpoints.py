"""Reading a checkpoint of `fairseq-train`, with no fairseq and no unrestricted unpickling."""

import argparse
import pickle
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import save

from pronoun_mt.errors import InputError

# fairseq stores its arguments in every checkpoint. Allowed for good, since leaving a
# `safe_globals` block would also take back what the user-dir allows.
torch.serialization.add_safe_globals([argparse.Namespace])


@dataclass(frozen=True)
class Checkpoint:
    path: Path
    task: str
    task_options: Mapping[str, Any]
    model_options: Mapping[str, Any]
    weights: Mapping[str, torch.Tensor]
    task_state: Mapping[str, Any]
    updates: int

    def network_weights(self) -> bytes:
        """A plugin model's `network`, as safetensors. Half precision halves the file."""
        return save(
            {
                name.removeprefix("network."): w.half() if w.is_floating_point() else w
                for name, w in self.weights.items()
            }
        )


def load_checkpoint(path: Path) -> Checkpoint:
    with path.open("rb") as stream:
        try:
            state = torch.load(stream, map_location="cpu", weights_only=True)
            # Before 2021 fairseq kept all its options together, as "args".
            config = state.get("cfg") or {"task": state["args"], "model": state["args"]}
            task, model = (
                vars(options) if isinstance(options, argparse.Namespace) else options
                for options in (config["task"], config["model"])
            )
            return Checkpoint(
                path,
                task.get("_name") or task["task"],
                task,
                model,
                state["model"],
                state.get("task_state", {}),
                state["optimizer_history"][-1]["num_updates"],
            )
        except (pickle.UnpicklingError, EOFError, OSError, RuntimeError, ValueError) as error:
            raise InputError(
                f"{path} is damaged, or holds more than weights and settings; it was not loaded"
            ) from error
        except (AttributeError, LookupError, TypeError) as error:
            raise InputError(f"{path} is not a checkpoint of fairseq-train") from error


def average_checkpoints(paths: Sequence[Path]) -> Checkpoint:
    """The mean weights of checkpoints from one run, with all else from the latest."""
    checkpoints = sorted(map(load_checkpoint, paths), key=lambda checkpoint: checkpoint.updates)
    latest = checkpoints[-1]

    def outline(checkpoint: Checkpoint) -> tuple[object, ...]:
        shapes = {name: weight.shape for name, weight in checkpoint.weights.items()}
        return checkpoint.task, shapes, checkpoint.task_state.get("vocabulary_checksums")

    for checkpoint in checkpoints:
        if outline(checkpoint) != outline(latest):
            raise InputError(f"{checkpoint.path} and {latest.path} are of different models")
    means = {
        name: torch.stack([other.weights[name].float() for other in checkpoints]).mean(0)
        for name, weight in latest.weights.items()
        if weight.is_floating_point()
    }
    return replace(latest, weights={**latest.weights, **means})
