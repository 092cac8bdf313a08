"""The page of `explain`, in a real browser."""

import json

import pytest
from helpers import CHAT, SCRIPTED, invoke, output_of, refusal, write

MARKUP = (
    '</td></table><img src="x.png" onerror="document.title=1"><script>document.title=2</script>'
)


@pytest.fixture
def show(browser, tmp_path):
    def open_page(path, *options):
        assert invoke("explain", path, *options, "-o", tmp_path / "page.html").exit_code == 0
        page, requests = browser.new_page(), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto((tmp_path / "page.html").as_uri())
        assert requests == [page.url]
        return page

    return open_page


def test_each_pronoun_of_recover_has_its_probability_rivals_and_attention(show, tmp_path):
    jsonl = output_of(tmp_path, "recover", CHAT, "--output-format", "jsonl", "--threshold", 0.05)
    expected = [(r["text"], p) for r in map(json.loads, jsonl.splitlines()) for p in r["pronouns"]]
    sections = show(CHAT, "--threshold", 0.05).locator("section").all()
    assert len(sections) == len(expected) > 3
    for section, (text, found) in zip(sections, expected, strict=True):
        word, offset = found["pronoun"], found["offset"]
        assert section.locator(".own .text").text_content() == text[:offset] + word + text[offset:]
        assert section.locator(".candidates tbody th").first.text_content() == word
        probabilities = section.locator("meter").evaluate_all("all => all.map(m => m.value)")
        assert probabilities[0] == pytest.approx(found["probability"], abs=2e-3)
        assert len(probabilities) > 1 and sum(probabilities) < 1.01
        shares = [int(x.strip()[:-1]) for x in section.locator(".share").all_text_contents()]
        assert sum(shares) == pytest.approx(100, abs=4)


def test_a_word_is_darker_the_more_attention_it_got(show):
    read = "all => all.map(w => [parseInt(w.title), getComputedStyle(w).backgroundColor])"
    words = (
        show(CHAT, "--threshold", 0.01).locator("section").first.locator(".word").evaluate_all(read)
    )
    opacities = [float(colour[:-1].split(",")[3]) for _, colour in words]
    shares = [share for share, _ in words]
    assert shares[opacities.index(max(opacities))] == max(shares)
    assert min(opacities) < max(opacities) == 0.65


def test_the_window_stops_at_its_conversation(show, tmp_path):
    page = show(write(tmp_path / "zh", ["再见", "", "你去哪儿了？", "不知道。"]), *SCRIPTED)
    texts = page.locator("section").last.locator(".text").all_text_contents()
    assert texts == ["你去哪儿了？", "我不知道。"]


def test_text_speakers_and_the_file_name_stay_text(show, tmp_path):
    rows = [{"text": text, "speaker": MARKUP} for text in ("他说&amp;<b>好", "不知道", MARKUP[:55])]
    page = show(write(tmp_path / "<b>a&amp;.jsonl", map(json.dumps, rows)), *SCRIPTED)
    assert page.title() == "Dropped pronouns in <b>a&amp;.jsonl"
    assert page.locator("img, script, b").count() == 0
    section = page.locator("section").last
    texts = section.locator(".other .text").all_text_contents()
    assert texts == [rows[0]["text"], rows[2]["text"]]
    assert section.locator(".speaker").first.text_content() == MARKUP


def test_nothing_to_explain(show, tmp_path):
    assert "0 recovered" in show(write(tmp_path / "zh", ["OK"])).locator("p").text_content()


def test_refusals_leave_the_files_alone(tmp_path):
    path = write(tmp_path / "zh", ["不知道"] * 5001)
    assert "up to 5,000 utterances" in refusal("explain", path, "-o", tmp_path / "page.html")
    assert invoke("explain", path, "-o", path).exit_code == 2
    assert [file.name for file in tmp_path.iterdir()] == ["zh"]
