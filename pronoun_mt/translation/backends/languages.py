"""The tokens that tell a multilingual model to go from Chinese to English."""

from collections.abc import Container
from typing import NamedTuple


class Language(NamedTuple):
    source: str = ""  # goes with the Chinese
    target: str = ""  # starts the English
    follows_source: bool = False  # as the first mBART has it, after the end of the sentence


_KNOWN = (
    Language("zho_Hans", "eng_Latn"),  # NLLB
    Language("__zho_Hans__", "__eng_Latn__"),
    Language("zh_CN", "en_XX"),  # mBART, from transformers and then from fairseq
    Language("[zh_CN]", "[en_XX]"),
    Language("__zh_CN__", "__en_XX__"),
    Language("__zh__", "__en__"),  # M2M-100
    Language("<2en>"),  # MADLAD, and Marian's models with several targets, name only the target
    Language(">>eng<<"),
    Language(">>en<<"),
)


def language_of(tokens: Container[str]) -> Language:
    """Empty for a vocabulary that has none."""
    for language in _KNOWN:
        if all(token in tokens for token in filter(None, language[:2])):
            source = language.source
            # Arabic is in both mBARTs, and Afrikaans only in mBART-50.
            arabic, afrikaans = (source.replace("zh_CN", code) for code in ("ar_AR", "af_ZA"))
            return language._replace(follows_source=arabic in tokens and afrikaans not in tokens)
    return Language()
