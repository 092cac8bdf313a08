"""The pretrained encoder and its backend, on a tiny random BERT. Training has tests of its own."""

import json
import random
import shutil
import socket
from dataclasses import asdict

import numpy as np
import pytest
import torch
from helpers import CHAT, ROOT, documents, invoke, needs, output_of, refusal, run, write
from hypothesis import given, settings
from safetensors.torch import save_file
from tiny_bert import save_tiny_bert

from pronoun_mt import Recoverer, Segment
from pronoun_mt.bundles.folders import create_folder
from pronoun_mt.errors import InputError
from pronoun_mt.pretrained.base import checksum_of, load_base
from pronoun_mt.pretrained.linear import AdaptedLinear
from pronoun_mt.pretrained.location import BASE_VARIABLE
from pronoun_mt.recovery.networks.encoder.bundle import load_encoder
from pronoun_mt.recovery.networks.encoder.network import (
    ENCODER_LABELS,
    EncoderNetwork,
    EncoderSettings,
)
from pronoun_mt.recovery.networks.encoder.tiling import cut_tiles
from pronoun_mt.recovery.networks.encoder.windows import Tokeniser, collate_windows
from pronoun_mt.recovery.specs import parse_recoverer
from pronoun_mt.text.chunks import Chunk, cut_chunks

pytestmark = needs("transformers")

PHRASES = ["妈妈来了", "饿了", "天气不错", "真的吗？", "是啊", "不知道", "好的，下雨了。", "OK"]


def story(count, seed=1):
    rng = random.Random(seed)
    return [" ".join(rng.choices(PHRASES, k=rng.choice([1, 1, 1, 2, 25]))) for _ in range(count)]


@pytest.fixture(scope="module")
def bert(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bert")
    return folder, save_tiny_bert(folder)


def save_bundle(path, base_folder, name, **partner):
    """Random adapters and heads, which find a pronoun in many slots."""
    base = load_base(name, base_folder)
    torch.manual_seed(1)
    network = EncoderNetwork(EncoderSettings(name, checksum_of(base), 2, 4, 16, **partner), base)
    weights = {key: 0.3 * torch.randn(x.shape) for key, x in network.state_dict().items()}
    stored = {
        "architecture": "pretrained_encoder",
        "network": asdict(network.settings),
        "threshold": 0.1,
        "translation_threshold": 0.2,
    }
    with create_folder(path, "recovery", {"labels": ENCODER_LABELS, "settings": stored}) as folder:
        save_file(weights, folder / "weights.safetensors")
    return path


@pytest.fixture(scope="module")
def bundle(bert, tmp_path_factory):
    return save_bundle(tmp_path_factory.mktemp("bundle"), bert[0], str(bert[0]))


@pytest.fixture(scope="module")
def encoder(bundle):
    return Recoverer.load(bundle, device="cpu")


@pytest.fixture(scope="module")
def words():
    return Recoverer.load(device="cpu")


def probabilities(recoverer, lines):
    segments = [Segment(line) if isinstance(line, str) else line for line in lines]
    return recoverer.backend.score(Chunk([], segments, [])).probabilities


def window_of(tokeniser, *lines):
    pieces = [piece for line in tokeniser.pieces(list(map(Segment, lines))) for piece in line]
    return tokeniser.window(pieces, range(len(pieces)))


def test_before_training_it_is_the_masked_language_model_of_transformers(bert):
    network = EncoderNetwork(EncoderSettings(adapted_layers=2), load_base("", bert[0])).eval()
    torch.nn.init.zeros_(network.person.weight)
    torch.nn.init.zeros_(network.person.bias)
    tokeniser, first = network.tokeniser, np.array([0])
    windows = [
        tokeniser.with_masks(window_of(tokeniser, *lines), first, np.array([False]))
        for lines in (["饿了"], ["不知道", "天气不错，真的吗？"])
    ]
    batch = collate_windows(windows, 8)
    theirs = bert[1](batch.tokens, attention_mask=batch.is_token).logits[:, 1]
    columns = [tokeniser.id_of(pronoun) for pronoun in "我你他她它"]
    assert torch.allclose(network(batch).person[:, :5], theirs[:, columns], atol=1e-4)


def test_int8_gives_nearly_the_same_values_and_gradients_and_each_token_its_own_scale():
    torch.manual_seed(1)
    layer = AdaptedLinear(torch.randn(48, 32), torch.randn(48), rank=4)
    torch.nn.init.normal_(layer.up)
    x = (torch.randn(20, 32) * torch.logspace(-2, 2, 20)[:, None]).requires_grad_()

    def results():
        y = layer(x)
        return y, *torch.autograd.grad(y.square().sum(), [x, layer.down])

    exact = results()
    layer.quantise()
    for wanted, given_ in zip(exact, results(), strict=True):
        assert 0 < ((wanted - given_).norm(dim=1) / wanted.norm(dim=1)).max() < 0.03
    assert torch.allclose(layer(x[:1]), layer(x)[:1], atol=1e-6)


def test_a_cpu_without_fast_int8_gets_nearly_the_same_results(bundle, encoder, monkeypatch):
    monkeypatch.setattr("pronoun_mt.recovery.networks.encoder.network.has_fast_int8", bool)
    exact = probabilities(Recoverer.load(bundle, device="cpu"), story(20))
    assert np.median(np.abs(exact - probabilities(encoder, story(20))).sum(1)) < 0.1


def test_folding_the_adapters_in_changes_nothing(bundle):
    network = load_encoder(bundle, None).network
    batch = collate_windows([window_of(network.tokeniser, *PHRASES)])
    before = network(batch).by_label()
    network.freeze(quantise=False)
    assert not list(network.upper.parameters())
    assert torch.allclose(network(batch).by_label(), before, atol=1e-3)


def test_tokens_slots_and_masks(bert):
    tokens = load_base("", bert[0]).tokens
    tokeniser = Tokeniser(tokens)
    window = window_of(tokeniser, "<i>媽媽 Playing</i>", "“帽子???”")

    def spelt(ids):
        return " ".join(tokens[token] for token in ids)

    assert spelt(window.tokens) == "[CLS] 妈 妈 ， play ##ing [SEP] 「 帽 子 ？ 」 [SEP]"
    assert spelt(window.tokens[window.slots]) == "妈 ， play [SEP] 帽 ？"
    masked = tokeniser.with_masks(window, np.array([0, 4]), np.array([False, True]))
    assert spelt(masked.tokens) == (
        "[CLS] [MASK] 妈 妈 ， play ##ing [SEP] 「 [MASK] 的 帽 子 ？ 」 [SEP]"
    )
    assert spelt(masked.tokens[masked.slots]) == "[MASK] [MASK]"


@pytest.mark.parametrize("sizes", [[1] * 90, [69] * 20, [1, 69, 5, 30] * 20])
@pytest.mark.parametrize("different", [1, 1000])
def test_tiles_cover_each_utterance_once_in_bounded_windows(sizes, different):
    utterances = [[index % different] * size for index, size in enumerate(sizes)]
    tiles = list(cut_tiles(utterances))
    covered = [tile.window.start + index for tile in tiles for index in tile.scored]
    assert covered == list(range(len(sizes)))
    assert max(sum(sizes[tile.window]) for tile in tiles) < 400


@pytest.mark.parametrize("lines", [story(70), [PHRASES[n * n % 7] for n in range(90)]])
def test_results_do_not_depend_on_the_batch_size(bundle, encoder, lines):
    lines = [*lines, "", *story(24, 2), "[doc]", *PHRASES]
    speakers = [random.Random(n).choice(["甲", "乙", None]) for n in range(len(lines))]
    expected = encoder.recover(lines, speakers)
    assert sum(len(line.pronouns) for line in expected) > 50
    for size in (1, 17):
        recoverer = Recoverer.load(bundle, device="cpu", batch_size=size)
        for got, wanted in zip(recoverer.recover(lines, speakers), expected, strict=True):
            assert got.recovered == wanted.recovered
            assert [p.probability for p in got.pronouns] == pytest.approx(
                [p.probability for p in wanted.pronouns], abs=1e-6
            )


def test_jobs_give_the_same_file_with_the_base_in_a_folder(bert, tmp_path, monkeypatch):
    bundle = save_bundle(tmp_path / "bundle", bert[0], "nobody/nothing")
    monkeypatch.setenv(BASE_VARIABLE, str(bert[0]))
    arguments = [
        write(tmp_path / "zh", [PHRASES[n * n % 101 % 8] for n in range(1100)]),
        "--model",
        bundle,
        "--output-format",
        "jsonl",
    ]
    alone = output_of(tmp_path, "recover", *arguments)
    assert run("recover", *arguments, "--jobs", 2).stdout == alone


def test_a_window_reads_its_document_and_its_speakers_and_no_other_document(encoder):
    alone = probabilities(encoder, ["饿了"])

    def change(*before, speaker=None):
        last = probabilities(encoder, [*before, Segment("饿了", speaker=speaker)])[-len(alone) :]
        return np.abs(last - alone).max()

    assert change("妈妈来了", "") < 1e-6 and change("妈妈来了", "[doc]") < 1e-6
    assert change("妈妈来了") > 1e-3
    turns = {change(Segment("妈妈来了", speaker="甲"), speaker=x) for x in ("甲", "乙", None)}
    assert len(turns) == 3


@settings(max_examples=15)
@given(documents)
def test_any_text_has_the_slots_that_the_word_networks_have(encoder, words, lines):
    chunk = Chunk([], [Segment(line) for line in [*lines, "…" * 700, "好，" * 400]], [])
    ours, theirs = encoder.backend.score(chunk), words.backend.score(chunk)
    assert all(np.array_equal(a, b) for a, b in zip(ours[:3], theirs[:3], strict=True))
    assert np.allclose(ours.probabilities.sum(1), 1, atol=1e-4)


def test_a_partner_has_its_share_of_the_scores_and_of_the_fingerprint(bert, encoder, tmp_path):
    partner = shutil.copytree(ROOT / "tests/released/v1/dialogue_attention", tmp_path / "partner")
    options = {"partner": str(partner), "partner_weight": 0.25}
    both = save_bundle(tmp_path / "both", bert[0], str(bert[0]), **options)
    own = probabilities(encoder, PHRASES)
    theirs = probabilities(Recoverer.load(partner, device="cpu"), PHRASES)[:, : own.shape[1]]
    mean = own**0.75 * theirs**0.25
    mixed = probabilities(Recoverer.load(both, device="cpu"), PHRASES)
    assert np.allclose(mixed, mean / mean.sum(1, keepdims=True), atol=1e-4)

    before = parse_recoverer(both).fingerprint()
    (partner / "weights.safetensors").write_text("other weights")
    assert parse_recoverer(both).fingerprint() != before


def test_text_without_a_line_to_read(encoder):
    assert [line.text for line in encoder.recover(["", "[doc]"])] == ["", "[doc]"]


def test_explain_shares_each_slots_attention_among_the_lines_of_its_window(
    bundle, encoder, tmp_path
):
    lines = [Segment(line) for line in ["是啊", "", "妈妈来了", "饿了"]]
    chunk = Chunk([], lines, [])
    (window,) = encoder.backend.attention(chunk, [len(encoder.backend.score(chunk).lines) - 1])
    assert [(part.line, part.span) for part in window] == [(2, (0, 4)), (3, (0, 2))]
    assert sum(word[2] for part in window for word in part.words) == pytest.approx(1, abs=1e-4)
    page = output_of(tmp_path, "explain", write(tmp_path / "zh", PHRASES), "--model", bundle)
    assert "天气" in page


def test_another_base_is_refused(bundle, bert, tmp_path, monkeypatch):
    other = tmp_path / "other"
    save_tiny_bert(other, seed=2)
    monkeypatch.setenv(BASE_VARIABLE, str(other))
    with pytest.raises(InputError, match="was trained on"):
        Recoverer.load(bundle)
    shutil.copy(bert[0] / "model.safetensors", other)
    Recoverer.load(bundle)
    tokens = (other / "vocab.txt").read_text("utf-8")
    (other / "vocab.txt").write_text(tokens.replace("他\n她", "她\n他"), "utf-8")
    with pytest.raises(InputError, match="was trained on"):
        Recoverer.load(bundle)


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("model.safetensors", None, "lacks model.safetensors"),
        ("model.safetensors", "half a file", "is damaged"),
        ("config.json", '{"model_type": "gpt2", "hidden_act": "gelu"}', "not a BERT"),
    ],
)
def test_a_bad_base_folder_is_named(bundle, bert, tmp_path, monkeypatch, file, content, message):
    folder = shutil.copytree(bert[0], tmp_path / "base")
    (folder / file).write_text(content) if content else (folder / file).unlink()
    monkeypatch.setenv(BASE_VARIABLE, str(folder))
    output = refusal(
        "recover", write(tmp_path / "zh", PHRASES), "--model", bundle, "-o", tmp_path / "out"
    )
    assert message in output and str(folder) in output


@pytest.fixture
def hub_cache(tmp_path, monkeypatch):
    """An empty cache. Every connection fails, and is counted."""
    attempts = []

    def refuse(*arguments, **options):
        attempts.append(arguments)
        raise socket.gaierror("no network")

    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    return tmp_path / "cache", attempts


def test_with_no_network_a_cached_base_works_and_a_missing_one_is_explained(
    bert, tmp_path, hub_cache
):
    bundle = save_bundle(tmp_path / "bundle", bert[0], "someone/tiny")
    arguments = ["recover", write(tmp_path / "zh", PHRASES), "--model", bundle]
    message = refusal(*arguments, "-o", tmp_path / "out")
    assert "hf download someone/tiny" in message and "--base-model DIR" in message

    cache, attempts = hub_cache
    attempts.clear()
    repository, commit = cache / "models--someone--tiny", "0" * 40
    shutil.copytree(bert[0], repository / "snapshots" / commit)
    (repository / "refs").mkdir(exist_ok=True)
    (repository / "refs/main").write_text(commit)
    assert invoke(*arguments, "-o", tmp_path / "out").exit_code == 0
    assert not attempts


def test_a_bundle_that_was_edited_is_damaged(bundle, tmp_path):
    copy = shutil.copytree(bundle, tmp_path / "copy")
    manifest = json.loads((copy / "manifest.json").read_bytes())
    manifest["settings"]["network"]["adapter_rank"] = 5
    (copy / "manifest.json").write_text(json.dumps(manifest))
    with pytest.raises(InputError, match="damaged"):
        Recoverer.load(copy)


def test_the_built_in_model_runs_on_the_real_base_in_any_batch_size():
    """The base comes from the hub, unless it is cached."""
    lines = CHAT.read_text("utf-8").splitlines()[:3]
    large = Recoverer.load("zh-recovery-large", device="cpu", threshold=1e-3)
    whole = large.recover(lines)
    assert any(line.pronouns for line in whole)
    chunks = cut_chunks(map(Segment, lines), large.context, 1)
    apart = [line for chunk in chunks for line in large.decide(chunk, large.score(chunk))]
    assert [line.recovered for line in apart] == [line.recovered for line in whole]
