"""An OpenAI-compatible server on this machine that follows a script."""

import json
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, NamedTuple


class Asked(NamedTuple):
    number: int  # from 1, in order of arrival
    headers: dict[str, str]
    body: dict[str, Any]

    @property
    def content(self) -> Any:
        return json.loads(self.body["messages"][-1]["content"])

    @property
    def english(self) -> dict[str, str]:
        """The right answer."""
        return {str(x["number"]): english(x["chinese"]) for x in self.content["lines"]}


class Response(NamedTuple):
    body: Any
    status: int = 200
    headers: tuple[tuple[str, str], ...] = ()


def english(chinese: str) -> str:
    return "en " + chinese.encode("ascii", "ignore").decode()


def says(answer: Any, finish: str = "stop", **message: str) -> Response:
    content = answer if isinstance(answer, str) else json.dumps(answer)
    choice = {"message": {"content": content, **message}, "finish_reason": finish}
    return Response({"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 7}})


def fails(status: int, message: str = "no", *headers: tuple[str, str]) -> Response:
    return Response({"error": {"message": message}}, status, headers)


class Server(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, script: Callable[[Asked], Response | None]) -> None:
        """Where `script` gives None, the answer is the right one."""
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script, self.lock = script, threading.Lock()
        self.asked: list[Asked] = []
        self.url = f"http://127.0.0.1:{self.server_port}/v1"


class _Handler(BaseHTTPRequestHandler):
    server: Server

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        with self.server.lock:
            self.server.asked.append(asked := Asked(len(self.server.asked) + 1, headers, body))
        response = self.server.script(asked) or says(asked.english)
        if not response.status:  # the connection drops
            return
        data = json.dumps(response.body).encode()
        with suppress(ConnectionError):
            self.send_response(response.status)
            for header in (("Content-Type", "application/json"), *response.headers):
                self.send_header(*header)
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            self.wfile.write(data)

    def log_message(self, *arguments: Any, **options: Any) -> None:
        pass


@contextmanager
def serving(script: Callable[[Asked], Response | None] = lambda asked: None) -> Iterator[Server]:
    with Server(script) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
