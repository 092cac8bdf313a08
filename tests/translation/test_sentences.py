import pytest
from helpers import documents
from hypothesis import given

from pronoun_mt import Segment
from pronoun_mt.cast.cast import Cast
from pronoun_mt.text.chunks import Chunk, Context
from pronoun_mt.text.segment import has_chinese
from pronoun_mt.text.tagged import parse_tagged
from pronoun_mt.translation.casing import Truecaser, capitalise_sentences
from pronoun_mt.translation.requests import translate_chunk
from pronoun_mt.translation.sentences import BySentence
from pronoun_mt.translation.shields.ways import Way
from pronoun_mt.translation.source import source_text

MAX_PIECE_LENGTH = 24


class Recorder:
    piece_length = MAX_PIECE_LENGTH

    def __init__(self, reply="word."):
        self.seen, self.reply = [], reply

    def translate(self, sentences):
        self.seen += sentences
        return [self.reply] * len(sentences)


def translate_segments(segments, model):
    backend = BySentence(model, ways=[Way(lambda item: False)])
    return [x.english for x in translate_chunk(Chunk([], segments, []), backend, Context(), Cast())]


def english(translator, *lines):
    return translate_segments(list(map(parse_tagged, lines)), translator)


@given(documents)
def test_every_chinese_character_reaches_the_translator_once_and_in_order(lines):
    recorder = Recorder()
    assert len(translate_segments(list(map(Segment, lines)), recorder)) == len(lines)
    seen = "".join(piece.text for piece in recorder.seen)
    assert list(filter(has_chinese, seen)) == list(filter(has_chinese, "".join(lines)))
    assert all(len(piece.text) <= MAX_PIECE_LENGTH for piece in recorder.seen)


def test_pronouns_stay_with_their_sentences():
    recorder = Recorder("word")
    assert english(recorder, "<我>懂<它>。<你>呢？喜欢<它>") == ["Word. Word? Word"]
    assert [piece.recovered for piece in recorder.seen] == ["我懂它。", "你呢？", "喜欢它"]


def test_the_pieces_of_a_long_sentence_are_joined_as_one():
    clause = "好" * (MAX_PIECE_LENGTH - 1)
    assert english(Recorder(), f"{clause}，{clause}。好。") == ["Word, word. Word."]


def test_text_without_chinese_is_copied():
    lines = ["[doc]", "", "ok 123 😀", "好！OK！"]
    assert english(Recorder(), *lines) == ["[doc]", "", "ok 123 😀", "Word. OK!"]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("<我>不去了，谢谢<你>！！", "<我>不去了 谢谢<你>!"),
        ("- ＯＫ……3.5元，1,000个.", "ok 3.5元 1,000个。"),
        ("<pleonastic>下雨了", "下雨了"),
    ],
)
def test_source_text(line, expected):
    assert source_text(parse_tagged(line)) == expected


def test_typed_brackets_cannot_pose_as_an_insertion():
    assert "<我>" not in source_text(Segment("<我>好"))


def test_case_is_learnt_and_restored():
    truecase = Truecaser(["So I told Anna the truth."] * 4 + ["Did anna see it?"])
    assert truecase("The truth? Anna knows. i told anna") == "the truth? Anna knows. I told Anna"
    text = 'well... maybe. at 5 p.m. sharp? "yes"'
    assert capitalise_sentences(text, True) == 'Well... maybe. At 5 p.m. sharp? "Yes"'


def test_no_sentence_of_a_paragraph_is_lost():
    assert english(Recorder(), "我爱你。" * 1250) == [" ".join(["Word."] * 1250)]
