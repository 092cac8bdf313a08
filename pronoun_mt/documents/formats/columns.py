"""What JSONL, CSV and TSV share: finding the columns, and the speech in a row."""

import itertools
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pronoun_mt.documents.blocks import Spoken
from pronoun_mt.text.segment import Segment

_USUAL_NAMES = {
    "text": "text content message msg utterance sentence zh chinese body strcontent line "
    "文本 内容 內容 消息 訊息 消息内容 正文 台词 台詞 原文 中文",
    "speaker": "speaker sender from author user username nickname name character role "
    "说话人 說話人 发言人 發言人 发送者 發送者 发送人 昵称 暱稱 姓名 名字 角色 用户",
    "document": "document doc docid documentid conversation conversationid dialogueid chatid "
    "会话 會話",
}


def translation_column(taken: Collection[str]) -> str:
    """The name of the column that `--bilingual` adds. It never replaces one of the user's."""
    names = itertools.chain(["translation"], map("translation_{}".format, itertools.count(2)))
    return next(name for name in names if name not in taken)


def _key(name: str) -> str:
    return re.sub(r"[\s_-]", "", name.lower())


@dataclass(frozen=True)
class Columns:
    """The names that the user gave. One that is None is looked for among the usual names."""

    text: str | None = None
    speaker: str | None = None
    document: str | None = None

    def find(self, role: str, names: Iterable[str]) -> str | None:
        present = {_key(name): name for name in reversed(list(names))}
        given = getattr(self, role)
        wanted = [_key(given)] if given else _USUAL_NAMES[role].split()
        return next((present[key] for key in wanted if key in present), None)

    def resolve(self, names: Sequence[str]) -> "Columns":
        """Raises ValueError with the cause."""
        found = {role: self.find(role, names) for role in _USUAL_NAMES}
        for role, name in found.items():
            if name is None and (getattr(self, role) or role == "text"):
                listed = ", ".join(names)[:200]
                raise ValueError(
                    f'no "{getattr(self, role) or role}" column among: {listed}. '
                    f"Name the right one with --{role}-column"
                )
        return Columns(**found)


class Cell(NamedTuple):
    """`source[start:end]` spells `text`, and `positions[i]` is where slot i lies in the source."""

    start: int
    end: int
    text: str
    positions: Sequence[int]

    def _lines(self) -> Iterator[re.Match[str]]:
        return (line for line in re.finditer(r"[^\r\n]+", self.text) if line[0].strip())

    def spoken(self, speaker: str | None) -> list[Spoken]:
        return [
            Spoken(Segment(line[0], speaker=speaker), self.positions[line.start() : line.end() + 1])
            for line in self._lines()
        ]

    def spans(self) -> list[tuple[int, int]]:
        """Where in `text` each of `spoken` lies."""
        return [line.span() for line in self._lines()]
