"""`fairseq-train`, in a process of its own."""

import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from pronoun_mt.bundles.folders import BUILT_IN, built_in_names, open_folder, read_manifest
from pronoun_mt.devices import choose_gpu, showing_only
from pronoun_mt.errors import InputError, PronounMTError, require_extra
from pronoun_mt.training.presets import RECOVERY, Preset

USER_DIR = Path(__file__).resolve().parents[2] / "fairseq_plugins"

# With a data buffer, fairseq leaves a thread running, which can abort the process as it exits.
# With a batch size multiple, fairseq-fixed drops the last batch, even in validation.
# With --fp16 it would join all weights into one vector, and Muon needs the matrices.
_SHARED_OPTIONS = """
    --optimizer pronoun_mt_muon --lr-scheduler polynomial_decay --clip-norm 1
    --save-interval-updates 250 --keep-interval-updates 3 --no-epoch-checkpoints
    --skip-invalid-size-inputs-valid-test --num-workers 0 --log-format simple --log-interval 50
    --data-buffer-size 0 --required-batch-size-multiple 1 --fp16-no-flatten-grads
"""
_NETWORK_SIZES = ("embedding_size", "hidden_size", "classifier_size")
# glibc otherwise returns each large tensor to the kernel, and faults it in again the next step.
_KEEP_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(1 << 31), "MALLOC_TRIM_THRESHOLD_": str(1 << 31)}


class Run(NamedTuple):
    checkpoints: Path | None
    size: str
    updates: int | None
    device: str
    overrides: Sequence[str]


def fairseq_train(
    preset: Preset, data: Path, run: Run, base: Mapping[str, str] | None = None
) -> Path:
    """Train, or resume, and return the best checkpoint. `base` identifies a model to fine-tune."""
    require_extra("fairseq", "train")
    import torch

    size, checkpoints = preset.gpu if run.size == "gpu" else preset.cpu, run.checkpoints
    assert checkpoints is not None
    updates = run.updates or size.updates
    gpu = choose_gpu(run.device, torch.cuda.device_count)
    resumed = _resuming_options(checkpoints / "checkpoint_last.pt", preset, data, base or {})
    command = [
        *(sys.executable, "-m", "fairseq_cli.train", str(data.resolve())),
        *("--user-dir", str(USER_DIR), "--task", preset.task, "--save-dir", str(checkpoints)),
        *("--max-update", str(updates), "--total-num-update", str(updates)),
        *("--warmup-updates", str(min(100, updates // 10))),
        *(["--cpu"] if gpu is None else []),
        *("--distributed-world-size", "1"),
        *_SHARED_OPTIONS.split(),
        *preset.options.split(),
        *size.options.split(),
        *resumed,
        *run.overrides,
    ]
    # In one process, fairseq ignores --device-id and takes the first GPU that it sees.
    environment = _KEEP_MEMORY | dict(os.environ) | ({} if gpu is None else showing_only(gpu))
    # fairseq logs to standard output, which we keep for results.
    status = subprocess.run(command, stdout=2, env=environment).returncode
    if status:
        raise PronounMTError(f"fairseq-train stopped with status {status}; its message is above")
    for name in ("checkpoint_best.pt", "checkpoint_last.pt"):
        if (checkpoints / name).exists():
            return checkpoints / name
    raise InputError(f"fairseq-train left no checkpoint in {checkpoints}")


def _resuming_options(last: Path, preset: Preset, data: Path, base: Mapping[str, str]) -> list[str]:
    """Refuses another vocabulary, with which fairseq might go on, and learn nonsense."""
    from pronoun_mt.bundles.checkpoints import load_checkpoint

    files = open_folder(data, preset.data_kind).manifest["files"]
    if last.exists():
        checkpoint = load_checkpoint(last)
        vocabularies = checkpoint.task_state.get("vocabulary_checksums", {})
        if base and _began_from_built_in(checkpoint.task_options, base):
            base = {name: vocabularies.get(name, "") for name in base}
        files = files | dict(base)
        if (
            checkpoint.task != preset.task
            or not base.items() <= vocabularies.items() <= files.items()
        ):
            raise InputError(
                f"{last} was trained on other data, or from another model; "
                "give this run a folder of its own with --checkpoints"
            )
        if preset.task == RECOVERY.task:
            # The run keeps the network that it began with, whatever the preset has now.
            state = checkpoint.task_state
            sizes = (
                f"--{name.replace('_', '-')}={state['network'][name]}"
                for name in _NETWORK_SIZES
                if name in state["network"]
            )
            return ["--arch", state.get("architecture", "ndpr"), *sizes]
    return []


def _began_from_built_in(task_options: Mapping[str, Any], base: Mapping[str, str]) -> bool:
    """Is `base` the built-in model that a run began with, though a release has trained it on?

    A built-in model keeps its vocabulary and its sizes, so the run's own weights still fit.
    """
    began = Path(task_options.get("finetune_from_bundle") or "")
    if began.parent.name != BUILT_IN.name or began.name not in built_in_names():
        return False
    return bool(base.items() <= read_manifest(BUILT_IN / began.name)["files"].items())
