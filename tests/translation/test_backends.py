"""Users' own translators: a command, and tiny real models of each other kind."""

import itertools
import json
import os
import select
import shutil
import sys
from unittest import mock

import pytest
import sentencepiece
import torch
from helpers import SCRIPTED, invoke, needs, output_of, refusal, write
from warm_fairseq import fairseq

from pronoun_mt import Recoverer, Translator
from pronoun_mt.translation.backends import ctranslate
from pronoun_mt.translation.backends.command import split_command

SUBJECTS = {"我": "I", "你": "You", "": "Someone"}
PHRASES = {"不知道": "wondered", "确定吗": "checked", "走": "left", "买咖啡": "bought coffee"}
PAIRS = [(s + p, f"{SUBJECTS[s]} {PHRASES[p]}") for s, p in itertools.product(SUBJECTS, PHRASES)]
# Only recovery can turn "Someone" into the right person.
SOURCE, RECOVERED, RAW = (
    ["不知道", "", "确定吗"],
    ["I wondered", "", "I checked"],
    ["Someone wondered", "", "Someone checked"],
)


def python(code):
    return f"{sys.executable} -c '{code}'"


def assert_recovery_reaches(translator, folder):
    arguments = ["translate", write(folder / "zh", SOURCE), "--translator", translator]
    assert output_of(folder, *arguments, *SCRIPTED).splitlines() == RECOVERED
    assert output_of(folder, *arguments, "--no-recover").splitlines() == RAW


def test_a_command_gets_recovered_lines_and_no_shell(tmp_path):
    source = write(tmp_path / "zh", ["不知道", "", "好; $(touch ran)"])
    command = "sed 's/^/$HOME; /'"
    output = output_of(tmp_path, "translate", source, *SCRIPTED, "--translator", command)
    assert output.splitlines() == ["$HOME; 我不知道", "", "$HOME; 好; $(touch ran)"]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (python("exit(3)"), "failed with status 3"),
        (python("print(1)"), "was given 2 line(s) and returned 1"),
        (python("import time; time.sleep(60)"), "stalled"),
        (python('import sys; sys.stdout.buffer.write(b"\\xff\\n\\n")'), "other than UTF-8"),
        ("no-such-program --fast", "a command that can be run"),
    ],
)
def test_a_command_that_misbehaves(tmp_path, command, cause):
    output = write(tmp_path / "output", ["precious"])
    options = ["--translator", command, "--no-recover", "-o", output]
    options += ["--translator-timeout", 0.5] * (cause == "stalled")
    assert cause in refusal("translate", write(tmp_path / "zh", SOURCE), *options)
    assert output.read_text() == "precious\n"


@pytest.fixture(scope="module")
def pieces(tmp_path_factory):
    prefix = tmp_path_factory.mktemp("pieces") / "spm"
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=itertools.chain(*PAIRS * 5), model_prefix=prefix, vocab_size=70,
        model_type="bpe", hard_vocab_limit=False, minloglevel=2,
    )  # fmt: skip
    return prefix.with_suffix(".model")


def rows(output, kind):
    found = (line.split("\t") for line in output.stdout.splitlines() if line.startswith(f"{kind}-"))
    return [row[-1] for row in sorted(found, key=lambda row: int(row[0][2:]))]


@pytest.fixture(scope="module")
def stock(pieces, tmp_path_factory):
    """A model from plain fairseq, which has never heard of us."""
    pytest.importorskip("fairseq", reason="pip install '.[train]'")
    folder = tmp_path_factory.mktemp("stock")
    model = sentencepiece.SentencePieceProcessor(model_file=str(shutil.copy(pieces, folder)))
    for language, side in zip(("zh", "en"), zip(*PAIRS, strict=True), strict=True):
        write(
            folder / f"dict.{language}.txt",
            [f"{model.id_to_piece(i)} 1" for i in range(3, len(model))],
        )
        write(
            folder / f"train.zh-en.{language}",
            [" ".join(model.encode(x, out_type=str)) for x in side * 10],
        )
    options = """--arch transformer --encoder-layers 1 --decoder-layers 1 --encoder-embed-dim 32
        --encoder-ffn-embed-dim 64 --dropout 0 --optimizer adam --lr 0.005 --batch-size 12
        --max-update 150 --disable-validation --save-interval 15 --no-epoch-checkpoints
        --valid-subset train --cpu --num-workers 0 --data-buffer-size 0 --dataset-impl raw"""
    fairseq("train", folder, "--save-dir", folder, *options.split())
    return folder


def test_a_fairseq_checkpoint(stock, tmp_path):
    assert_recovery_reaches(stock / "checkpoint_last.pt", tmp_path)


def test_a_checkpoint_that_would_run_code_is_refused(tmp_path):
    class Payload:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    torch.save({"cfg": Payload()}, tmp_path / "model.pt")
    source = write(tmp_path / "zh", SOURCE)
    options = ["--translator", tmp_path / "model.pt", "-o", tmp_path / "out"]
    assert "was not loaded" in refusal("translate", source, *options)
    assert not (tmp_path / "ran").exists()


def interactive(stock, lines, *options):
    plugin = [
        "--user-dir",
        invoke("user-dir").output.strip(),
        "--task",
        "pronoun_aware_translation",
    ]
    plugin += ["--recovery-model", "scripted", "--cpu"]
    return fairseq("interactive", stock, *plugin, *options, stdin="\n".join(lines) + "\n")


def test_fairseq_interactive_recovers_for_a_stock_ensemble(stock):
    checkpoint = stock / "checkpoint_last.pt"
    options = [
        "--bpe",
        "sentencepiece",
        "--sentencepiece-model",
        stock / "spm.model",
        "--tokenizer",
        "moses",
        *("--source-lang", "zh", "--target-lang", "en"),
    ]
    output = interactive(stock, SOURCE, "--path", f"{checkpoint}:{checkpoint}", *options)
    assert rows(output, "D")[::2] == RECOVERED[::2]


def test_fairseq_interactive_takes_segmented_text(stock):
    output = interactive(stock, ["不 知 道"], "--path", stock / "checkpoint_last.pt")
    assert rows(output, "S") == ["我 不 知 道"]


@needs("fairseq")
def test_context_carries_across_buffers():
    from fairseq_plugins.interactive import BufferedRecovery

    lines = ["我妈妈病了", "去医院了吗", "不知道"]
    recoverer = Recoverer.load("scripted")
    buffered = BufferedRecovery(recoverer)
    ((_, last),) = [buffered.recover([line], None) for line in lines][-1]
    whole, alone = (
        recoverer.recover(part)[-1].pronouns[0].probability for part in (lines, lines[-1:])
    )
    assert last.pronouns[0].probability == pytest.approx(whole) != alone


def test_fairseq_generate_reads_recovered_data(stock, tmp_path):
    arguments = [
        "--test",
        write(tmp_path / "zh", SOURCE),
        "--reference",
        write(tmp_path / "en", RECOVERED),
    ]
    arguments += [
        "--source-dictionary",
        stock / "dict.zh.txt",
        "--target-dictionary",
        stock / "dict.en.txt",
    ]
    arguments += ["--sentencepiece", stock / "spm.model", *SCRIPTED, "-o", tmp_path / "data"]
    assert invoke("prepare", "translation", *arguments).exit_code == 0
    options = [
        "--user-dir",
        invoke("user-dir").output.strip(),
        "--post-process",
        "sentencepiece",
        *("--dataset-impl", "raw", "--required-batch-size-multiple", 1, "--cpu"),
    ]
    output = fairseq(
        "generate",
        tmp_path / "data",
        "--path",
        stock / "checkpoint_last.pt",
        *options,
        "--num-workers",
        0,
    )
    assert rows(output, "D")[::2] == rows(output, "T")[::2] == RECOVERED[::2]


@pytest.fixture(scope="module")
def marian(pieces, tmp_path_factory):
    transformers = pytest.importorskip("transformers", reason="pip install '.[hf]'")
    folder = tmp_path_factory.mktemp("marian")
    model = sentencepiece.SentencePieceProcessor(model_file=str(pieces))
    words = ["</s>", "<unk>", *map(model.id_to_piece, range(3, len(model))), "<pad>"]
    (folder / "vocab.json").write_text(
        json.dumps({word: index for index, word in enumerate(words)})
    )
    tokenizer = transformers.MarianTokenizer(str(pieces), str(pieces), str(folder / "vocab.json"))
    torch.manual_seed(0)
    sizes = {
        f"{side}_{key}": n
        for side in ("encoder", "decoder")
        for key, n in (("layers", 1), ("attention_heads", 2), ("ffn_dim", 64))
    }
    pad = len(words) - 1
    config = transformers.MarianConfig(
        vocab_size=len(words),
        d_model=32,
        dropout=0.0,
        pad_token_id=pad,
        decoder_start_token_id=pad,
        scale_embedding=True,
        init_std=0.1,
        **sizes,
    )
    network = transformers.MarianMTModel(config)
    chinese, english = map(list, zip(*PAIRS, strict=True))
    batch = tokenizer(chinese, text_target=english, padding=True, return_tensors="pt")
    batch["labels"][batch["labels"] == pad] = -100
    optimizer = torch.optim.Adam(network.parameters(), 0.005)
    for _ in range(150):
        optimizer.zero_grad()
        network(**batch).loss.backward()
        optimizer.step()
        # Marian starts from a zero vector, and CTranslate2 counts on that.
        network.get_input_embeddings().weight.data[pad] = 0
    network.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def test_a_hugging_face_model(marian, tmp_path):
    assert_recovery_reaches(marian, tmp_path)


def test_a_ctranslate2_folder(marian, tmp_path):
    from ctranslate2.converters import TransformersConverter

    folder = tmp_path / "converted"
    TransformersConverter(str(marian)).convert(str(folder))
    command = ["translate", write(tmp_path / "zh", SOURCE), "--translator", folder]
    command += ["-o", tmp_path / "out"]
    assert "copy source.spm" in refusal(*command)
    for name in ("source.spm", "target.spm"):
        shutil.copy(marian / name, folder)
    assert_recovery_reaches(folder, tmp_path)
    os.truncate(folder / "model.bin", 100)
    assert "can't load the translator" in refusal(*command)


def test_a_command_that_stalls_is_ended_with_its_children(tmp_path):
    held = tmp_path / "held"
    os.mkfifo(held)
    reader = os.open(held, os.O_RDONLY | os.O_NONBLOCK)
    options = ["--translator", f"sh -c 'sleep 300 >{held} & wait'", "--translator-timeout", 1]
    assert "stalled" in refusal(
        "translate",
        write(tmp_path / "zh", SOURCE),
        "--no-recover",
        *options,
        "-o",
        tmp_path / "out",
    )
    # A pipe reads as ended only once no process has it open for writing.
    assert select.select([reader], [], [], 60)[0] and os.read(reader, 1) == b""


@pytest.mark.parametrize(
    ("command", "windows", "words"),
    [
        (r"py C:\tools\mt.py .\x \\host\a", False, ["py", r"C:\tools\mt.py", r".\x", r"\\host\a"]),
        (r"""my\ mt 'a\b' "c\d" \"e""", False, ["my mt", r"a\b", r"c\d", '"e']),
        (r'"C:\My Tools\mt.exe" D:\ #1', True, [r"C:\My Tools\mt.exe", "D:\\", "#1"]),
    ],
)
def test_backslashes_in_a_command(command, windows, words):
    assert split_command(command, windows) == words


def test_a_hugging_face_folder_with_no_tokenizer(marian, tmp_path):
    for name in ("config.json", "model.safetensors"):
        shutil.copy(marian / name, tmp_path)
    options = ["--translator", tmp_path, "--no-recover", "-o", tmp_path / "out"]
    assert "has no tokenizer" in refusal("translate", write(tmp_path / "zh", SOURCE), *options)


@pytest.mark.parametrize("suffix", ["json", "txt"])
@pytest.mark.parametrize(
    ("codes", "source", "start"),
    [
        ("zho_Hans eng_Latn", "zho_Hans TEXT </s>", "eng_Latn"),
        ("<2de> <2en>", "<2en> TEXT </s>", None),
        ("[zh_CN] [en_XX] [ar_AR]", "TEXT </s> [zh_CN]", "[en_XX]"),
        ("zh_CN en_XX ar_AR af_ZA", "zh_CN TEXT </s>", "en_XX"),
        ("__zh__ __en__", "__zh__ TEXT </s>", "__en__"),
    ],
)
def test_language_tokens_are_set(pieces, tmp_path, monkeypatch, suffix, codes, source, start):
    """The published models are too large to test with, so the engine only records its input."""
    engine = mock.Mock()
    engine.translate_batch.return_value = [mock.Mock(hypotheses=[[start] * bool(start) + ["I"]])]
    monkeypatch.setattr(ctranslate, "open_engine", lambda folder, device: engine)
    shutil.copy(pieces, write(tmp_path / "model.bin", []).parent)
    tokens = ["</s>", *codes.split()]
    write(
        tmp_path / f"shared_vocabulary.{suffix}",
        tokens if suffix == "txt" else [json.dumps(tokens)],
    )
    assert Translator.load(tmp_path, recover=False).translate(["走"]) == ["I"]
    (sources,), options = engine.translate_batch.call_args
    text = sentencepiece.SentencePieceProcessor(model_file=str(pieces)).encode("走", out_type=str)
    assert sources == [source.replace("TEXT", " ".join(text)).split()]
    assert options["target_prefix"] == (start and [[start]])


def test_a_hub_model_is_converted_once_and_a_path_of_its_name_wins(marian, tmp_path, monkeypatch):
    download = mock.Mock(return_value=str(marian))
    monkeypatch.setattr("huggingface_hub.snapshot_download", download)
    assert_recovery_reaches("some/model", tmp_path)
    assert {call.args for call in download.call_args_list} == {("some/model",)}

    download.side_effect = OSError("no network")
    assert_recovery_reaches("some/model", tmp_path)
    command = ["translate", tmp_path / "zh", "--no-recover", "-o", tmp_path / "out", "--translator"]
    assert "Hugging Face hub: no network" in refusal(*command, "other/model")

    monkeypatch.chdir(tmp_path)
    (tmp_path / "some/model").mkdir(parents=True)
    assert "is not a model" in refusal(*command, "some/model")


@needs("transformers")
def test_a_real_model_from_the_hub(tmp_path, cache):
    """T5 knows no Chinese, but copies English, so the shields get the name and the sum across."""
    source = write(tmp_path / "zh", ["林小雨有35元"])
    options = ["--translator", "google-t5/t5-small", "--no-recover", "-o", tmp_path / "out"]
    result = invoke("translate", source, *options)
    if "can't be had" in result.output:
        pytest.skip("needs google-t5/t5-small from the Hugging Face hub")
    assert result.exit_code == 0, result.output
    assert all(kept in (tmp_path / "out").read_text() for kept in ("Lin Xiaoyu", "35 yuan"))
    (weights,) = cache.rglob("model.bin")
    assert weights.stat().st_size < 70e6  # a byte for each of its 60 million parameters
