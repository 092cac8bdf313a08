"""The examples in the README and the docs give the output that they show."""

import doctest
import re
import shlex

import pytest
from helpers import ROOT, needs_parser, output_of

from pronoun_mt.documents.formats.registry import FORMATS

PAGES = {path: path.read_text("utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]}
COMMANDS = [
    pytest.param(command, shown, id=command, marks=[needs_parser] * command.startswith("label-it"))
    for text in PAGES.values()
    for command, shown in re.findall(r"^\$ pronoun-mt (.*)\n((?:(?![$`]).*\n)*)", text, re.M)
]


@pytest.mark.parametrize(("command", "shown"), COMMANDS)
def test_commands(command, shown, tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    assert output_of(tmp_path, *shlex.split(command)) == shown


def test_python(monkeypatch):
    monkeypatch.chdir(ROOT)
    blocks = re.findall(r"```pycon\n(.*?)```", PAGES[ROOT / "docs/python.md"], re.S)
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks), {}, "python.md", None, 0)
    result = doctest.DocTestRunner().run(examples)
    assert result.attempted and not result.failed


def test_links_lead_somewhere():
    for page, text in PAGES.items():
        for name, anchor in re.findall(r"\]\((?!http)([^)#]+)#?([^)]*)\)", text):
            target = (page.parent / name).read_text("utf-8", errors="replace")  # may be a picture
            headings = re.findall(r"^#+ (.*)", target.lower(), re.M)
            assert anchor in ["", *(re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings)]


def test_the_table_of_formats_is_the_registry_s():
    rows = re.findall(r"^\| `(\w+)` \| (.*) \| (.*) \|$", PAGES[ROOT / "docs/files.md"], re.M)
    assert sorted(rows) == sorted((x.name, x.holds, x.ends_at) for x in FORMATS.values())
