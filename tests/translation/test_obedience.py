"""A pronoun that a person tagged is asked for again, and its loss is told."""

import pytest

from pronoun_mt import Pronoun, Segment
from pronoun_mt.cast.cast import Cast
from pronoun_mt.text.chunks import Chunk, Context
from pronoun_mt.text.tagged import parse_tagged
from pronoun_mt.translation.obedience import lost_pronouns
from pronoun_mt.translation.requests import translate_chunk
from pronoun_mt.translation.sentences import BySentence


@pytest.mark.parametrize(
    ("chinese", "english", "lost"),
    [
        ("<她>还没到", "He isn't here yet.", ['"she" (她)']),
        ("<她>说<她>不来", "He says he won't come.", ['"she" (她)']),
        ("<我>忘了<他的>生日", "You forgot the birthday.", ['"I" (我)', '"his" (他的)']),
        ("<你>不知道", "I don't know.", ['"you" (你)']),
        ("<他們>走了", "Gone.", ['"they" (他们)']),
        ("<她>还没到", "She’s not here yet.", []),
        ("<我们>走吧", "Let’s go.", []),
        ("照顾好<他>自己", "Look after himself.", []),
        ("<你>给我坐下", "Sit down for me.", []),
        ("<它>很好", "That's good.", []),
        ("<她>还没到", "她还没到", []),
        ("<pleonastic>下雨了", "Rain.", []),
    ],
)
def test_a_tagged_person_must_be_in_the_english_in_some_form(chinese, english, lost):
    messages = [loss.message for loss in lost_pronouns(parse_tagged(chinese), english)]
    assert messages == [f"the English lacks the pronoun {x}" for x in lost]


def test_a_guess_may_be_overruled():
    assert not lost_pronouns(Segment("还没到", (Pronoun(0, "她", 0.9),)), "He isn't here yet.")


class Model:
    piece_length = None

    def __init__(self, answers):
        self.answers = answers

    def translate(self, sentences):
        return [self.answers[line.recovered] for line in sentences]


def reply(line, answers):
    chunk = Chunk([], [parse_tagged(line)], [])
    return translate_chunk(chunk, BySentence(Model(answers)), Context(), Cast())[0]


def test_a_line_that_lost_one_is_translated_again_clause_by_clause():
    answers = {
        "别等了，她不来": "Don't wait.",
        "别等了，": "Don't wait,",
        "她不来": "she won't come.",
    }
    assert reply("别等了，<她>不来", answers) == ("Don't wait, she won't come.", ())


def test_a_loss_that_stays_gets_a_warning():
    english, warnings = reply("<她>不来", {"她不来": "He won't come."})
    assert (english, warnings) == ("He won't come.", ('the English lacks the pronoun "she" (她)',))
