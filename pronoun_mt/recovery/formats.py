"""The names in recovery's stored folders. docs/formats.md describes their contents."""

MODEL_KIND = "recovery"
DATA_KIND = "recovery-data"
DEFAULT_MODEL = "zh-recovery"
BASE_VARIABLE = "PRONOUN_MT_BASE_MODEL"  # a folder that holds a model's pretrained encoder

VOCABULARY = "vocabulary.json"
WEIGHTS = "weights.safetensors"
PROJECTED_CHINESE, PROJECTED_ENGLISH = "projected.zh", "projected.en"
