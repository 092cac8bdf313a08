"""The translation seam: what a backend is given."""

import pytest
import scripted
from helpers import write

from pronoun_mt import InputError, Segment, Translator
from pronoun_mt.cast.cast import Entry
from pronoun_mt.cast.reading import read_cast
from pronoun_mt.running.engine import Engine, Models
from pronoun_mt.running.job import Job, run_file
from pronoun_mt.translation.protocol import Reply


def translated(translator, lines, **settings):
    engine = Engine(Models(scripted.Recoverer(), translator, **settings))
    segments = (Segment(x) if isinstance(x, str) else x for x in lines)
    return [result.english for result in engine.stream(segments)]


def test_a_request_has_pronouns_speakers_and_the_glossary_entries_that_occur(tmp_path):
    cast = read_cast(write(tmp_path / "cast", ["李娜,f,Li Na", "张伟,m", "王芳,f"]))
    translator = scripted.Translator()
    lines = [
        Segment("李娜呢", speaker="张伟"),
        "OK",
        Segment("不知道", speaker="乙"),
        "[doc]",
        "好",
    ]
    english = translated(translator, lines, cast=cast)
    assert english == ["xxx", "OK", "I wondered", "[doc]", "x"]
    first, second = translator.requests
    assert [(x.speaker, x.recovered) for x in first.segments] == [
        ("张伟", "李娜呢"),
        ("乙", "我不知道"),
    ]
    assert first.glossary == [Entry("张伟", "他", None), Entry("李娜", "她", "Li Na")]
    assert (second.before, second.glossary) == ([], [])


def test_the_backend_chooses_its_context_and_its_chunks():
    class Short(scripted.Translator):
        chunk_lines = 3

    translated(translator := Short(), "一二三四五六七")
    parts = [(x.before, x.segments, x.after) for x in translator.requests]
    assert [["".join(line.text for line in part) for part in request] for request in parts] == [
        ["", "一二三", "四"],
        ["二三", "四五六", "七"],
        ["五六", "七", ""],
    ]


def test_the_threshold_is_the_user_s_then_the_translator_s_then_the_recoverer_s():
    translator = scripted.Translator()
    assert translated(translator, ["走吧"]) == ["xx"]
    translator.recovery_threshold = 0.25
    assert translated(translator, ["走吧"]) == ["I xx"]
    assert translated(translator, ["走吧"], threshold=0.4) == ["xx"]


def test_a_reply_of_the_wrong_length_shifts_no_line():
    translator = scripted.Translator()
    translator.translate = lambda requests: [[Reply("one")]]
    with pytest.raises(ValueError, match="shorter"):
        translated(translator, ["一", "二"])


def test_one_string_is_not_taken_for_lines():
    translator = Translator.load("scripted", model="scripted")
    assert translator.translate(["不知道"]) == ["I wondered"]
    for method in (translator.translate, translator.stream):
        with pytest.raises(InputError, match="list of lines"):
            method("不知道")


def test_a_backend_s_warning_is_shown_with_its_file_and_line(tmp_path, caplog):
    translator = scripted.Translator()
    translator.translate = lambda requests: [[Reply("One."), Reply("Two.", ("2 was lost",))]]
    path, models = write(tmp_path / "zh", ["", "一", "二"]), Models(translator=translator)
    run_file(Job(models), path, tmp_path / "en", Engine(models).run_all)
    assert caplog.messages == [f"{path}, line 3: 2 was lost"]
