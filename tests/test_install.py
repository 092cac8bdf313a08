import json
import subprocess
import sys
import zipfile

import pytest
from helpers import CHAT, ROOT, run

from pronoun_mt.bundles.folders import BUILT_IN, built_in_names, open_folder


@pytest.mark.parametrize(
    "command", ["", "recover", "translate", "train recovery", "prepare recovery"]
)
def test_help_does_not_import_torch(command):
    arguments = [sys.executable, "-X", "importtime", "-m", "pronoun_mt", *command.split(), "--help"]
    result = subprocess.run(arguments, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert "Usage:" in result.stdout and "click" in imported
    assert not imported & {"torch", "fairseq", "ctranslate2"}


def test_the_built_in_models_keep_to_their_size():
    sizes = [sum(path.stat().st_size for path in model.iterdir()) for model in BUILT_IN.iterdir()]
    assert max(sizes) <= 25e6 and sum(sizes) <= 80e6


def test_the_wheel_works_outside_the_checkout_without_the_extras(tmp_path):
    wheel = pytest.importorskip("hatchling.builders.wheel", reason="pip install '.[dev]'")
    (built,) = wheel.WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(built) as archive:
        archive.extractall(tmp_path)
    script = (
        "import sys; sys.modules.update(fairseq=None, eflomal=None, kenlm=None, ray=None);"
        "from pronoun_mt.cli.main import main; main()"
    )

    def installed(*arguments):
        command = [sys.executable, "-c", script, *arguments]
        return subprocess.run(
            command, cwd=tmp_path, capture_output=True, check=True
        ).stdout.decode()

    assert installed("user-dir").strip() == str(tmp_path.resolve() / "fairseq_plugins")
    assert (tmp_path / "fairseq_plugins/__init__.py").exists()
    assert installed("translate", CHAT) == run("translate", CHAT).stdout


def test_a_clone_that_converts_line_endings_keeps_the_stored_folders_whole(tmp_path):
    if not (ROOT / ".git").exists():
        pytest.skip("needs a git checkout")
    checkout = ["git", "-c", "core.autocrlf=true", "checkout-index", "-a", f"--prefix={tmp_path}/"]
    subprocess.run(checkout, cwd=ROOT, check=True)
    assert b"\r\n" in (tmp_path / "README.md").read_bytes()
    manifests = list(tmp_path.rglob("manifest.json"))
    assert len(manifests) > len(built_in_names())
    for manifest in manifests:
        open_folder(manifest.parent, json.loads(manifest.read_bytes())["kind"])
