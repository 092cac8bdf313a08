import json
import os
import shutil
import subprocess
import sys

import pytest
import torch
from helpers import CHAT, ROOT, SCRIPTED, command_line, invoke, output_of, refusal, run, write

from pronoun_mt.bundles.folders import BUILT_IN, create_folder, open_folder

MODELS = [("recover", "--model", "zh-recovery"), ("translate", "--translator", "zh-en")]


@pytest.mark.parametrize("command", ["recover", "translate"])
def test_empty_input_gives_empty_output(tmp_path, command):
    assert output_of(tmp_path, command, write(tmp_path / "empty", [])) == ""


@pytest.mark.parametrize("command", ["recover", "translate", "export"])
def test_a_missing_file(tmp_path, command):
    assert "absent: No such file" in refusal(command, tmp_path / "absent", "-o", tmp_path / "out")
    assert not list(tmp_path.iterdir())


def test_an_existing_output_survives_a_run_that_fails_half_way(tmp_path):
    output = write(tmp_path / "output", ["precious"])
    source = write(tmp_path / "source", ["不知道"] * 1000 + ["好" * 200_000])
    assert "line 1001" in refusal("recover", source, *SCRIPTED, "-o", output)
    assert output.read_text() == "precious\n"
    assert sorted(tmp_path.iterdir()) == [output, source]


@pytest.mark.parametrize("command", ["recover", "translate"])
def test_cuda_without_a_gpu(command):
    hidden = os.environ | {"CUDA_VISIBLE_DEVICES": ""}
    result = run(command, CHAT, "--device", "cuda", check=False, env=hidden)
    assert (result.returncode, result.stdout) == (1, "")
    assert (
        result.stderr
        == "Error: can't use device cuda: no CUDA GPU is available; use --device cpu\n"
    )


def test_bad_usage_exits_with_two():
    assert invoke("recover", CHAT, "--device", "tpu").exit_code == 2
    assert invoke("prepare", "recovery", "--valid", CHAT, "-o", "x").exit_code == 2


@pytest.mark.parametrize(
    ("module", "extra", "arguments"),
    [
        ("fairseq", "train", ["train", "recovery", "data"]),
        ("eflomal", "prepare", ["prepare", "recovery", "--parallel", CHAT, CHAT, "--valid", CHAT]),
    ],
)
def test_a_missing_extra_gives_the_install_command(tmp_path, monkeypatch, module, extra, arguments):
    monkeypatch.setitem(sys.modules, module, None)
    assert f"pip install '.[{extra}]'" in refusal(*arguments, "-o", tmp_path / "out")


def edit_manifest(**changes):
    def damage(bundle):
        manifest = json.loads((bundle / "manifest.json").read_bytes())
        (bundle / "manifest.json").write_text(json.dumps(manifest | changes))

    return damage


def largest(bundle):
    return max(bundle.iterdir(), key=lambda path: path.stat().st_size)


@pytest.mark.parametrize(("command", "option", "name"), MODELS)
@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda bundle: os.truncate(largest(bundle), 1000), "doesn't match its checksum"),
        (lambda bundle: largest(bundle).unlink(), "is missing"),
        (lambda bundle: (bundle / "manifest.json").write_text("{"), "not valid JSON"),
        (lambda bundle: (bundle / "manifest.json").write_text("[]"), "needs a kind"),
        (edit_manifest(settings={}), "is damaged: no '"),
        (edit_manifest(kind="other"), 'is of kind "other"'),
        (edit_manifest(format_version=99), "upgrade pronoun-mt"),
        (edit_manifest(files={"../secret": ""}), "outside its folder"),
        (shutil.rmtree, "neither a folder nor a built-in model"),
    ],
)
def test_a_damaged_bundle(tmp_path, command, option, name, damage, cause):
    bundle = shutil.copytree(BUILT_IN / name, tmp_path / "bundle")
    damage(bundle)
    assert cause in refusal(command, CHAT, option, bundle, "-o", tmp_path / "out")


@pytest.mark.parametrize(("command", "option"), [model[:2] for model in MODELS])
def test_a_folder_that_is_no_bundle(tmp_path, command, option):
    assert "has no manifest.json" in refusal(command, CHAT, option, tmp_path, "-o", tmp_path / "o")


def test_the_wrong_kind_of_bundle(tmp_path):
    message = refusal("recover", CHAT, "--model", "zh-en", "-o", tmp_path / "out")
    assert 'is of kind "translation", and "recovery" is needed' in message


def test_a_checkpoint_cannot_run_code(tmp_path):
    class Payload:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    torch.save({"cfg": Payload()}, tmp_path / "evil.pt")
    assert "was not loaded" in refusal("export", tmp_path / "evil.pt", "-o", tmp_path / "out")
    assert not (tmp_path / "ran").exists()


def test_files_that_are_not_checkpoints(tmp_path):
    torch.save({"weights": torch.zeros(1)}, tmp_path / "other.pt")
    assert "not a checkpoint" in refusal("export", tmp_path / "other.pt", "-o", tmp_path / "out")
    assert "damaged" in refusal("export", CHAT, "-o", tmp_path / "out")


def test_parallel_files_of_unequal_length(tmp_path):
    chinese, english = write(tmp_path / "zh", ["好", "走"]), write(tmp_path / "en", ["Good."])
    pair = [chinese, english]
    message = refusal(
        "prepare", "translation", "--parallel", *pair, "--valid", *pair, "-o", tmp_path / "out"
    )
    assert f"{chinese} has 2 lines and {english} has 1" in message


def test_a_folder_of_the_users_is_never_replaced(tmp_path):
    labelled = write(tmp_path / "labelled", ["<我>不知道"])
    message = refusal(
        "prepare", "recovery", "--labelled", labelled, "--valid", labelled, "-o", tmp_path
    )
    assert "choose another output" in message
    assert list(tmp_path.iterdir()) == [labelled]


def test_a_folder_is_replaced_whole_or_not_at_all(tmp_path):
    for text in ("first", "second"):
        with create_folder(tmp_path / "out", "test", {}) as folder:
            (folder / "file").write_text(text)
    with pytest.raises(KeyboardInterrupt), create_folder(tmp_path / "out", "test", {}) as folder:
        (folder / "file").write_text("third")
        raise KeyboardInterrupt
    assert open_folder(tmp_path / "out", "test").file("file").read_text() == "second"
    assert list(tmp_path.iterdir()) == [tmp_path / "out"]


def test_a_closed_pipe_ends_quietly(tmp_path):
    command = command_line("recover", write(tmp_path / "a", ["好"] * 99_999), *SCRIPTED)
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


def test_without_kenlm_only_n_gram_commands_stop_and_they_say_how_to_get_it(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "kenlm", None)
    stored = ROOT / "tests/released/v1"
    task = stored / "french/valid.data"
    for command in (["train", "lm", task.parent], ["predict", task, "--model", stored / "lm"]):
        assert "--python 3.12" in refusal(*command, "-o", tmp_path / "out")
    assert output_of(tmp_path, "predict", task)
