"""Lines of Chinese and English, and the pronouns recorded against them. No input or output."""
