"""What a release stored still loads, exports and resumes. freeze.py wrote it: never regenerate."""

import json
import shutil

import pytest
from helpers import ROOT, invoke, needs, needs_parser, output_of
from released import uses
from warm_fairseq import train

from pronoun_mt.bundles.checkpoints import load_checkpoint
from pronoun_mt.bundles.folders import open_folder

RELEASES = [path.parent for path in sorted(ROOT.glob("tests/released/*/surface.jsonl"))]
MARKS = {"it": needs_parser, "labelled-lm": [needs_parser, needs("kenlm")]}
MARKS |= dict.fromkeys(["lm", "target-only-lm", "prediction"], needs("kenlm"))


def each(names):
    cases = [pytest.param(name, marks=MARKS.get(name, ())) for name in names]
    return pytest.mark.parametrize("name", cases)


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def release(request, tmp_path, monkeypatch):
    copy = shutil.copytree(request.param, tmp_path / "release")
    monkeypatch.chdir(copy)
    return copy


def assert_includes(now, then):
    """Later releases may add keys, and machines differ in the last digit."""
    if isinstance(then, dict):
        for key, value in then.items():
            assert_includes(now[key], value)
    elif isinstance(then, list):
        for pair in zip(now, then, strict=True):
            assert_includes(*pair)
    else:
        assert now == (pytest.approx(then, abs=3e-4) if isinstance(then, float) else then)


def assert_gives_what_it_gave(release, name, bundle):
    now = output_of(release, *uses.USES[name].split(), bundle).splitlines()
    then = (release / "outputs" / name).read_text("utf-8").splitlines()
    if "jsonl" in uses.USES[name]:
        now, then = ([json.loads(line) for line in lines] for lines in (now, then))
        assert any(record["pronouns"] for record in then)
    assert_includes(now, then)


def test_every_stored_folder_opens_whole(release):
    kinds = set()
    for manifest in release.rglob("manifest.json"):
        kind = json.loads(manifest.read_bytes())["kind"]
        kinds.add(open_folder(manifest.parent, kind).manifest["kind"])
    models = {"recovery", "translation", "prediction"}
    assert kinds >= {*models, *(f"{x}-data" for x in models), "it", "generation-data"}


@each(uses.USES)
def test_a_bundle_gives_what_it_gave(release, name):
    assert_gives_what_it_gave(release, name, name)


@pytest.mark.parametrize("name", uses.TRAINING)
def test_a_checkpoint_exports_to_the_same_model(release, name):
    assert invoke("export", f"{name}.checkpoints/checkpoint_last.pt", "-o", "new").exit_code == 0
    if name == "prediction":  # `train` went on to tune that bundle, and to add the n-grams
        weights = [(release / x / "weights.safetensors").read_bytes() for x in (name, "new")]
        assert weights[0] == weights[1]
    else:
        assert_gives_what_it_gave(release, name, "new")


@needs("fairseq")
@each(uses.TRAINING)
def test_training_resumes_on_the_prepared_data(release, name):
    log = train(*uses.training_command(name, uses.UPDATES + 2).split()[1:])
    assert f"@ {uses.UPDATES} updates" in log
    last = release / f"{name}.checkpoints/checkpoint_last.pt"
    assert load_checkpoint(last).updates == uses.UPDATES + 2
    assert output_of(release, *uses.USES[name].split(), name)
