"""Telling the Chinese in a file from the English and the Japanese beside it."""

import re
from typing import Literal

from pronoun_mt.text.links import LINK
from pronoun_mt.text.segment import has_chinese

Language = Literal["chinese", "english"]

_KANA = re.compile("[ぁ-ゖァ-ヺｦ-ｯｱ-ﾝ]")
_HAN = re.compile(r"[\u3400-\u9fff]")
_WORD = re.compile(r"[A-Za-z][A-Za-z'’]*")
_PINYIN_TONE = re.compile("[āǎēěīǐōǒūǔǖǘǚǜ]")


def count_chinese(text: str) -> int:
    return 0 if text.isascii() else len(_HAN.findall(text))


def has_kana(text: str) -> bool:
    return _KANA.search(text) is not None


def is_japanese(text: str) -> bool:
    """Chinese may quote a Japanese word, or write の for 的, and is still Chinese."""
    kana = _KANA.findall(text)
    if set(kana) <= {"の"}:
        return False
    han = "".join(_HAN.findall(text))
    # Japan's own character set lacks the commonest Chinese words, such as 你, 们 and 嗎.
    are_kanji = han.encode("cp932", "ignore").decode("cp932") == han
    return len(kana) > 2 * len(han) or (are_kanji and 6 * len(kana) >= len(han))


def english_words(text: str) -> list[str]:
    """None, if the text is Chinese, Japanese or pinyin. A link is no word."""
    if has_chinese(text) or has_kana(text) or _PINYIN_TONE.search(text):
        return []
    return _WORD.findall(re.sub(LINK, "", text))


def is_mostly_chinese(text: str) -> bool:
    """English that has kept a name or a sticker in Chinese is not."""
    return count_chinese(text) > 0 and count_chinese(text) >= len(_WORD.findall(text))


def english_side(text: str) -> tuple[int, int]:
    """Where the English is, in a line that `--bilingual` may have written with a tab."""
    first, tab, second = text.partition("\t")
    if not tab or count_chinese(first) == count_chinese(second):
        return 0, len(text)
    is_second = count_chinese(first) > count_chinese(second)
    return (len(first) + 1, len(text)) if is_second else (0, len(first))
