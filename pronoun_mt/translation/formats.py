"""The names in translation's stored folders. docs/formats.md describes their contents."""

MODEL_KIND = "translation"
DATA_KIND = "translation-data"
TASK = "pronoun_aware_translation"
DEFAULT_MODEL = "zh-en"

SOURCE_MODEL, TARGET_MODEL = "source.spm", "target.spm"
# In a manifest: the source marks the pronouns that a recoverer was unsure of.
READS_DOUBT = "reads_doubt"
# In a manifest: numbers, dates, times and money are placeholders, each with a sign of its kind.
READS_SHIELDS = "reads_shields"
# In a bundle's settings: the probability that a pronoun needs, if not the recoverer's default.
RECOVERY_THRESHOLD = "recovery_threshold"
# In a bundle's settings: the most characters to give it at once.
PIECE_LENGTH = "piece_length"
