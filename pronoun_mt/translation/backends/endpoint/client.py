"""One chat request at a time to an endpoint: its key, its retries, and what it can't do."""

import email.utils
import json
import logging
import os
import random
import re
import threading
import time
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

import openai

from pronoun_mt.errors import InputError, PronounMTError, SetupError
from pronoun_mt.translation.backends.endpoint import usage
from pronoun_mt.translation.backends.endpoint.answers import is_thinking
from pronoun_mt.translation.protocol import KEY_VARIABLE, Settings

logger = logging.getLogger(__name__)

_ATTEMPTS, _TIMEOUTS = 8, 2
_FIRST_WAIT, _LONGEST_WAIT, _NOTABLE_WAIT = 0.5, 600, 5  # seconds
_TEMPERATURE = 0.2
# The library adds headers from OPENAI_* variables, which are meant for another service.
_HEADERS = {"host", "accept", "accept-encoding", "content-type", "content-length", "user-agent"}
_LOCAL = ("localhost", "127.0.0.1", "::1")
_SHORTEST_SECRET = 8  # a key such as "none" is a word that a translation may have
_UNKNOWN_MODEL = re.compile(
    r"model_not_found|(?:unknown|invalid|no such|not a valid) model"
    r"|model\b.{0,120}\bnot (?:found|exist)",
    re.IGNORECASE,
)
_REFUSED_TEXT = re.compile(
    r"context.{0,12}(?:length|size|window)|too (?:long|large)|content.{0,12}(?:filter|policy|risk)"
    r"|inappropriate|data_inspection",
    re.IGNORECASE,
)


class StoppedError(Exception):
    """Another request ended the run."""


class Client:
    """Threads share it, so that all wait when one is told to."""

    def __init__(self, url: str, settings: Settings) -> None:
        self._url, self._settings = url, settings
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        if not re.fullmatch("[!-~]*", self._key):
            raise InputError(f"{KEY_VARIABLE} has a space, or a character that no key has")
        self._unsupported: set[str] = set()
        self._resume_at = 0.0
        transport = openai.DefaultHttpxClient(
            follow_redirects=False,
            trust_env=urlsplit(url).hostname not in _LOCAL,  # a proxy can't reach this machine
            event_hooks={"request": [self._set_headers]},
        )
        # The library never learns the key, so it can't log it. Its own retries are off, because
        # they would also repeat a refused connection.
        self._openai = openai.OpenAI(
            base_url=url,
            api_key="unused",
            timeout=settings.timeout,
            max_retries=0,
            http_client=transport,
        )

    def _set_headers(self, request: Any) -> None:
        for name in set(request.headers) - _HEADERS:
            del request.headers[name]
        if self._key:
            request.headers["Authorization"] = f"Bearer {self._key}"

    def ask(
        self, system: str, user: str, schema: dict[str, Any], tokens: int, stop: threading.Event
    ) -> str:
        """The answer, or "" if it was cut off or the text was refused. `tokens` is its limit."""
        messages = [{"role": "system", "content": system}, {"role": "user", "content": user}]
        request = {"model": self._settings.model, "messages": messages}
        while True:
            options = self._options(schema, tokens)
            try:
                body = self._post(request | options, stop)
            except openai.APIStatusError as error:
                if error.status_code == 413 or _REFUSED_TEXT.search(error.response.text):
                    return ""
                self._do_without(options, error)
                continue
            answer, is_cut_off, has_thought = self._read(body)
            if is_cut_off and has_thought and "max_tokens" in options:
                self._unsupported.add("max_tokens")  # how long it thinks can't be foreseen
                continue
            return "" if is_cut_off else answer

    def _options(self, schema: dict[str, Any], tokens: int) -> dict[str, Any]:
        formats = {
            "json_schema": {"json_schema": {"name": "lines", "strict": True, "schema": schema}},
            "json_object": {},
        }
        options: dict[str, Any] = {"temperature": _TEMPERATURE, "max_tokens": tokens}
        if kind := next((kind for kind in formats if kind not in self._unsupported), None):
            options["response_format"] = {"type": kind, **formats[kind]}
        return {name: value for name, value in options.items() if name not in self._unsupported}

    def _do_without(self, options: dict[str, Any], error: openai.APIStatusError) -> None:
        """Servers differ in what they accept, and say so only by refusing."""
        named = [
            x for x in ("temperature", "max_tokens") if x in options and x in error.response.text
        ]
        if named:
            self._unsupported.update(named)
        elif "response_format" in options:
            self._unsupported.add(options["response_format"]["type"])
        else:
            raise self._failure(f"refused the request: {self._cause(error)}") from None

    def _post(self, request: dict[str, Any], stop: threading.Event) -> str:
        """Raises APIStatusError only where another request might be accepted."""
        timeouts = 0
        for attempt in range(_ATTEMPTS):
            if stop.wait(max(self._resume_at - time.monotonic(), 0)):
                raise StoppedError
            wait = _FIRST_WAIT * 2**attempt * random.uniform(1, 1.25)
            try:
                # As text, because servers differ from OpenAI's own types in small ways.
                return str(self._openai.post("/chat/completions", body=request, cast_to=str))
            except openai.APITimeoutError:
                timeouts += 1
                cause = f"gave no answer in {self._settings.timeout:g} s"
                if timeouts == _TIMEOUTS:
                    raise self._failure(
                        f"{cause}. If it is only slow, raise --translator-timeout, "
                        "or lower --translator-concurrency"
                    ) from None
            except openai.APIConnectionError as error:
                cause = self._scrubbed(str(error.__cause__ or error))
                if type(error.__cause__).__name__ in ("ConnectError", "ProxyError"):
                    raise self._failure(f"can't be reached: {cause}. Is it running?") from None
                cause = f"dropped the connection: {cause}"
            except openai.APIStatusError as error:
                self._raise_unless_passing(error)
                cause, wait = f"answered {self._cause(error)}", _retry_after(error) or wait
            if wait > _LONGEST_WAIT:
                raise self._failure(f"{cause}, and asks for a wait of {wait:.0f} s")
            if wait >= _NOTABLE_WAIT and attempt + 1 < _ATTEMPTS:
                logger.info("the endpoint %s; trying again in %.0f s", cause, wait)
            self._resume_at = max(self._resume_at, time.monotonic() + wait)
        raise self._failure(f"failed {_ATTEMPTS} times. Last, it {cause}")

    def _raise_unless_passing(self, error: openai.APIStatusError) -> None:
        status, text = error.status_code, error.response.text
        if status == 401:  # its message may quote a part of the key
            advice = f"check {KEY_VARIABLE}" if self._key else f"put its key in {KEY_VARIABLE}"
            raise self._failure(f"answered 401, unauthorised: {advice}") from None
        if _UNKNOWN_MODEL.search(text) and status != 429:
            model = self._settings.model
            raise self._failure(f"has no model {model}: {self._cause(error)}") from None
        if status in (400, 413, 422, 501) or (status == 500 and "response_format" in text):
            raise error
        if (status < 500 and status not in (408, 409, 429)) or "insufficient_quota" in text:
            advice = ". Check --translator-model, and the address, which usually ends in /v1"
            raise self._failure(
                f"answered {self._cause(error)}{advice * (status == 404)}"
            ) from None

    def _read(self, body: str) -> tuple[str, bool, bool]:
        """The answer, whether it was cut off, and whether the model thought first."""
        try:
            reply = json.loads(body)
            choice, counts = reply["choices"][0], reply.get("usage") or {}
            message, details = choice["message"], counts.get("completion_tokens_details") or {}
            answer = message.get("content") or ""
            if isinstance(answer, list):
                answer = "".join(part.get("text", "") for part in answer)
            tokens = [int(counts.get(f"{x}_tokens") or 0) for x in ("prompt", "completion")]
            thought = message.get("reasoning_content") or message.get("reasoning")
            has_thought = bool(thought or details.get("reasoning_tokens") or is_thinking(answer))
        except (ValueError, LookupError, TypeError, AttributeError):
            raise self._failure(f"sent no chat completion: {self._scrubbed(body)}") from None
        usage.record(self._settings.ledger, *tokens)
        is_cut_off = choice.get("finish_reason") in ("length", "content_filter")
        if len(self._key) >= _SHORTEST_SECRET:
            answer = answer.replace(self._key, "[key]")
        return answer, is_cut_off, has_thought

    def _cause(self, error: openai.APIStatusError) -> str:
        message = error.body.get("message") if isinstance(error.body, dict) else None
        return f"{error.status_code} ({self._scrubbed(str(message or error.response.text))})"

    def _scrubbed(self, text: str) -> str:
        """A server's words, short, on one line, and without the key."""
        text = text.replace(self._key, "[key]") if self._key else text
        return "".join(filter(str.isprintable, " ".join(text.split())))[:300]

    def _failure(self, cause: str) -> PronounMTError:
        return SetupError(f"the endpoint {self._url} {cause}")


def _retry_after(error: openai.APIStatusError) -> float | None:
    """The header gives seconds, or a date."""
    header = error.response.headers.get("retry-after", "").strip()
    if re.fullmatch(r"[0-9]+(?:\.[0-9]+)?", header):
        return max(float(header), 0.001)
    with suppress(ValueError, TypeError):
        return max(email.utils.parsedate_to_datetime(header).timestamp() - time.time(), 0.001)
    return None
