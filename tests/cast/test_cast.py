import sys

import pytest
from helpers import SCRIPTED, output_of, write

from pronoun_mt import Segment
from pronoun_mt.cast.reading import read_cast
from pronoun_mt.cast.referents import referents
from pronoun_mt.text.chunks import Chunk
from pronoun_mt.translation.gender import with_gender


def test_a_woman_of_the_cast_stays_a_woman(tmp_path):
    filler = ["天气不错", "是啊"] * 5
    path = write(
        tmp_path / "a",
        ["李娜昨天来过", *filler, "他的车呢", "", "李娜昨天来过", *filler, "是个好人"],
    )
    cast = write(tmp_path / "cast.csv", ["name,gender,english", "李娜,F,Li Na", "子涵,F,Zihan"])
    # A translator that always guesses "he".
    guesser = write(
        tmp_path / "guess.py",
        ["import sys", "for x in sys.stdin.buffer: print('He lost his key.', b'Li Na' in x)"],
    )
    options = ["--translator", f"{sys.executable} {guesser}", *SCRIPTED, "--cast", cast]
    english = output_of(tmp_path, "translate", path, *options).splitlines()
    assert english[0].endswith("True")
    assert english[11].startswith("He lost his") and english[-1].startswith("She lost her")

    # The name suits either gender, and the recoverer takes her for a man.
    story = write(tmp_path / "b", ["他走了", "子涵是医生", "是个好人"])
    assert output_of(tmp_path, "recover", story, *SCRIPTED).endswith("他是个好人\n")
    assert output_of(tmp_path, "recover", story, *SCRIPTED, "--cast", cast).endswith("她是个好人\n")


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["李娜来了", "很累"], "她"),
        (["李娜来了", "张伟也来了", "很累"], "他"),
        (["李娜来了", "爸爸也来了", "很累"], None),
        (["李娜，你好", "很累"], None),
        (["李娜来了", "", "很累"], None),
        (["李娜来了", *["好"] * 60], None),
    ],
)
def test_who_a_line_is_about(tmp_path, lines, expected):
    cast = read_cast(write(tmp_path / "cast", ["# 主角", "李娜\t女", "", "张伟：male"]))
    assert referents(cast, Chunk([], list(map(Segment, lines)), []))[-1] == expected


def test_english_forms_of_each_gender():
    assert (
        with_gender("He's lost his key; is it his? Ask him.", "她")
        == "She's lost her key; is it hers? Ask her."
    )
    assert with_gender("She took her bag to her.", "他") == "He took his bag to him."
