"""Folders with a manifest: models and prepared data."""
