"""The currency after a numeral. 块 also counts pieces, and 元 also begins other words."""

import re

import rjieba

_CURRENCIES = {
    **dict.fromkeys(["元人民币", "块人民币", "人民币", "块钱", "元钱", "元", "块"], "yuan"),
    **{"美元": "dollars", "美金": "dollars", "欧元": "euros", "英镑": "pounds", "日元": "yen"},
    **{"块美金": "dollars", "块美元": "dollars"},
    **{"韩元": "won", "港元": "Hong Kong dollars", "港币": "Hong Kong dollars"},
    **dict.fromkeys(["元新台币", "新台币", "台币"], "Taiwan dollars"),
    **{"澳元": "Australian dollars", "加元": "Canadian dollars", "卢布": "roubles"},
}
CURRENCY = f"(?P<currency>{'|'.join(sorted(_CURRENCIES, key=len, reverse=True))})"

_NOT_YUAN = re.compile(
    "元(?:[素旦宵化首论晶丹神]|婴(?![儿幼])|气(?![球筒垫])|宝(?![马贝宝])|石(?!油))"
)
_AFTER_MONEY = re.compile(
    "[^\u4e00-\u9fff]|$|[的了吧啊呢吗呀耶哦啦嘛么就都也还才给一左以买是在我你他她能够对多]"
)
_MONEY_NOUN = re.compile(
    r".{0,3}(?:(?<![黄白合])金(?![子牌砖条币表])|[费款薪资钞票酬钱税租券价账债]|收入|红包|预算|成本|利)"
)
_BEFORE_PIECES = re.compile("(?:[切分掰碎裂剪劈摔撕割锯砍断][成为做]|[吃拼])[了掉]?$")
_REACH = 8  # characters on either side


def currency_of(match: re.Match[str], is_small: bool = False) -> tuple[str, int]:
    """The English for a match's `CURRENCY`, if it is one, and where the quantity ends.

    A small amount of 块 is more often pieces, so it is money only where that is plain.
    """
    word, text, start = match["currency"], match.string, match.start("currency")
    if word == "块" and match.end() == match.end("currency"):
        before = text[max(match.start() - _REACH, 0) : match.start()]
        after = text[match.end() : match.end() + _REACH]
        counts_pieces = not _AFTER_MONEY.match(after) and (is_small or _names_a_thing(after))
        if counts_pieces or (is_small and _BEFORE_PIECES.search(before)):
            return "", start
    elif word == "元" and _NOT_YUAN.match(text, start):
        return "", start
    return _CURRENCIES.get(word, ""), match.end()


def _names_a_thing(text: str) -> bool:
    """As in 三百块灵石 or 两百块大石头, but not in 三千块工资."""
    tags = [tag for _, tag in rjieba.tag(text, True)]
    noun = tags[1] if tags[0] in ("a", "b") and len(tags) > 1 else tags[0]
    return noun.startswith("n") and not _MONEY_NOUN.match(text)
