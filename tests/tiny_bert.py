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


def save_tiny_roberta(folder, text, seed=1):
    """The same for a RoBERTa, with a tokeniser learnt from `text`."""
    from tokenizers import ByteLevelBPETokenizer
    from transformers import RobertaConfig, RobertaForMaskedLM

    tokeniser = ByteLevelBPETokenizer()
    specials = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    tokeniser.train_from_iterator(text, 500, 1, show_progress=False, special_tokens=specials)
    config = RobertaConfig(
        vocab_size=tokeniser.get_vocab_size(),
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=64,
        max_position_embeddings=514,
        layer_norm_eps=1e-5,
        initializer_range=0.1,
    )
    torch.manual_seed(seed)
    model = RobertaForMaskedLM(config).eval()
    with torch.no_grad():
        for parameter in model.parameters():
            parameter += 0.1 * torch.randn_like(parameter) * (parameter.ndim == 1)
    model.save_pretrained(folder)
    tokeniser.save(str(folder / "tokenizer.json"))
    return model
