"""What holds for a translation bundle, whatever its weights."""

import json
import os
import shutil
import subprocess

import pytest
from helpers import command_line, documents, output_of, run, write
from hypothesis import given, settings

from pronoun_mt import Translator
from pronoun_mt.bundles.folders import BUILT_IN
from pronoun_mt.text.segment import has_chinese
from pronoun_mt.translation.protocol import Settings
from pronoun_mt.translation.specs import parse_translator


@pytest.fixture(scope="module")
def translator():
    return Translator.load(recover=False, device="cpu")


@given(documents)
@settings(max_examples=10)
def test_a_translation_does_not_depend_on_its_batch(translator, lines):
    assert translator.translate(lines[:6]) == [translator.translate([x])[0] for x in lines[:6]]


@pytest.mark.parametrize(
    "kept", ["😀👍🏽", "https://example.org/a?b=1", "iPhone", "nǐ hǎo", "こんにちは", "13800138000"]
)
def test_what_is_not_chinese_survives(translator, kept):
    (english,) = translator.translate([f"我喜欢 {kept}"])
    assert kept in english and not has_chinese(english)


def test_the_built_in_models_work_together(tmp_path):
    output = output_of(tmp_path, "translate", write(tmp_path / "zh", ["[doc]", "不知道。"]))
    assert output.startswith("[doc]\n") and output.isascii() and len(output.split()) > 1


@pytest.mark.parametrize("threshold", [None, 0.3])
def test_a_bundle_may_ask_for_its_own_threshold(tmp_path, threshold):
    bundle = shutil.copytree(BUILT_IN / "zh-en", tmp_path / "bundle")
    manifest = json.loads((bundle / "manifest.json").read_bytes())
    manifest["settings"]["recovery_threshold"] = threshold
    (bundle / "manifest.json").write_text(json.dumps(manifest))
    assert parse_translator(bundle, Settings()).load("cpu").recovery_threshold == threshold


@pytest.mark.parametrize(("options", "is_told"), [([], True), (["--translator", "cat"], False)])
def test_a_terminal_is_told_that_the_built_in_translator_gives_a_draft(options, is_told):
    screen, terminal = os.openpty()
    command = command_line("translate", "--no-recover", *options)
    subprocess.run(
        command, input="好".encode(), stdout=subprocess.PIPE, stderr=terminal, check=True
    )
    os.write(terminal, b"end")
    assert (b"rough draft" in os.read(screen, 1000)) == is_told
    os.close(screen)
    os.close(terminal)


def test_a_pipe_is_told_nothing():
    assert run("translate", "--no-recover", stdin="好".encode()).stderr == ""
