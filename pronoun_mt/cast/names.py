"""Finding Chinese people's names without a cast, and spelling them in pinyin.

jieba's tag for names is given to many ordinary words, and misses most names that it doesn't know.
So a name here is a surname, followed by characters that given names use, or by a title.
"""

import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

import rjieba

from pronoun_mt.cast.cast import HE, SHE
from pronoun_mt.text.script import simplify
from pronoun_mt.text.segment import has_chinese

# These seldom start an ordinary word.
_PLAIN_SURNAMES = (
    "李王刘陈杨赵吴孙郭郑梁宋唐韩冯邓曹彭肖袁潘蒋蔡杜魏吕丁沈姚卢姜崔谭廖贾韦邹孟秦邱侯薛尹闫阎邵龚郝"
    "徐朱胡董汪萧傅聂岳裴邢倪翟殷詹虞柯霍穆乔卓楚"
)
# These often do, so they count only where jieba leaves them standing alone.
_OTHER_SURNAMES = (
    "张黄周林何高罗马谢许曾田余苏叶程任钟陆范金石夏方白熊江段雷龙史陶黎贺顾毛万钱严武戴莫孔汤温康"
    "施洪庄齐鲁葛伍骆柳梅凌纪路祝童欧盛宁舒阮季蓝慕简安"
)
_DOUBLE_SURNAMES = "欧阳|司马|上官|诸葛|慕容|司徒|皇甫|公孙|令狐|南宫|夏侯|独孤|宇文|尉迟|轩辕"
_GIVEN = (
    "伟芳娜敏静丽强磊军洋勇艳杰娟涛明超秀兰霞平刚桂英华建文辉玲红玉梅萍鹏飞燕斌宇浩凯健俊帆帅旭宁龙林"
    "欣怡婷雪琳晶妍茜秋珊莎锦黛青倩婉娴瑾颖露瑶婵雁蓓仪荷丹蓉眉君琴蕊薇菁梦岚苑婕馨瑗琰韵融艺咏卿聪澜"
    "纯毓悦昭冰爽琬茗羽希晓小雨子涵轩梓萱浩然思佳嘉诗雅慧美芬珍莉淑惠珠翠芝娥彩春菊凤洁云莲月莺媛瑞凡"
    "琼勤贞璐娅琦枫芸菲寒伊亚宜姬舒荔枝毅峰保东力永世广志义兴良海山仁波贵福生元全国胜学祥武新利清彬富"
    "顺信昌康星光天达安岩茂坚彪博诚敬震振壮群豪心邦承乐绍松善厚庆民友裕河哲江亮政谦亨奇之翰朗伯宏鸣朋"
    "梁栋维启克伦翔泽晨辰士家致树炎德泰盛雄琛钧冠策腾楠榕风航弘晴惜若依柔沐墨逸尘萧潇靖锋阳昊睿皓铭鑫"
    "诺语彤萌悠妮蕾蔚煜霖宸熙昕曦灵芷兮烟霜宝玄远恒坤川北南立正少金银晖晗瑜璇筱紫碧香花叶杏桃柳虎言深"
)
_TITLES = {
    "先生": (HE, "Mr."),
    "女士": (SHE, "Ms."),
    "小姐": (SHE, "Miss"),
    "太太": (SHE, "Mrs."),
    "夫人": (SHE, "Mrs."),
    "医生": (None, "Dr."),
    "博士": (None, "Dr."),
    "教授": (None, "Professor"),
    "老师": (None, "Teacher"),
    "经理": (None, "Manager"),
    "警官": (None, "Officer"),
    "阿姨": (SHE, "Aunt"),
    "叔叔": (HE, "Uncle"),
}
_SURNAME = f"{_DOUBLE_SURNAMES}|[{_PLAIN_SURNAMES}{_OTHER_SURNAMES}]"
_FAMILIAR = f"[小老][{_PLAIN_SURNAMES}张周林何罗许曾苏程陆范贺顾]|阿[{_GIVEN}]"
_CANDIDATE = re.compile(
    rf"(?=(?P<surname>{_SURNAME})(?:(?P<title>{'|'.join(_TITLES)})|(?P<given>[{_GIVEN}]{{1,2}}))"
    rf"|(?P<familiar>{_FAMILIAR}))"
)
# Ordinary words that jieba tags as names.
_NOT_NAMES = frozenset(
    "王子 王冠 孙子 李子 杨柳 杨梅 杨桃 杨树 胡子 胡琴 朱红 丁香 丁香花 唐山 岳阳 沈阳 "
    "卓然 萧然 殷勤 刘海 童子军 金元宝 白花花 白富美 黄梅天 蓝月亮 苏丹红 黄桃".split()
)
# Characters that are used for their sound, in foreign names.
_SOUNDS = frozenset(
    "阿埃艾爱安昂奥巴拜邦保鲍贝本比彼宾波伯博布查达戴丹道德登迪蒂丁东顿多朵恩尔法菲芬弗夫福佛盖甘戈格哥古"
    "哈汉翰赫亨华霍基吉加贾杰金卡凯坎康柯科克肯库拉莱兰朗劳勒雷蕾里利丽莉琳林隆卢鲁露路伦罗洛玛马迈麦曼梅"
    "蒙米摩莫默姆穆纳娜奈南内尼妮纽诺欧帕潘佩彭蓬皮普奇琪齐乔切琼丘秋瑞萨塞桑瑟森莎沙史斯丝苏索塔泰坦汤唐"
    "特提图托瓦威韦维薇温沃乌伍西希茜夏肖谢辛休逊雅亚耶伊依因尤约泽扎詹珍朱兹佐黛杜崔施胡卓强钱"
)
_FEMININE = re.compile("[芳娜丽娟霞玲梅萍燕婷雪妍茜莎倩婉娴瑶蓉薇婕媛莉淑芬娥莲姬妮蕾芷惠慧妹晴]$")
_MASCULINE = re.compile("[伟强磊军勇刚涛鹏斌彪虎峰锋雄坤柱]$")
# A surname and one of these is a family, a state or an army, or else the start of a longer name.
_UNFINISHED = "小少之子家国"
_AFTER_A_NAME = "的了是在和与也就都又还说道问把被给不没要会能有来去啊呀呢吗吧"
_SURNAME_READINGS = {"曾": "zeng", "尉迟": "yuchi", "翟": "zhai", "纪": "ji", "任": "ren"}


class Name(NamedTuple):
    start: int
    end: int
    gender: str | None  # where a title gives it


def find_names(text: str) -> Iterator[Name]:
    """People's names in `text`, in either script. It would rather miss one than invent one."""
    text = simplify(text)
    matches = list(_CANDIDATE.finditer(text))
    if not matches:
        return
    tags: dict[int, tuple[int, str]] = {}  # from where each word starts, to its end and its tag
    position = 0
    for word, tag in rjieba.tag(text, False):
        tags[position] = position + len(word), tag
        position += len(word)
    position = 0
    for match in matches:
        end = _end(match, tags) if match.start() >= position and match.start() in tags else None
        if end and not is_foreign(text[match.start() : end]):
            yield Name(match.start(), end, _TITLES[match["title"]][0] if match["title"] else None)
            position = end


def _end(match: re.Match[str], tags: dict[int, tuple[int, str]]) -> int | None:
    """Where the name ends, if the match is one."""
    text, start = match.string, match.start()
    word_end, tag = tags[start]
    if match["title"]:
        return match.end("title")
    if match["familiar"]:
        end = match.end("familiar")
        is_whole = end in tags or end == len(text)
        is_ordinary = word_end == end and match["familiar"][0] == "阿" and tag != "nr"
        runs_on = match["familiar"][0] == "阿" and text[end : end + 1] in tuple(
            _GIVEN + "斯尔拉里特"
        )
        is_name = is_whole and not (is_ordinary or runs_on) and text[start:end] not in _NOT_NAMES
        return end if is_name else None

    given_start, end = match.span("given")
    # In 李娜明天 and 陈静花了, the second character belongs to the next word.
    is_verb = text[end - 1] in "花飞生立学" and text[end : end + 1] in ("了", "着", "过")
    if end - given_start == 2 and (is_verb or (end not in tags and end < len(text))):
        end -= 1
    if end - given_start == 1 and match["given"][0] in _UNFINISHED:
        is_lone = end in tags and tags[end][0] == end + 1 and has_chinese(text[end])
        goes_on = is_lone and text[given_start] == "小" and text[end] not in _AFTER_A_NAME
        return end + 1 if goes_on else None
    if text[start:end] in _NOT_NAMES or text[start:word_end] in _NOT_NAMES or word_end > end:
        return None
    is_plain = match["surname"] in _PLAIN_SURNAMES or len(match["surname"]) > 1
    if word_end > given_start:  # jieba knows the start as one word
        is_long = word_end == end and end - start > 2
        return end if tag in ("nr", "nrfg") and (is_plain or is_long) else None
    next_end, next_tag = tags[given_start]
    if next_end > end:  # the given name starts a longer word: 叶|凡是, but also 王|天下
        is_chance = next_tag in ("d", "a") or text[end:next_end] in ("说", "道", "问")
        return end if is_chance and not _is_modifier(text, start, next_end) else None
    is_ordinary = next_end - given_start == 2 and next_tag[:2] not in ("nr", "nz") and not is_plain
    return None if is_ordinary and next_tag != "t" else end


def _is_modifier(text: str, start: int, end: int) -> bool:
    """As in 这张美丽的脸."""
    return text[end : end + 1] in ("的", "地") or text[start - 1 : start] in tuple("这那每哪")


def is_foreign(name: str) -> bool:
    """Is it spelt for its sound, as 罗伊 is Roy?"""
    return _SOUNDS.issuperset(name.replace("·", ""))


def usual_gender(name: str) -> str | None:
    """For a name whose last character is nearly always a woman's, or a man's."""
    return SHE if _FEMININE.search(name) else HE if _MASCULINE.search(name) else None


def pinyin_of(name: str) -> str:
    """林小雨 is Lin Xiaoyu, 小王 is Xiao Wang, and 黄先生 is Mr. Huang."""
    from pypinyin import lazy_pinyin

    name = simplify(name)
    title = next((title for title in _TITLES if name.endswith(title) and name != title), "")
    name = name.removesuffix(title)
    # A name of three characters has a surname, even if it is a rare one.
    first = re.match(rf"{_DOUBLE_SURNAMES}|(?:{_SURNAME}|[小老阿])(?=.{{0,2}}$)|.(?=..$)", name)
    first = None if is_foreign(name) else first
    parts = [first[0], name[first.end() :]] if first else re.split("[·•・]", name)
    words = [_TITLES[title][1]] if title else []
    for part in filter(None, parts):
        syllables = [_SURNAME_READINGS[part]] if part in _SURNAME_READINGS else lazy_pinyin(part)
        # An apostrophe keeps Xi'an from being read as Xian.
        later = ("'" + x if x[0] in "aeo" else x for x in syllables[1:])
        word = (
            "".join(itertools.chain(syllables[:1], later)).replace("lv", "lü").replace("nv", "nü")
        )
        words.append("Ah" if part == "阿" else word[0].upper() + word[1:])
    return " ".join(words)
