"""Users' text: reading, writing, and the pronouns recorded against it."""
