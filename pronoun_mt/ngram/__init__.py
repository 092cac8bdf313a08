"""Building and querying KenLM models."""
