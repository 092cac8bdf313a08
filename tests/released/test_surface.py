"""A program written against a release keeps working: names may be added, and none may change."""

import json

import pytest
from helpers import ROOT, needs
from released import surface

RECORDED = [
    json.loads(line)
    for path in sorted(ROOT.glob("tests/released/*/surface.jsonl"))
    for line in path.read_text().splitlines()
]


def recorded(part):
    return [pytest.param(name, then, id=name) for kind, name, then in RECORDED if kind == part]


@pytest.mark.parametrize(("name", "then"), recorded("commands"))
def test_a_command_takes_what_it_took(name, then):
    now = surface.commands()[name]
    for flag, old in then["options"].items():
        new = now["options"][flag]
        assert new["values"] == old["values"] and new["repeats"] >= old["repeats"], flag
        assert set(old["choices"]) <= set(new["choices"]), flag
    for flag, new in now["options"].items():
        assert not new["required"] or then["options"][flag]["required"], flag

    count = len(then["arguments"])
    for old, new in zip(then["arguments"], now["arguments"][:count], strict=True):
        assert new["count"] in (old["count"], -1) and new["required"] <= old["required"]
    assert not any(added["required"] for added in now["arguments"][count:])


@pytest.mark.parametrize(("name", "then"), recorded("public_names"))
def test_a_public_name_takes_what_it_took(name, then):
    now = surface.public_names()[name]
    assert set(then["bases"]) <= set(now["bases"])
    positional = [p for p in then["parameters"] if p["positional"]]
    assert now["parameters"][: len(positional)] == positional
    defaults = {p["name"]: p["default"] for p in now["parameters"]}
    for old in then["parameters"]:
        assert defaults.pop(old["name"]) == old["default"]
    assert None not in defaults.values(), "a new parameter needs a default"


@needs("fairseq")
@pytest.mark.parametrize(("name", "options"), recorded("fairseq_names"))
def test_fairseq_knows_the_name_and_its_options(name, options):
    assert set(options) <= set(surface.fairseq_names()[name])
