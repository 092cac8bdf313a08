"""Correcting the French for "it" and "they" in ordinary text."""

from pronoun_mt.prediction.postediting.editor import CONFIDENCE, Posteditor
from pronoun_mt.prediction.postediting.edits import Edit, Postedited

__all__ = ["CONFIDENCE", "Edit", "Postedited", "Posteditor"]
