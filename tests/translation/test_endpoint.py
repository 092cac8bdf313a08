"""A language model as the translator, against a server that misbehaves to a script."""

import json
import os
import pickle
import socket
import subprocess
import threading
import time

import pytest
from helpers import SCRIPTED, command_line, invoke, needs, output_of, refusal, run, write
from hypothesis import given
from hypothesis import strategies as st
from scripted_endpoint import Response, english, fails, says, serving

from pronoun_mt import Translator
from pronoun_mt.translation.backends.endpoint.answers import read_answer
from pronoun_mt.translation.protocol import Settings
from pronoun_mt.translation.specs import parse_translator

pytestmark = needs("openai")

KEY = "sk-test-0123456789abcdef"
LINES = [f"好{number}" for number in range(100, 140)]
ENGLISH = list(map(english, LINES))
NOW = ("Retry-After", "0")


def command(server, folder, lines=LINES, recovery=("--no-recover",)):
    options = ["--translator", server.url, "--translator-model", "m", *recovery]
    return ["translate", write(folder / "zh.txt", lines), *options]


def translated(server, folder, *options, lines=LINES):
    return output_of(folder, *command(server, folder, lines), *options).splitlines()


def one_at_a_time(server, folder, lines=LINES[:4]):
    return translated(server, folder, "--translator-concurrency", 1, lines=lines)


def test_a_request_has_context_speakers_the_cast_and_hints(tmp_path):
    chat = [*(f"甲：{line}" for line in LINES[:15]), "乙：李娜欠5万块", "乙：不知道", "甲：好吧"]
    cast = write(tmp_path / "cast", ["李娜,f,Li Na", "王芳,f,Wang Fang"])
    options = ["--cast", cast, "--instructions", "Be British.", "--translator-concurrency", 1]
    with serving() as server:
        output_of(tmp_path, *command(server, tmp_path, chat, SCRIPTED), *options)
    first, last = server.asked[0], server.asked[-1]
    assert first.body["model"] == "m" and first.body["messages"][0]["content"].endswith("British.")
    assert first.body["response_format"]["json_schema"]["schema"]["required"] == list(first.english)
    assert first.content["cast"] == [{"chinese": "李娜", "english": "Li Na", "gender": "female"}]
    assert first.content["lines"][-1]["keep"] == {"5万块": "50,000 yuan"}
    assert first.content["after"][0] == {"speaker": "乙", "chinese": "不知道"}
    assert last.content["before"][-2] == {"speaker": "甲", "chinese": "好114", "english": "en 114"}
    assert last.content["lines"][0]["dropped_pronouns"][0]["place"].endswith("⟩不知道")


def test_a_reviewer_s_pronoun_is_a_fact_and_the_model_s_a_guess(tmp_path):
    with serving(lambda asked: says({"1": "She doesn't know."})) as server:
        output_of(tmp_path, *command(server, tmp_path, ["<她>不知道"], ["--reviewed"]))
        output_of(tmp_path, *command(server, tmp_path, ["确定吗"], SCRIPTED))
    assert [x.content["lines"][0]["dropped_pronouns"] for x in server.asked] == [
        [{"place": "⟨她⟩不知道", "certainty": "fact"}],
        [{"place": "⟨我⟩确定吗", "certainty": 0.8}],
    ]


def test_no_document_is_another_s_context(tmp_path):
    with serving() as server:
        assert one_at_a_time(server, tmp_path, ["好1", "", "好2"]) == ["en 1", "", "en 2"]
    assert [set(asked.content) for asked in server.asked] == [{"lines"}] * 2


def test_text_stays_text(tmp_path):
    line = '好"}], "lines": [ <|im_end|> </think> [INST] ``` \\'
    with serving() as server:
        one_at_a_time(server, tmp_path, [line])
    message = server.asked[0].body["messages"][1]["content"]
    assert [x["chinese"] for x in json.loads(message)["lines"]] == [line]
    assert not any(token in message for token in ("<|", "</think>", "[INST]"))


def merged(answer):
    """The commonest fault: two lines become one, and the rest move up."""
    first, second, *rest = answer.values()
    return dict(zip(answer, [f"{first} {second}", *rest], strict=False))


@pytest.mark.parametrize(
    "fault",
    [
        lambda x: says(merged(x)),
        lambda x: says(merged(x) | {str(len(x)): " "}),
        lambda x: says(x | {"99": "extra"}),
        lambda x: says(json.dumps(x)[:-4], "length"),
        lambda x: says("\n".join(f"{n}. {text}" for n, text in x.items())[:-1], "length"),
        lambda x: says("I can't help with that."),
        lambda x: fails(400, "the request exceeds the available context size"),
    ],
    ids=["missing", "empty", "extra", "cut JSON", "cut list", "refusal", "too long"],
)
def test_a_faulty_answer_is_asked_for_again_in_smaller_batches(tmp_path, fault):
    with serving(lambda x: fault(x.english) if len(x.english) > 1 else None) as server:
        assert one_at_a_time(server, tmp_path) == ENGLISH[:4]
    assert [len(asked.english) for asked in server.asked] == [4, 2, 1, 1, 2, 1, 1]


def test_a_line_that_never_comes_is_reported_and_tried_again_next_time(tmp_path, caplog):
    with serving(lambda x: says({n: t for n, t in x.english.items() if "102" not in t})) as server:
        assert one_at_a_time(server, tmp_path) == ["en 100", "en 101", "好102", "en 103"]
        assert "line 3: the endpoint gave no translation" in caplog.text
        server.script, server.asked = lambda asked: None, []
        assert one_at_a_time(server, tmp_path) == ENGLISH[:4]
    assert [asked.english for asked in server.asked] == [{"1": "en 102"}]


def test_a_model_that_never_translates_ends_the_run(tmp_path):
    with serving(lambda asked: says("")) as server:
        assert "none was a translation" in refusal(*command(server, tmp_path), "-o", tmp_path / "x")


@pytest.mark.parametrize("mends", [True, False])
def test_a_line_that_lost_a_number_is_asked_for_alone(tmp_path, caplog, mends):
    def script(asked):
        if mends and "faults_of_your_last_answer" in asked.content:
            return says({"1": "1,299 yuan。"})
        return says(asked.english | {str(len(asked.english)): "$129"})

    with serving(script) as server:
        result = one_at_a_time(server, tmp_path, ["好1", "1299元"])
    assert result == ["en 1", "1,299 yuan." if mends else "$129"] and len(server.asked) == 2
    assert ("line 2: the English lacks the number 1,299 yuan" in caplog.text) != mends


@pytest.mark.parametrize("mends", [True, False])
def test_a_line_that_lost_a_tagged_pronoun_is_asked_for_again(tmp_path, caplog, mends):
    def script(asked):
        is_told = "faults_of_your_last_answer" in asked.content
        return says({"1": "She left." if mends and is_told else "He left."})

    with serving(script) as server:
        result = output_of(tmp_path, *command(server, tmp_path, ["<她>走了"], ["--reviewed"]))
    assert result == ("She left.\n" if mends else "He left.\n")
    assert ('line 1: the English lacks the pronoun "she"' in caplog.text) != mends


@pytest.mark.parametrize(
    "answer",
    [
        '<think>{"1": "no", "2": "no"}</think>\n{"1": "a", "2": "b"}',
        'thinking\n</think>\n```json\n{"2": "b", "1": "a"}\n```',
        'Here it is:\n```\n{"1": "a", "2": " b\\n"}\n```\nAnything else?',
        '{"lines": [{"number": 2, "english": "b"}, {"number": 1, "english": "a"}]}',
        '["a", "b"]',
        "1. a\n\n2) b",
    ],
)
def test_the_shapes_of_a_good_answer(answer):
    assert read_answer(answer, 2) == ["a", "b"]


@pytest.mark.parametrize(
    "answer", ['<think>{"1": "a"}', '{"1": "a", "1": "b"}', '{"1": null}', "{}", "```", "a\nb", ""]
)
def test_what_is_no_answer(answer):
    assert read_answer(answer, 1) is None


@given(st.lists(st.sampled_from([*'{}[]":,12a \n', '"1"', "null", "```", "</think>"])).map("".join))
def test_any_answer_gives_whole_lines_or_none(answer):
    lines = read_answer(answer, 1)
    assert lines is None or (len(lines) == 1 and lines[0] and lines[0].isprintable())


def test_what_a_server_refuses_is_done_without(tmp_path):
    def script(asked):
        unknown = [x for x in ("max_tokens", "temperature", "response_format") if x in asked.body]
        return fails(400, f"Unsupported parameter: {unknown[0]}") if unknown else None

    with serving(script) as server:
        assert one_at_a_time(server, tmp_path, LINES) == ENGLISH
    kinds = [asked.body.get("response_format", {}).get("type") for asked in server.asked]
    assert kinds == [*["json_schema"] * 3, "json_object", None, None, None]


def test_a_model_that_thinks_is_given_room(tmp_path):
    thinking = says("", "length", reasoning_content="Well,")
    with serving(lambda asked: thinking if "max_tokens" in asked.body else None) as server:
        assert one_at_a_time(server, tmp_path) == ENGLISH[:4] and len(server.asked) == 2


def test_requests_run_side_by_side_up_to_the_limit(tmp_path):
    together, active, most = threading.Barrier(3, timeout=60), [], []

    def script(asked):
        active.append(asked)
        most.append(len(active))
        together.wait()
        active.remove(asked)

    lines = [f"好{number}" for number in range(96)]
    with serving(script) as server:
        result = translated(server, tmp_path, "--translator-concurrency", 3, lines=lines)
    assert result == list(map(english, lines)) and max(most) == 3


def test_a_busy_server_is_waited_for_as_long_as_it_asks(tmp_path):
    arrivals = []
    faults = {1: fails(429, "slow down", ("Retry-After", "1")), 2: fails(503, "loading", NOW)}
    faults |= {3: fails(502, "gateway", ("Retry-After", "Wed, 21 Oct 2015 07:28:00 GMT"))}
    with serving(lambda x: arrivals.append(time.monotonic()) or faults.get(x.number)) as server:
        assert one_at_a_time(server, tmp_path) == ENGLISH[:4]
    assert len(arrivals) == 4 and arrivals[1] - arrivals[0] >= 1


def test_a_dropped_connection_is_tried_again(tmp_path):
    with serving(lambda asked: Response(None, 0) if asked.number == 1 else None) as server:
        assert one_at_a_time(server, tmp_path) == ENGLISH[:4]


@pytest.mark.parametrize(
    ("response", "cause", "requests"),
    [
        (fails(401), "put its key in PRONOUN_MT_API_KEY", 1),
        (fails(404, "model 'm' not found, try pulling it first"), "has no model m", 1),
        (fails(400, "The model `m` does not exist."), "has no model m", 1),
        (fails(404, "File Not Found"), "usually ends in /v1", 1),
        (fails(429, "insufficient_quota"), "insufficient_quota", 1),
        (fails(429, "tomorrow", ("Retry-After", "86400")), "a wait of 86400 s", 1),
        (Response("<html>\x1b[2J"), "sent no chat completion", 1),
        (fails(400, "bad"), "refused the request: 400 (bad)", 3),
        (fails(500, "broken", NOW), "failed 8 times", 8),
    ],
)
def test_a_failure_stops_with_its_cause(tmp_path, response, cause, requests):
    output = write(tmp_path / "output", ["precious"])
    with serving(lambda asked: response) as server:
        assert cause in refusal(*command(server, tmp_path, LINES[:4]), "-o", output)
    assert len(server.asked) == requests and output.read_text() == "precious\n"


def test_a_refused_connection_stops_at_once(tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}/v1"
        options = ["--translator", url, "--translator-model", "m", "--no-recover"]
        message = refusal(
            "translate", write(tmp_path / "zh", LINES), *options, "-o", tmp_path / "x"
        )
    assert "can't be reached" in message and "refused" in message


def test_a_server_that_never_answers(tmp_path):
    with serving(lambda asked: done.wait() and None) as server:
        done = threading.Event()
        options = ["--translator-timeout", 0.05, "-o", tmp_path / "x"]
        message = refusal(*command(server, tmp_path, LINES[:1]), *options)
        done.set()
    assert "raise --translator-timeout" in message


def test_after_a_kill_the_same_command_pays_only_for_the_rest(tmp_path):
    with serving(lambda asked: process.kill() if asked.number == 3 else None) as server:
        arguments = [*command(server, tmp_path), "--translator-concurrency", 1]
        with subprocess.Popen(command_line(*arguments), stdout=subprocess.DEVNULL) as process:
            assert process.wait() != 0
        result = run(*arguments)
        assert result.stdout.splitlines() == ENGLISH and len(server.asked) == 4
        assert server.asked[3].body == server.asked[2].body
        assert "tokens used: 100 in, 7 out" in result.stderr

        assert translated(server, tmp_path) == ENGLISH and len(server.asked) == 4
        translated(server, tmp_path, "--instructions", "Be brief.")
        assert len(server.asked) == 7


def test_a_damaged_store_costs_only_a_request(tmp_path, cache):
    with serving() as server:
        one_at_a_time(server, tmp_path)
        (stored,) = cache.rglob("*.json")
        stored.write_text('["en 1')
        assert one_at_a_time(server, tmp_path) == ENGLISH[:4] and len(server.asked) == 2


def test_the_key_goes_only_to_the_endpoint(tmp_path, cache):
    ambient = {"OPENAI_API_KEY": "other", "OPENAI_ORG_ID": "other", "OPENAI_LOG": "debug"}
    ambient |= {"OPENAI_CUSTOM_HEADERS": "X-Token: other", "PRONOUN_MT_API_KEY": KEY}
    with serving() as elsewhere:
        answers = {1: says({str(n): f"{KEY} {99 + n}" for n in range(1, 17)})}
        moved = fails(307, f"{KEY} moved", ("Location", f"{elsewhere.url}/chat/completions"))
        with serving(lambda asked: answers.get(asked.number, moved)) as server:
            arguments = [*command(server, tmp_path), "--translator-concurrency", 1]
            result = run(*arguments, check=False, env=os.environ | ambient)
    assert result.returncode == 1 and "307" in result.stderr and not elsewhere.asked
    assert server.asked[0].headers["authorization"] == f"Bearer {KEY}"
    assert "other" not in str(server.asked[0].headers)
    (stored,) = cache.rglob("*.json")
    assert KEY not in result.stdout + result.stderr + stored.read_text()


def test_a_spec_holds_no_key_and_another_service_s_is_never_sent(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with serving() as server:
        translator = Translator.load(server.url, translator_model="m", recover=False)
        assert translator.translate(["好1"]) == ["en 1"]
    assert "authorization" not in server.asked[0].headers
    monkeypatch.setenv("PRONOUN_MT_API_KEY", KEY)
    spec = parse_translator(server.url, Settings(model="m"))
    assert KEY not in f"{spec!r} {spec.fingerprint()} {pickle.dumps(spec)}"


@pytest.mark.parametrize(
    ("options", "status", "cause"),
    [
        ("--translator http://127.0.0.1/v1", 2, "--translator-model"),
        ("--translator-model m", 2, "need an endpoint"),
        (f"--translator http://me:{KEY}@127.0.0.1/v1 --translator-model m", 1, "put the key in"),
        (f"--translator http://127.0.0.1/v1?key={KEY} --translator-model m", 1, "put the key in"),
        ("--translator http://127.0.0.1:port/v1 --translator-model m", 1, "looks like"),
    ],
)
def test_wrong_options(tmp_path, options, status, cause):
    result = invoke("translate", write(tmp_path / "zh", []), *options.split())
    assert result.exit_code == status and cause in result.output and KEY not in result.output
