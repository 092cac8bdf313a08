"""The protocol, against llama.cpp's real server. Its model knows no Chinese."""

import json
import os
import re
import shutil
import socket
import subprocess
import time
import urllib.request
from pathlib import Path

import pytest
from helpers import needs, refusal, run, write

MODEL, KEY = "HuggingFaceTB/SmolLM2-135M-Instruct", "a-key-for-this-test"
pytestmark = [
    needs("openai", "gguf", "huggingface_hub"),
    pytest.mark.skipif(
        not shutil.which("llama-server"), reason="needs llama-server: run .ci/tools"
    ),
]


def write_gguf(source, path):
    """The model in llama.cpp's format. Its own converter isn't in any package."""
    import gguf
    from safetensors.torch import load_file

    config, tokenizer, chat = (
        json.loads((source / f"{name}.json").read_bytes())
        for name in ("config", "tokenizer", "tokenizer_config")
    )
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])

    vocabulary = tokenizer["model"]["vocab"]
    tokens = sorted(vocabulary, key=vocabulary.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    kinds = {True: gguf.TokenType.CONTROL, False: gguf.TokenType.NORMAL}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([kinds[token in special] for token in tokens])
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_chat_template(chat["chat_template"])

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    head_size = config["hidden_size"] // config["num_attention_heads"]
    for name, weight in load_file(source / "model.safetensors").items():
        if re.search("[qk]_proj", name):  # llama.cpp rotates neighbouring pairs, and not halves
            halves = weight.reshape(-1, 2, head_size // 2, weight.shape[1])
            weight = halves.transpose(1, 2).reshape(weight.shape)
        values = weight.half() if weight.ndim > 1 else weight.float()
        writer.add_tensor(names.get_name(name, try_suffixes=[".weight"]), values.numpy())
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def is_ready(url):
    try:
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        return opener.open(f"{url}/health").status == 200
    except OSError:
        return False


@pytest.fixture
def url(tmp_path):
    from huggingface_hub import snapshot_download

    try:
        source = snapshot_download(MODEL, allow_patterns=["*.json", "model.safetensors"])
    except OSError:
        pytest.skip(f"needs {MODEL} from the Hugging Face hub")
    write_gguf(Path(source), model := tmp_path / "model.gguf")
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    options = f"--host 127.0.0.1 --port {port} --api-key {KEY} -c 2048 -np 1 -t 1 --seed 1"
    with subprocess.Popen(["llama-server", "-m", model, *options.split()]) as server:
        try:
            while not is_ready(f"http://127.0.0.1:{port}"):
                assert server.poll() is None
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()
            model.unlink()


def test_a_file_goes_through_llama_server(url, tmp_path):
    source = write(tmp_path / "zh", ["你好", "OK", "谢谢"])
    command = ["translate", source, "--no-recover", "--translator", url, "--translator-model", "m"]
    assert "401" in refusal(*command, "-o", tmp_path / "out")

    with_key = os.environ | {"PRONOUN_MT_API_KEY": KEY}
    first = run(*command, env=with_key)
    lines = first.stdout.splitlines()
    assert len(lines) == 3 and lines[1] == "OK" and all(lines)
    assert "gave no translation" not in first.stderr
    assert re.search(r"tokens used: [1-9][\d,]+ in, [1-9]", first.stderr)

    again = run(*command, env=with_key)
    assert again.stdout == first.stdout and "tokens used" not in again.stderr
