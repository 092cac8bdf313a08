"""The real `review` command, and its page in a real browser."""

import json
import re
import signal
import subprocess

import pytest
from helpers import BOTH_SCRIPTED, command_line, needs, write
from scripted_endpoint import fails, says, serving

MARKUP = '<img src="x.png" onerror="document.title=1"><script>document.title=2</script>'


@pytest.fixture
def expect(browser):
    from playwright.sync_api import expect

    expect.set_options(timeout=60_000)
    return expect


@pytest.fixture
def start(browser):
    """Gives the process and its page. Nothing may fail in a page, or be fetched from elsewhere."""
    processes, faults = [], []

    def started(*arguments):
        command = command_line("review", *BOTH_SCRIPTED, *arguments, "--no-browser")
        process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
        processes.append(process)
        address = next(x[0] for line in process.stderr if (x := re.search(r"http://\S+", line)))
        own, page = address.partition("?")[0], browser.new_context().new_page()
        page.on("pageerror", faults.append)
        page.on("request", lambda x: x.url.startswith((own, "data:")) or faults.append(x.url))
        page.goto(address)
        return process, page

    yield started
    for process in processes:
        process.kill()
        process.communicate()
    assert faults == []


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def test_an_episode_is_finished_with_the_keyboard_across_a_kill(start, expect, tmp_path):
    cue = "{0}\n00:00:0{0},000 --> 00:00:0{0},900\n{1}\n"
    texts = ["你好", "饿了", "不知道", "饿了吗"]
    chinese = write(tmp_path / "zh.srt", [cue.format(*x) for x in enumerate(texts, 1)])
    output = tmp_path / "en.srt"
    process, page = start(chinese, "-o", output)
    expect(page.locator("#left")).to_have_text("2 left of 4 lines")
    press(page, "d")
    expect(page.locator(".row:visible .place")).to_have_text(["0:02", "0:04"])

    press(page, "p")
    expect(page.locator("#rivals button")).to_have_text(["1他30%", "2她30%", "3它30%"])
    press(page, "2")
    expect(page.locator(".current .english")).to_have_text("She xx")
    press(page, "w")
    expect(page.frame_locator("#why iframe").locator("h2")).to_contain_text("in utterance 2")
    press(page, "Escape", "Enter", "e", "Control+a")
    page.keyboard.type("Hungry yet?")

    other = page.context.new_page()
    other.goto(page.url)
    expect(other.locator(".english").last).to_have_text("Hungry yet?")
    process.kill()
    expect(other.locator("#offline")).to_be_visible()

    process, page = start(chinese, "-o", output)
    expect(page.locator("#left")).to_have_text("0 left of 4 lines")
    press(page, "j", "j", "p", "x")
    expect(page.locator(".current .english")).to_have_text("wondered")
    press(page, "u")
    expect(page.locator(".current .english")).to_have_text("I wondered")
    press(page, "s")
    expect(page.locator("#save")).to_contain_text("Saved")
    english = ["You x", "She xx", "I wondered", "Hungry yet?"]
    assert output.read_text() == "".join(cue.format(*x) + "\n" for x in enumerate(english, 1))

    press(page, "e", "!", "Enter")
    expect(page.locator("#save")).not_to_contain_text("Saved")
    process.send_signal(signal.SIGINT)
    assert process.wait(60) == 0 and "I wondered!" in output.read_text()


def test_findings_clicks_and_the_cast_and_text_stays_text(start, expect, tmp_path):
    rows = [
        {"speaker": MARKUP, "text": "😀她不来了", "translation": "😀 He isn't coming."},
        {"speaker": "李娜", "text": "𠮷野家关门了" + MARKUP, "translation": MARKUP},
        {"speaker": "李娜", "text": "林小雨来了", "translation": "Lin Xiao Yu is here."},
    ]
    path = write(tmp_path / "<b>.jsonl", map(json.dumps, rows))
    _, page = start(path, "--english-column", "translation", "-o", tmp_path / "out.jsonl")
    expect(page.locator("mark")).to_have_text(["He"])
    page.get_by_role("button", name="Fix", exact=True).click()
    expect(page.locator(".english")).to_have_text(
        ["😀 She isn't coming.", MARKUP, "Lin Xiao Yu is here."]
    )

    page.locator(".row .chinese span").nth(1).click(position={"x": 1, "y": 8})
    press(page, "ArrowRight", "ArrowRight", "ArrowRight", "Shift+Q")
    expect(page.locator(".current .chinese")).to_contain_text("𠮷野家我的关门了")

    press(page, "c")
    page.get_by_label("Gender of 林小雨").select_option("f")
    expect(page.locator("mark")).to_have_text(["Lin Xiao Yu"])
    page.get_by_label("Spelling of 林小雨").fill("Lin Xiao Yu")
    press(page, "Enter")
    expect(page.locator("mark")).to_have_count(0)
    assert page.title().startswith("<b>.jsonl")
    assert page.locator("body img, body script, b").count() == 0


@needs("openai")
def test_an_endpoint_fails_on_the_row_and_then_follows_a_correction(
    start, expect, tmp_path, monkeypatch
):
    def translate(asked):
        is_told = '"fact"' in asked.body["messages"][-1]["content"]
        return says({"1": "She is hungry."}) if is_told else None

    monkeypatch.setenv("PRONOUN_MT_API_KEY", "sk-test-0123456789")
    monkeypatch.setenv("PRONOUN_MT_CACHE", str(tmp_path / "cache"))
    chinese, output = write(tmp_path / "zh.txt", ["好1", "饿了"]), tmp_path / "en.txt"
    with serving(lambda asked: fails(401, "sk-test-0123456789 is wrong")) as server:
        _, page = start(
            chinese, "-o", output, "--translator", server.url, "--translator-model", "m"
        )
        expect(page.locator(".row").first).to_contain_text("PRONOUN_MT_API_KEY")
        assert "sk-test" not in page.content()

        server.script = translate
        page.get_by_role("button", name="Retry").first.click()
        expect(page.locator(".english")).to_have_text(["en 1", "en"])
        press(page, "d", "p", "2")
        expect(page.locator(".english:visible").last).to_have_text("She is hungry.")
        press(page, "s")
        expect(page.locator("#save")).to_contain_text("Saved")
    assert output.read_text() == "en 1\nShe is hungry.\n"
    assert not any(b"sk-test" in x.read_bytes() for x in tmp_path.rglob("*") if x.is_file())
