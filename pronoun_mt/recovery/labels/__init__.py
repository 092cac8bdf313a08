"""Training labels for recovery: projected from English, or made by deleting written pronouns."""
