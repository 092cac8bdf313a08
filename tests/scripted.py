"""A recoverer and a translator that follow a script, so that no test depends on trained weights.

Each is a whole backend in a few lines. `--model scripted` and `--translator scripted` choose them,
in the tests' own process or in the command that this file runs.
"""

import re
import zlib
from dataclasses import dataclass

import numpy as np

from pronoun_mt.recovery import specs as recoverers
from pronoun_mt.recovery.protocol import Attended, Slots, Thresholds
from pronoun_mt.text.chunks import Context
from pronoun_mt.text.pronouns import CONCRETE
from pronoun_mt.text.script import simplify
from pronoun_mt.translation import specs as translators
from pronoun_mt.translation.protocol import Reply, TranslatorSpec

# A pronoun is missing, with this probability, before each of these that starts a clause.
DROPS = {"不知道": 0.9, "确定吗": 0.8, "是个好人": 0.7, "说得对": 0.6, "走吧": 0.3}
UNDECIDED = "饿了"
# It is for the last of these in sight, or else 我.
PEOPLE = {"妈妈": "她", "爸爸": "他", "医生": "他", "大家": "我们"}
ENGLISH = {"我们": "We ", "我": "I ", "你": "You ", "他": "He ", "她": "She ", "不知道": "wondered"}


@dataclass(frozen=True)
class Recoverer:
    version: str = "1"
    context = Context(before=3, after=1)
    labels = ("none", *CONCRETE)
    thresholds = Thresholds(recovery=0.2, translation=0.5, calibrated=True)

    def load(self, device):
        return self

    def fingerprint(self):
        return self.version

    def score(self, chunk):
        rows = list(self._slots(chunk))
        lines, offsets = (np.array([row[i] for row in rows], dtype=np.int64) for i in (0, 1))
        probabilities = np.zeros((len(rows), len(self.labels)), np.float32)
        for slot, (_, _, candidates, _) in enumerate(rows):
            for pronoun, probability in candidates.items():
                probabilities[slot, self.labels.index(pronoun)] = probability
        probabilities[:, 0] = 1 - probabilities.sum(1)
        return Slots(lines, offsets, np.arange(len(rows)), probabilities)

    def attention(self, chunk, slots):
        windows = [window for *_, window in self._slots(chunk)]
        return [
            [
                Attended(index, (0, len(text)), [(0, len(text), share)], share)
                for index, text in windows[slot].items()
                for share in [1 / len(windows[slot])]
            ]
            for slot in slots
        ]

    def _slots(self, chunk):
        for first, (before, lines, after, _) in chunk.documents():
            document = enumerate([*before, *lines, *after], first - len(before))
            texts = {index: simplify(line.text) for index, line in document}
            for own in range(first, first + len(lines)):
                window = {i: texts[i] for i in range(own - 3, own + 2) if i in texts}
                earlier = "\n".join(text for index, text in window.items() if index < own)
                named = re.findall("|".join(PEOPLE), earlier)
                pronoun = PEOPLE[named[-1]] if named else "我"
                # Any change to the window shows in the last digits.
                mark = zlib.crc32("\n".join(window.values()).encode()) % 90 / 10_000
                for drop in re.finditer(rf"(?<!\w)({'|'.join([*DROPS, UNDECIDED])})", texts[own]):
                    candidates = dict.fromkeys("他她它", 0.3)
                    if drop[0] != UNDECIDED:
                        candidates = {pronoun: DROPS[drop[0]] + mark, "你": 0.05}
                    yield own, drop.start(), candidates, window


class Everywhere(Recoverer):
    """It backs 我 before every character, and a little more at the start of a line."""

    def _slots(self, chunk):
        for number, line in enumerate(chunk.lines):
            for offset in range(len(line.text) + 1):
                yield number, offset, {"我": 0.05 if offset else 0.1}, {number: line.text}


class Translator(TranslatorSpec):
    """Word for word. It keeps the requests that it gets in this process."""

    context = Context(before=2, after=1)
    recovery_threshold = None

    def __init__(self):
        self.requests = []

    def load(self, device):
        return self

    def fingerprint(self):
        return ""

    def translate(self, requests):
        self.requests += requests
        return [[Reply(english(line.recovered)) for line in x.segments] for x in requests]


def english(chinese):
    words = re.compile("|".join([*ENGLISH, "[\u4e00-\u9fff]"]))
    return words.sub(lambda word: ENGLISH.get(word[0], "x"), chinese)


def register():
    recoverers.KINDS.insert(0, {"scripted": Recoverer(), "scripted-everywhere": Everywhere()}.get)
    translators.KINDS.insert(0, lambda option, _: Translator() if option == "scripted" else None)


if __name__ == "__main__":
    from pronoun_mt.cli.main import main

    register()
    main(prog_name="pronoun-mt")
