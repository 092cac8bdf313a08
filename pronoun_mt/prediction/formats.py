"""The names in prediction's stored folders. docs/formats.md describes their contents."""

MODEL_KIND = "prediction"
DATA_KIND = "prediction-data"

INFLECTED, LEMMATISED = "inflected", "lemmatised"
LEXICON = "lexicon.json"
WEIGHTS = "weights.safetensors"
ENCODER_WEIGHTS = "encoder.safetensors"


def arpa_name(style: str) -> str:
    return f"{style}.arpa.xz"
