"""How many numbers, names, terms and placeholders a translator keeps, and how many it loses unsaid.

Usage: python eval/translation_kept.py GENERAL [--translator NAME] [--seed N] [--show]
GENERAL is a path, less .zh and .en, from recipes/zh-en/general.py.

What each line should have comes from its reference or its generator, and not from the shields.
"""

import argparse
import random
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from tables import row, table

from pronoun_mt.cast.cast import Cast, Entry
from pronoun_mt.documents.reading import read_texts
from pronoun_mt.metrics.bootstrap import estimate
from pronoun_mt.running.engine import Engine, Models
from pronoun_mt.text.segment import Segment
from pronoun_mt.translation.protocol import Settings
from pronoun_mt.translation.shields.english_numbers import MONTHS
from pronoun_mt.translation.specs import parse_translator

LINES = 600
FIGURES = re.compile(r"(?<![0-9.])[0-9]+(?:\.[0-9]+)?")
DIGITS = "零一二三四五六七八九"
PEOPLE = {"林小雨": "Lin Xiaoyu", "白雪": "Snow", "高峰": "Gao Feng", "周总": "Mr. Zhou"}
TERMS = {"青云宗": "Azure Cloud Sect", "回魂丹": "Revival Pill", "星海集团": "Starsea Group"}
PLACEHOLDERS = ["{player}", "{0}", "%s", "%1$s", "\\N[2]", "[name]", "${user}", "{{item}}"]
CAST = Cast(
    (
        *(Entry(name, "他", english) for name, english in PEOPLE.items()),
        *(Entry(name, None, english) for name, english in TERMS.items()),
    )
)
# None of these is in the training text.
WITH_NUMBERS = """
    我有{n}本书。 仓库里还剩{n}箱货，够用一阵子。 这次一共来了{spelt}个学生
    他的工号是{n}，你记一下。
    这台电脑卖{yuan}，太贵了。 去年公司亏了{large}。 她{date}回国，{time}到机场。 合同{date}到期
    我们{time}在图书馆集合吧。 价格比上个月涨了{percent}。 我买了{spelt}斤苹果，花了{yuan}。
    如果{date}之前付款，就只要{yuan}，不然要多交{percent}。
""".split()
WITH_NAMES = """
    {person}在等你。 你见过{person}吗？ 我昨天把钥匙给了{person} {person}说他不想去{term}。
    听说{term}最近出事了，{person}很担心。 “{person}，快走！”她喊道。 这就是{term}的秘密。
    {code}，你终于来了。 把这封信交给{code}。 {code}加入了队伍 你确定要删除{code}吗？
    {person}从{code}手里拿到了{term}，然后头也不回地走了。
""".split()


class Case(NamedTuple):
    chinese: str
    wanted: list[str]


def from_references(prefix: str) -> Iterator[Case]:
    """The figures that a line and its reference both have."""
    sides = (read_texts(Path(f"{prefix}.{language}")) for language in ("zh", "en"))
    for chinese, english in zip(*sides, strict=True):
        # 25亿 is 2.5 billion, so such figures are rightly changed.
        unscaled = re.sub(r"[0-9.]+ ?多?[百千万亿]", " ", without_commas(chinese))
        shared = set(FIGURES.findall(unscaled)) & set(FIGURES.findall(without_commas(english)))
        if shared:
            yield Case(chinese, sorted(shared))


def without_commas(text: str) -> str:
    return re.sub(r"(?<=[0-9]),(?=[0-9]{3})", "", text)


def generated(templates: list[str], rng: random.Random) -> Iterator[Case]:
    def number(most: int, chinese: str = "{}", english: str = "{}") -> tuple[str, str]:
        value = rng.randint(2, most)
        return chinese.format(value), english.format(value)

    def spelt() -> tuple[str, str]:
        tens, units = rng.randint(2, 9), rng.randint(1, 9)
        return f"{DIGITS[tens]}十{DIGITS[units]}", f"{tens}{units}"

    def date() -> tuple[str, str]:
        month = rng.randint(1, 12)
        return number(28, f"{month}月{{}}日", f"{MONTHS[month - 1]} {{}}")

    def time() -> tuple[str, str]:
        minute = rng.randint(10, 59)
        return number(6, f"下午{{}}点{minute}分", f"{{}}:{minute}")

    fillers: dict[str, Callable[[], tuple[str, str]]] = {
        "n": lambda: number(10 ** rng.randint(1, 5)),
        "yuan": lambda: number(9999, "{}元", "{} yuan"),
        "large": lambda: number(99, "{}万元", "{}0000 yuan"),
        "percent": lambda: number(99, "{}%", "{}%"),
        "person": lambda: rng.choice(list(PEOPLE.items())),
        "term": lambda: rng.choice(list(TERMS.items())),
        "code": lambda: (code := rng.choice(PLACEHOLDERS), code),
        **{"spelt": spelt, "date": date, "time": time},
    }
    for _ in range(LINES):
        template = rng.choice(templates)
        parts = {name: fillers[name]() for name in re.findall(r"\{(\w+)\}", template)}
        chinese = template.format(**{name: part[0] for name, part in parts.items()})
        yield Case(chinese, [part[1] for part in parts.values()])


def has(english: str, wanted: str) -> bool:
    pattern = rf"(?<![0-9])(?<![0-9]\.){re.escape(wanted)}(?!\.?[0-9])"
    return re.search(pattern, without_commas(english), re.IGNORECASE) is not None


def measured(name: str, cases: list[Case], engine: Engine, show: bool) -> str:
    """What was only put back at its clause's end, with a warning, doesn't count as kept."""
    counts = []
    for case, result in zip(cases, engine.stream(Segment(x.chinese) for x in cases), strict=True):
        moved = " ".join(x for x in result.warnings if "left out" in x)
        lost = [x for x in case.wanted if not has(result.english, x) or has(moved, x)]
        counts.append((len(case.wanted), len(lost), 0 if result.warnings else len(lost)))
        if lost and show:
            print(lost, case.chinese, result.english, *result.warnings, sep="\n  ")
    total, missing, unsaid = map(sum, zip(*counts, strict=True))
    kept = estimate(counts, lambda sums: 100 * (1 - sums[1] / sums[0]))
    return row(name, total, kept, missing - unsaid, unsaid)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("general")
    parser.add_argument("--translator")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--show", action="store_true", help="print each line that lost something")
    arguments = parser.parse_args()
    engine = Engine(
        Models(translator=parse_translator(arguments.translator, Settings()), cast=CAST)
    )
    rng = random.Random(arguments.seed)
    sets = {
        f"Numbers in `{Path(arguments.general).name}`": from_references(arguments.general),
        "Numbers, dates, times and money in generated lines": generated(WITH_NUMBERS, rng),
        "Cast names, terms and placeholders in generated lines": generated(WITH_NAMES, rng),
    }
    print(*table("What", "Count", "Kept, %", "Lost, with a warning", "Lost unsaid"), sep="\n")
    for name, cases in sets.items():
        print(measured(name, list(cases), engine, arguments.show), flush=True)


if __name__ == "__main__":
    main()
