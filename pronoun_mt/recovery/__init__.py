"""Recovering dropped pronouns in Chinese."""
