"""Scores: pure functions from gold and output to a result with a signature."""
