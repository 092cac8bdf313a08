"""The names in recovery's stored folders. docs/formats.md describes their contents."""

MODEL_KIND = "recovery"
DATA_KIND = "recovery-data"
DEFAULT_MODEL = "zh-recovery"

VOCABULARY = "vocabulary.json"
WEIGHTS = "weights.safetensors"
PROJECTED_CHINESE, PROJECTED_ENGLISH = "projected.zh", "projected.en"
