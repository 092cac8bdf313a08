"""pronoun-mt's `fairseq-train --user-dir`. Importing it registers all of our parts."""

import argparse

import torch

from fairseq_plugins import (  # noqa: F401
    antecedent_model,
    muon,
    prediction_task,
    recovery_criterion,
    recovery_models,
    recovery_task,
    translation_task,
)

# fairseq stores its arguments in every checkpoint, which torch's restricted loader would refuse.
torch.serialization.add_safe_globals([argparse.Namespace])
