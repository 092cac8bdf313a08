"""Finding wrong pronouns, numbers and names in a translation that already exists."""
