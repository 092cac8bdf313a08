"""The review's server, through its requests, with the models run by hand between them."""

import json
import sqlite3
from dataclasses import replace

import books
import pytest
import samples
import scripted
from helpers import BOTH_SCRIPTED, invoke, output_of, refusal, write
from hypothesis import given, settings
from hypothesis import strategies as st

from pronoun_mt.cast.reading import read_cast
from pronoun_mt.documents.files import Reading
from pronoun_mt.errors import InputError
from pronoun_mt.review.app import create_app
from pronoun_mt.review.opening import read_inputs
from pronoun_mt.review.saving import Saver
from pronoun_mt.review.serving import listen, open_desk
from pronoun_mt.review.store import Store, store_path
from pronoun_mt.running.engine import Models
from pronoun_mt.translation.protocol import Reply

LINES = ["你好", "不知道", "饿了", "", "不知道"]
JSONL = ("--no-recover", "--output-format", "jsonl")
HOST = "http://127.0.0.1:8000"


class Translator(scripted.Translator):
    """It spells names as the cast does, and can fail or be interrupted."""

    failure = None
    meanwhile = None

    def translate(self, requests):
        if self.failure:
            raise InputError(self.failure)
        if self.meanwhile:
            interruption, self.meanwhile = self.meanwhile, None
            interruption()
        self.requests += requests
        return [[self._reply(line, x.glossary) for line in x.segments] for x in requests]

    def _reply(self, line, glossary):
        text = line.recovered
        for entry in glossary:
            text = text.replace(entry.name, f"{entry.english} ")
        return Reply(scripted.english(text).strip())


class Following(scripted.Recoverer):
    """It takes a written 她 for a sign of who is meant, as a real one does."""

    def score(self, chunk):
        before = [replace(line, text=line.text.replace("她", "妈妈")) for line in chunk.before]
        return super().score(chunk._replace(before=before))


class Page:
    def __init__(
        self, chinese, english=None, cast=None, recoverer=None, translator=None, settles=True
    ):
        self.output = chinese.with_name("out" + chinese.suffix)
        self.translator, self.store = translator or Translator(), Store(store_path(self.output))
        inputs = read_inputs(chinese, english, Reading(), None)
        models = Models(recoverer or Following(), self.translator)
        saver = Saver(inputs, self.output, cast)
        self.desk = open_desk(self.store, inputs, models, saver, cast and read_cast(cast))
        self.client = create_app(self.desk, 8000, "key").test_client()
        if settles:
            self.settle()

    def settle(self):
        while self.desk.worker.step():
            pass

    def get(self, path):
        return self.client.get(f"{HOST}/{path}?token=key")

    def post(self, path, status=200, settles=True, **body):
        response = self.client.post(f"{HOST}/{path}?token=key", json=body)
        assert response.status_code == status, response.text
        if settles:
            self.settle()
        return response.json

    def type(self, row, english, **options):
        body = {"seen": self.rows[row]["english"], "typing": ""} | options
        return self.post(f"rows/{row}/english", english=english, **body)

    def saved(self, kind="english"):
        self.post("save", kind=kind)
        return self.desk.saver.paths[kind].read_text("utf-8")

    @property
    def rows(self):
        return {row["id"]: row for row in self.get("changes").json["rows"]}

    @property
    def english(self):
        return [row["english"] for row in self.rows.values()]


@pytest.fixture
def chinese(tmp_path):
    return write(tmp_path / "in.txt", LINES)


def test_it_translates_and_counts_the_doubtful_lines(chinese):
    page = Page(chinese)
    assert page.english == ["You x", "I wondered", "xx", "I wondered"]
    assert [row["doubtful"] for row in page.rows.values()] == [False, False, True, False]
    assert [name for name, _ in page.rows[1]["rivals"]["0"]] == ["我", "你"]
    assert page.post("rows/2/done", done=True)["left"] == 0
    assert page.saved() == "You x\nI wondered\nxx\n\nI wondered\n"


def test_a_correction_is_context_for_later_lines_that_nobody_has_touched(tmp_path):
    page = Page(write(tmp_path / "in.txt", ["不知道"] * 4 + ["", "不知道"]))
    page.type(1, "Mine.")
    page.post("rows/2/done", done=True)
    page.post("rows/0/pronoun", offset=0, pronoun="她")
    assert page.english == ["She wondered", "Mine.", "I wondered", "She wondered", "I wondered"]
    assert page.rows[0]["rivals"]["0"][0][0] == "我"
    assert page.post("undo")["row"] == 0
    assert page.english == ["I wondered", "Mine.", "I wondered", "I wondered", "I wondered"]


def test_a_pronoun_can_be_removed_or_added_anywhere(chinese):
    page = Page(chinese)
    page.translator.requests.clear()
    page.post("rows/1/pronoun", offset=0, pronoun="")
    page.post("rows/1/pronoun", offset=3, pronoun="他")
    assert [len(request.segments) for request in page.translator.requests] == [1, 1]
    assert page.saved("tagged") == "你好\n不知道<他>\n饿了\n\n<我>不知道\n"
    assert page.saved("bilingual").splitlines()[1] == "不知道\twonderedHe"
    page.post("rows/1/pronoun", 400, offset=4, pronoun="他")
    page.post("rows/1/pronoun", 400, offset=0, pronoun="<b>")
    page.post("rows/3/pronoun", 400, offset=0, pronoun="他")


def test_typed_english_is_never_overwritten(chinese):
    page = Page(chinese)
    page.translator.meanwhile = lambda: page.type(1, "Typed meanwhile.", settles=False)
    page.post("rows/1/pronoun", offset=0, pronoun="你")
    page.post("rows/1/pronoun", offset=0, pronoun="他")
    assert page.english[1] == "Typed meanwhile."
    refused = page.type(1, "From an old tab.", seen="I wondered", status=409)
    assert "Typed meanwhile." in refused["error"]
    page.post("rows/1/translate")
    assert page.english[1] == "He wondered"
    page.post("undo")
    assert page.english[1] == "Typed meanwhile."


def test_one_spell_of_typing_is_undone_at_once(chinese):
    page = Page(chinese)
    for text in ("H", "Hi", "Hi\nthere"):
        page.type(0, text, typing="a")
    assert page.english[0] == "Hi there"
    assert not page.post("undo")["canUndo"]
    assert page.english[0] == "You x"


def test_lines_follow_the_cast_and_it_can_be_read_back(tmp_path):
    cast = write(tmp_path / "out.cast.csv", ["李娜/娜娜,m,Li Na/Nana", "青云宗,,Azure Sect"])
    page = Page(write(tmp_path / "in.txt", ["爸爸", "", "李娜来了", "李娜来了"]), cast=cast)
    page.type(3, "Li Na came.")
    page.post("rows/2/done", done=True)
    page.post("cast", name="李娜", gender="f", english="Lina")
    assert page.english[1:] == ["Lina xx", "Li Na came."]
    assert [(x["old"], x["new"]) for x in page.rows[3]["findings"]] == [("Li Na", "Lina")]
    page.post("cast", 400, name="李娜", gender="f", english="=1+1")
    assert "李娜/娜娜,f,Lina/Nana" in page.saved("cast")
    assert read_cast(page.desk.saver.paths["cast"]) == page.desk.review.cast != read_cast(cast)
    page.post("undo")
    assert (page.english[1], page.rows[2]["done"]) == ("Li Na xx", True)


def test_a_new_spelling_leaves_alone_what_that_person_only_says(tmp_path):
    page = Page(write(tmp_path / "in.txt", ["李娜：不知道", "小王：你好", "李娜：你好"]))
    page.post("rows/0/done", done=True)
    page.translator.requests.clear()
    page.post("cast", name="李娜", gender="f", english="Lina")
    assert page.rows[0]["done"] and page.translator.requests == []


def test_a_changed_gender_reaches_the_dropped_pronouns(tmp_path):
    page = Page(write(tmp_path / "in.txt", ["医生来了", "李娜到了，是个好人"]))
    for gender, pronoun in ("f", "她"), ("m", "他"):
        page.post("cast", name="李娜", gender=gender, english="")
        assert [chip["pronoun"] for chip in page.rows[1]["chips"]] == [pronoun]


def test_a_failure_shows_on_the_rows_and_can_be_retried(tmp_path):
    page = Page(write(tmp_path / "in.txt", ["不知道"] * 30), settles=False)
    page.translator.failure = "the endpoint is down"
    page.settle()
    assert {row["failure"] for row in page.rows.values()} == {"the endpoint is down"}
    assert page.saved() == "不知道\n" * 30
    page.post("rows/0/done", 400, done=True)
    page.translator.failure = None
    page.post("retry")
    assert {(row["english"], row["failure"]) for row in page.rows.values()} == {("I wondered", "")}


def test_given_english_is_checked_and_saved_in_its_own_cues(tmp_path):
    cue = "{}\n00:00:0{},000 --> 00:00:0{},000\n{}\n"
    chinese = write(
        tmp_path / "in.srt", [cue.format(1, 1, 5, "下雨了 她不来了"), cue.format(2, 6, 8, "不知道")]
    )
    cues = [cue.format(1, 1, 2, "Rain."), cue.format(2, 2, 5, "<i>He is not coming at all.</i>")]
    english = write(tmp_path / "en.srt", [*cues, cue.format(3, 6, 8, "No  idea.")])
    page = Page(chinese, english)
    page.post("rows/0/fix", finding=0, seen=page.english[0])
    page.post("rows/1/pronoun", offset=0, pronoun="他")
    assert page.saved() == english.read_text().replace("He is", "She is")
    assert page.translator.requests == []


def test_a_restart_goes_on_without_the_models_and_can_still_undo(chinese):
    page = Page(chinese)
    page.post("rows/1/pronoun", offset=0, pronoun="你")
    before = page.rows
    with pytest.raises(InputError, match="open in another review"):
        Page(chinese)
    page.store.close()
    page = Page(chinese, settles=False)
    assert (page.rows, page.desk.notices) == (before, [])
    page.post("undo")
    assert page.english[1] == "I wondered"


def test_a_changed_input_is_announced_and_keeps_the_work_on_its_other_lines(chinese):
    page = Page(chinese)
    page.type(0, "Hello.")
    page.type(4, "The second one.")
    page.store.close()
    page = Page(write(chinese, ["不知道", "您好", *LINES[1:]]))
    assert page.english == ["I wondered", "xx", "I wondered", "xx", "The second one."]
    assert "input has changed" in page.get("").text and "1 changed line" in page.desk.notices[0]
    assert Store(chinese.with_name("out.txt.review.1")).read()[0][0].english == "Hello."


def test_other_models_redo_only_the_untouched_lines(chinese):
    page = Page(chinese)
    page.post("rows/1/done", done=True)
    page.store.close()
    page = Page(chinese, recoverer=Following("2"))
    asked = [line.text for request in page.translator.requests for line in request.segments]
    assert asked == ["你好", "饿了", "不知道"] and "models have changed" in page.desk.notices[0]


def test_why_is_the_page_of_explain_for_that_line(chinese):
    page = Page(chinese, recoverer=scripted.Recoverer())
    assert invoke("explain", chinese, *BOTH_SCRIPTED[:2], "-o", page.output).exit_code == 0
    last = page.output.read_text("utf-8").split("<section>")[-1]
    assert [x.strip() for x in page.get("why/4").text.split("<section>")[1:]] == [last.strip()]


def test_only_its_own_page_is_answered(chinese):
    client = Page(chinese).client
    assert client.get(f"{HOST}/?token=key").status_code == 200
    for address in ("/", "/?token=kéy", "/changes", "/review.js"):
        assert client.get(HOST + address).status_code == 403
    assert client.get(f"{HOST}/?token=key", headers={"Host": "other.test:8000"}).status_code == 403
    for origin in ("http://other.test", "null", "http://127.0.0.1:8001"):
        assert client.post(f"{HOST}/undo?token=key", headers={"Origin": origin}).status_code == 403
    for path in ("in.txt", "review.html", "../app.py", "static/review.js"):
        assert client.get(f"{HOST}/{path}?token=key").status_code == 404


def test_what_would_fail_later_is_refused_at_the_start(chinese, tmp_path):
    def refused(*arguments):
        return refusal("review", *arguments, *BOTH_SCRIPTED, "--no-browser")

    output = tmp_path / "out.txt"
    assert "no folder" in refused(chinese, "-o", tmp_path / "none/out.txt")
    assert "it is a folder" in refused(chinese, "-o", tmp_path)
    assert invoke("review", chinese, "-o", chinese).exit_code == 2
    with listen(0) as taken:
        assert "is in use" in refused(chinese, "-o", output, "--port", taken.getsockname()[1])
    assert "too long" in refused(write(tmp_path / "long.txt", ["好"] * 20_001), "-o", output)
    assert not store_path(output).exists()

    Store(store_path(output)).close()
    database = sqlite3.connect(store_path(output))
    database.execute("PRAGMA user_version = 99")
    database.close()
    assert "upgrade pronoun-mt" in refused(chinese, "-o", output)
    store_path(output).write_text("My notes. " * 20)
    assert "Move it away" in refused(chinese, "-o", output)
    assert store_path(output).read_text() == "My notes. " * 20


actions = st.tuples(st.sampled_from([0, 1, 2]), st.sampled_from(["她", "你", "", "typed", "done"]))


@settings(max_examples=15)
@given(st.lists(actions, max_size=6))
def test_undoing_everything_gives_the_first_state(tmp_path_factory, steps):
    page = Page(write(tmp_path_factory.mktemp("undo") / "in.txt", LINES))
    first = page.english, page.saved("tagged")
    for row, action in steps:
        if action == "typed":
            page.type(row, "Typed.")
        elif action == "done":
            page.post(f"rows/{row}/done", done=True)
        else:
            page.post(f"rows/{row}/pronoun", offset=0, pronoun=action)
    while page.desk.review.can_undo:
        page.post("undo")
    assert (page.english, page.saved("tagged")) == first


@pytest.mark.parametrize("name", [*samples.FILES, "a.epub"])
def test_an_untouched_review_saves_what_translate_writes_in_every_format(tmp_path, name):
    chinese, expected = tmp_path / name, tmp_path / f"expected-{name}"
    chinese.write_bytes(books.book() if name == "a.epub" else samples.FILES[name].encode())
    page = Page(chinese, recoverer=scripted.Recoverer(), translator=scripted.Translator())
    for kind, options in ("bilingual", ["--bilingual"]), ("english", []):
        assert invoke("translate", chinese, *BOTH_SCRIPTED, *options, "-o", expected).exit_code == 0
        assert page.desk.save(kind).read_bytes() == expected.read_bytes()
    # With that as the English, one line is edited, and `check` reads it back.
    page.store.close()
    store_path(page.output).unlink()
    page = Page(chinese, expected)
    page.type(max(i for i, row in page.rows.items() if row["english"]), "Salt & <pepper>, too.")
    report = output_of(tmp_path, "check", chinese, page.desk.save("english"), *JSONL)
    found = [json.loads(line) for line in report.splitlines()]
    translations = [x["translation"] for x in found if x["text"].strip()]
    assert translations[:-1] == page.english[:-1] and "Salt & " in translations[-1]
