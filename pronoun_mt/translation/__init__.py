"""Chinese → English translation."""
