"""Running a prediction bundle: any of an n-gram model, a network and an encoder."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pronoun_mt.bundles.folders import open_model
from pronoun_mt.devices import choose_gpu, mixed_precision, send
from pronoun_mt.errors import InputError
from pronoun_mt.it_function.labelling import it_model_in
from pronoun_mt.it_function.protocol import ItModel
from pronoun_mt.ngram.model import LanguageModel
from pronoun_mt.prediction import formats
from pronoun_mt.prediction.classes import FRENCH
from pronoun_mt.prediction.features import Featuriser
from pronoun_mt.prediction.it_labels import label_task_sentences
from pronoun_mt.prediction.lexicon import Lexicon
from pronoun_mt.prediction.ngram_predictor import NgramPredictor
from pronoun_mt.prediction.passages import passages
from pronoun_mt.prediction.task_data import style_of
from pronoun_mt.prediction.task_files import Sentence

DEFAULT_MODEL = "en-fr"
Scores = NDArray[np.float64]  # [slots, classes]

_BATCH_SIZE = 1024


class Predictor:
    def __init__(self, model: str | Path | None = None, device: str = "auto") -> None:
        self.bundle = open_model(model or DEFAULT_MODEL, formats.MODEL_KIND)
        self._device = device
        self._ngrams: dict[str, NgramPredictor] = {}
        with self.bundle.reading():
            self.settings: Mapping[str, Any] = self.bundle.manifest["settings"]
            self.styles: Mapping[str, Mapping[str, Any]] = self.settings["styles"]
            self._network = self._load_network(device) if "network" in self.settings else None
            self._encoder = self._load_encoder(device) if "encoder" in self.settings else None

    def predict(
        self, sentences: Sequence[Sentence], prior_weight: float | None = None
    ) -> list[list[str]]:
        """The classes of each sentence's slots. `prior_weight` overrides the tuned one."""
        best = iter(self.scores(sentences, style_of(sentences), prior_weight).argmax(1).tolist())
        return [[FRENCH[next(best)] for _ in sentence.slots] for sentence in sentences]

    def scores(
        self, sentences: Sequence[Sentence], style: str, prior_weight: float | None = None
    ) -> Scores:
        """Log probabilities."""
        if not any(sentence.slots for sentence in sentences):
            return np.zeros((0, len(FRENCH)))
        if style not in self.styles:
            raise InputError(
                f"this French is {style}, and {self.bundle.path} was trained only on "
                f"{' and '.join(self.styles)} text"
            )
        with self.bundle.reading():
            tuned = dict(self.styles[style])
            if prior_weight is not None:
                tuned["prior_weight"] = prior_weight
            network = self.network_scores(sentences, style) if self._network else None
            ngram = self.ngram_scores(sentences, style) if "ngram" in self.settings else None
            encoder = self.encoder_scores(sentences, style) if self._encoder else None
            return combine(network, ngram, tuned, encoder)

    @cached_property
    def lexicon(self) -> Lexicon:
        with self.bundle.reading():
            return Lexicon.from_json(self.bundle.file(formats.LEXICON).read_bytes())

    @cached_property
    def _featuriser(self) -> Featuriser:
        return Featuriser(self.lexicon)

    @cached_property
    def _it_model(self) -> ItModel:
        return it_model_in(self.bundle, self._device)

    def network_scores(self, sentences: Sequence[Sentence], style: str) -> Scores:
        import torch

        rows = torch.from_numpy(self._featuriser.rows(sentences, style))
        assert self._network is not None
        device = self._network.output.weight.device
        with torch.inference_mode(), mixed_precision(device):
            logits = [self._network(send(batch, device)) for batch in rows.split(_BATCH_SIZE)]
        return torch.cat(logits).cpu().double().numpy()

    def encoder_scores(self, sentences: Sequence[Sentence], style: str) -> Scores:
        """It learnt from a sample that favours rare classes, so the real prior is put back."""
        assert self._encoder is not None
        found = list(passages(sentences, style, self.lexicon.nouns))
        real, sampled = self.styles[style]["class_counts"], self.settings["encoder_class_counts"]
        return np.asarray(self._encoder.log_probabilities(found) + _log(real) - _log(sampled))

    def ngram_scores(self, sentences: Sequence[Sentence], style: str) -> Scores:
        labels: Sequence[Mapping[int, str]] = [{}] * len(sentences)
        if self.settings["ngram"]["it_labels"]:
            labels = list(label_task_sentences(self._it_model, sentences))
        return self.ngram(style).log_probabilities(sentences, style, labels)

    def ngram(self, style: str) -> NgramPredictor:
        if style not in self._ngrams:
            self._ngrams[style] = NgramPredictor(
                LanguageModel.load_xz(self.bundle.file(formats.arpa_name(style))),
                self.settings["ngram"]["order"],
                self.styles[style].get("fillers"),
                self.styles[style].get("none_penalty", 0.0),
            )
        return self._ngrams[style]

    def _load_network(self, device: str) -> Any:
        # An n-gram bundle starts seconds sooner without torch.
        import torch
        from safetensors.torch import load_file

        from pronoun_mt.prediction.network import AntecedentNetwork, NetworkSettings

        gpu = choose_gpu(device, torch.cuda.device_count)
        network = AntecedentNetwork(NetworkSettings(**self.settings["network"])).eval()
        network.load_state_dict(load_file(self.bundle.file(formats.WEIGHTS)))
        return network if gpu is None else network.cuda(gpu)

    def _load_encoder(self, device: str) -> Any:
        from pronoun_mt.pretrained.classifier import load_classifier

        weights = self.bundle.file(formats.ENCODER_WEIGHTS).read_bytes()
        return load_classifier(self.settings["encoder"], weights, self.bundle.path, device)


def combine(
    network: Scores | None,
    ngram: Scores | None,
    tuned: Mapping[str, Any],
    encoder: Scores | None = None,
) -> Scores:
    """Macro recall values rare classes as much as common ones, so the prior is divided out."""
    if network is not None and ngram is not None:
        scores = (1 - tuned["ngram_weight"]) * network + tuned["ngram_weight"] * ngram
    else:
        scores = ngram if network is None else network
    if encoder is not None:
        scores = (1 - tuned["encoder_weight"]) * scores + tuned["encoder_weight"] * encoder
    scores = scores - tuned["prior_weight"] * _log(tuned["class_counts"])
    return np.asarray(scores - np.logaddexp.reduce(scores, axis=1, keepdims=True))


def _log(counts: Sequence[int]) -> NDArray[np.float64]:
    """A class that training never saw counts as the commonest, and so gets no lift."""
    return np.log(np.array([count or max(counts) for count in counts], dtype=np.float64))
