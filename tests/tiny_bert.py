"""A BERT with random weights, small enough to train in seconds, saved as transformers saves one."""

import torch

SPECIALS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
CHARACTERS = "我你他她它们的妈姐爸哥小狗猫来了饿天气不错真吗是啊好下雨知道帽子，。？「」"


def save_tiny_bert(folder, seed=1):
    from transformers import BertConfig, BertForMaskedLM

    tokens = [*SPECIALS, *CHARACTERS, "ok", "play", "##ing"]
    config = BertConfig(
        vocab_size=len(tokens),
        hidden_size=32,
        num_hidden_layers=3,
        num_attention_heads=2,
        intermediate_size=64,
        initializer_range=0.1,
    )
    torch.manual_seed(seed)
    model = BertForMaskedLM(config).eval()
    with torch.no_grad():  # biases start at zero and gains at one, which would hide a lost one
        for parameter in model.parameters():
            parameter += 0.1 * torch.randn_like(parameter) * (parameter.ndim == 1)
    model.save_pretrained(folder)
    (folder / "vocab.txt").write_text("".join(token + "\n" for token in tokens), "utf-8")
    return model
