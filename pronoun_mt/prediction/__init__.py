"""English → French: choosing the French pronoun for "it" and "they"."""
