"""An NDPR bundle, checkpoint and data from before calibration, with the output they gave."""

import json
import shutil

import pytest
from helpers import ROOT, invoke, needs, run

from pronoun_mt import Recoverer
from pronoun_mt.bundles.checkpoints import load_checkpoint

STORED = ROOT / "tests/released/early-ndpr"
RECORDS = list(map(json.loads, (STORED / "recovered.jsonl").read_bytes().splitlines()))


def recovered(bundle):
    return Recoverer.load(bundle).recover(record["text"] for record in RECORDS)


def test_the_bundle_and_a_new_export_of_its_checkpoint_give_the_same_output(tmp_path):
    assert invoke("export", STORED / "checkpoint_last.pt", "-o", tmp_path / "new").exit_code == 0
    expected = [pronoun["probability"] for record in RECORDS for pronoun in record["pronouns"]]
    for results in map(recovered, (STORED / "recovery", tmp_path / "new")):
        assert [line.recovered for line in results] == [record["recovered"] for record in RECORDS]
        probabilities = [pronoun.probability for line in results for pronoun in line.pronouns]
        assert probabilities == pytest.approx(expected, abs=1e-4) and expected


@needs("fairseq")
def test_its_training_resumes(tmp_path):
    shutil.copy(STORED / "checkpoint_last.pt", tmp_path)
    options = ["-o", tmp_path / "new", "--checkpoints", tmp_path, "--max-updates", 83]
    result = run("train", "recovery", STORED / "recovery-data", *options)
    assert "@ 80 updates" in result.stderr and result.stdout == ""
    assert load_checkpoint(tmp_path / "checkpoint_last.pt").updates == 83
    assert [x.recovered for x in recovered(tmp_path / "new")] == [r["recovered"] for r in RECORDS]
