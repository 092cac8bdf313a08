"""What JSON, CSV and TSV share: finding the columns, and the speech in a row."""

import itertools
import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from pronoun_mt.documents.languages import Language
from pronoun_mt.documents.spoken import Spoken

_USUAL_NAMES = {
    "text": "text content message msg utterance sentence zh chinese body strcontent line "
    "文本 内容 內容 消息 訊息 消息内容 正文 台词 台詞 原文 中文 "
    "訊息內容 消息內容 聊天内容 聊天內容 对话内容 對話內容 文本内容 句子",
    "speaker": "speaker sender from author user username nickname name character role "
    "说话人 說話人 发言人 發言人 发送者 發送者 发送人 昵称 暱稱 姓名 名字 角色 用户 "
    "發送人 发送方 發送方 傳送者 说话者 說話者 发言者 發言者 用户名 用戶 用戶名",
    "document": "document doc docid documentid conversation conversationid dialogueid chatid "
    "会话 會話 sessionid dialogid",
}
# 会话ID, 对话编号 and the like.
_USUAL_NAMES["document"] += "".join(
    f" {thing}{number}"
    for thing in "会话 會話 对话 對話 文档 文檔 聊天".split()
    for number in "id 编号 編號 号 號".split()
)


def translation_column(taken: Collection[str]) -> str:
    """The name of the column that `--bilingual` adds. It never replaces one of the user's."""
    keys = set(map(_key, taken))
    names = itertools.chain(["translation"], map("translation_{}".format, itertools.count(2)))
    return next(name for name in names if _key(name) not in keys)


def _key(name: str) -> str:
    return re.sub(r"[\s_-]", "", unicodedata.normalize("NFKC", name).lower())


@dataclass(frozen=True)
class Columns:
    """The names that the user gave. One that is None is looked for among the usual names."""

    text: str | None = None
    speaker: str | None = None
    document: str | None = None
    preferred: tuple[str, ...] = ()  # for the text of a language other than Chinese
    text_option: str = "--text-column"

    def find(self, role: str, names: Iterable[str]) -> str | None:
        names, given = list(names), getattr(self, role)
        if given in names:
            return str(given)
        present = {_key(name): name for name in reversed(names)}
        usual = [*self.preferred * (role == "text"), *_USUAL_NAMES[role].split()]
        wanted = [_key(given)] if given else usual
        return next((present[key] for key in wanted if key in present), None)

    def resolve(self, names: Sequence[str], language: Language = "chinese") -> "Columns":
        """Raises ValueError with the cause. A bilingual table's English has its own column."""
        wanted = self
        if language == "english" and not self.preferred:
            added = [name for name in names if re.fullmatch(r"translation(_\d+)?", name)]
            wanted = replace(self, text=added[-1]) if added else self
        found = {role: wanted.find(role, names) for role in _USUAL_NAMES}
        for role, name in found.items():
            if name is None and (getattr(self, role) or role == "text"):
                listed = ", ".join(names)[:200]
                option = self.text_option if role == "text" else f"--{role}-column"
                raise ValueError(
                    f'no "{getattr(self, role) or role}" column among: {listed}. '
                    f"Name the right one with {option}"
                )
        return Columns(found["text"], found["speaker"], found["document"])


class Cell(NamedTuple):
    """`source[start:end]` spells `text`, and `positions[i]` is where slot i lies in the source."""

    start: int
    end: int
    text: str
    positions: Sequence[int]

    def spoken(self, speaker: str | None) -> list[Spoken]:
        """Each of its lines."""
        return [
            Spoken.at(line[0], self.positions[line.start() : line.end() + 1], speaker)
            for line in re.finditer(r"[^\r\n]+", self.text)
            if line[0].strip()
        ]
