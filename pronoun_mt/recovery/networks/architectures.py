"""The recovery networks, by the names that fairseq's `--arch` and a bundle's manifest use."""

from typing import Any

from pronoun_mt.recovery.networks.baselines import MEPR, NRM, MEPRSettings, NRMSettings
from pronoun_mt.recovery.networks.dialogue import DialogueNetwork, DialogueSettings
from pronoun_mt.recovery.networks.ndpr import NDPR, NDPRSettings
from pronoun_mt.recovery.networks.network import Network

ARCHITECTURES: dict[str, tuple[type[Network], type]] = {
    "dialogue_attention": (DialogueNetwork, DialogueSettings),
    "ndpr": (NDPR, NDPRSettings),
    "nrm": (NRM, NRMSettings),
    "mepr": (MEPR, MEPRSettings),
}


def build_network(architecture: str, settings: dict[str, Any]) -> Network:
    network, settings_type = ARCHITECTURES[architecture]
    return network(settings_type(**settings))
