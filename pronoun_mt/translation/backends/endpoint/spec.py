"""`--translator http://HOST:PORT/v1`"""

import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from pronoun_mt.errors import InputError, require_extra
from pronoun_mt.text.chunks import Context
from pronoun_mt.translation.protocol import (
    KEY_VARIABLE,
    Settings,
    TranslationBackend,
    TranslatorSpec,
)


def is_address(option: str | Path | None) -> bool:
    return re.match(r"https?://", str(option), re.IGNORECASE) is not None


def parse(option: str | Path, settings: Settings) -> TranslatorSpec | None:
    if not is_address(option):
        return None
    # No message repeats the address before it is known to hold no secret.
    try:
        address = urlsplit(str(option))
        is_whole = address.hostname and address.port != 0 and not re.search(r"\s", str(option))
    except ValueError:
        is_whole = False
    if not is_whole:
        raise InputError("an endpoint's address looks like http://localhost:11434/v1")
    if "@" in address.netloc or address.query or address.fragment:
        raise InputError(
            f"an endpoint's address can't have a password or a query; put the key in {KEY_VARIABLE}"
        )
    if not settings.model:
        raise InputError("an endpoint needs the name of its model: give --translator-model")
    if settings.concurrency < 1:
        raise InputError("an endpoint needs a concurrency of 1 or more")
    require_extra("openai", "llm")
    return Endpoint(address.geturl().rstrip("/").removesuffix("/chat/completions"), settings)


@dataclass(frozen=True)
class Endpoint(TranslatorSpec):
    """It never holds the key: each process reads that from its own environment."""

    url: str
    settings: Settings
    context = Context(before=8, after=3)

    def load(self, device: str) -> TranslationBackend:
        from pronoun_mt.translation.backends.endpoint.backend import EndpointBackend
        from pronoun_mt.translation.backends.endpoint.client import Client
        from pronoun_mt.translation.backends.endpoint.store import Store

        store = Store(self.fingerprint())
        return EndpointBackend(Client(self.url, self.settings), store, self.settings, self.context)

    def fingerprint(self) -> str:
        from pronoun_mt.translation.backends.endpoint.prompt import system_message

        return repr((self.url, self.settings.model, system_message(self.settings.instructions)))
