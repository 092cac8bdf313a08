"""The page's requests, and who may make them."""

import re
import secrets
from collections.abc import Sequence
from functools import cache
from importlib import resources
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import flask
from flask import request

from pronoun_mt.cast.drafting import draft_cast
from pronoun_mt.errors import InputError, PronounMTError
from pronoun_mt.review import casting, views
from pronoun_mt.review.opening import Inputs
from pronoun_mt.review.saving import Saver
from pronoun_mt.review.state import ConflictError, Review
from pronoun_mt.review.worker import Worker
from pronoun_mt.text.pronouns import CONCRETE
from pronoun_mt.text.script import traditional_pronoun

T = TypeVar("T")

_LONGEST_WAIT = 20  # seconds that a request for changes stays open
_MAX_REQUEST = 2_000_000  # bytes
_ASSETS = {"review.css": "text/css", "review.js": "text/javascript"}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "frame-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_WHY_POLICY = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'self'"


class Desk(NamedTuple):
    """All that the requests work on."""

    inputs: Inputs
    review: Review
    worker: Worker
    saver: Saver
    notices: Sequence[str] = ()

    def save(self, kind: str) -> Path:
        with self.review.changed:
            path = self.saver.save(kind, self.review.rows, self.review.cast)
            if kind == "english":
                self.review.mark_saved()
        return path


def create_app(desk: Desk, port: int, token: str) -> flask.Flask:
    app = flask.Flask(__name__, static_folder=None, template_folder="pages")
    app.config["MAX_CONTENT_LENGTH"] = _MAX_REQUEST
    _guard(app, port, token)
    _add_pages(app, desk, token)
    _add_actions(app, desk)
    return app


def _guard(app: flask.Flask, port: int, token: str) -> None:
    """Any site that the browser has open can send requests here, and so can other users."""
    hosts = {f"{name}:{port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")}

    @app.before_request
    def admit() -> None:
        host = request.headers.get("Host", "")
        if host not in hosts or request.headers.get("Origin") not in (None, f"http://{host}"):
            flask.abort(403, "This page answers only to itself.")
        if not secrets.compare_digest(request.args.get("token", "").encode(), token.encode()):
            flask.abort(403, "Open the whole address that pronoun-mt review printed.")

    @app.after_request
    def restrict(response: flask.Response) -> flask.Response:
        response.headers.setdefault("Content-Security-Policy", _POLICY)
        response.headers["Cache-Control"] = "no-store"
        response.headers["Referrer-Policy"] = "same-origin"
        response.headers["X-Content-Type-Options"] = "nosniff"
        return response

    @app.errorhandler(PronounMTError)
    @app.errorhandler(OSError)
    def refuse(error: Exception) -> tuple[dict[str, str], int]:
        return {"error": str(error)}, 409 if isinstance(error, ConflictError) else 400


def _add_pages(app: flask.Flask, desk: Desk, token: str) -> None:
    review, title = desk.review, desk.inputs.chinese.path.name

    @app.get("/")
    def page() -> str:
        spell = traditional_pronoun if desk.worker.is_traditional else str
        return flask.render_template(
            "review.html",
            title=title,
            token=token,
            notices=desk.notices,
            paths=desk.saver.paths,
            pronouns=list(map(spell, CONCRETE)),
            script="zh-Hant" if desk.worker.is_traditional else "zh-Hans",
        )

    @app.get("/<any('review.css', 'review.js'):name>")
    def asset(name: str) -> flask.Response:
        content = (resources.files(__package__) / "pages" / name).read_bytes()
        return flask.Response(content, mimetype=_ASSETS[name])

    @app.get("/changes")
    def changes() -> dict[str, Any]:
        """Answers once there are any."""
        since = request.args.get("since", 0, type=int)
        with review.changed:
            review.changed.wait_for(lambda: review.revision != since, _LONGEST_WAIT)
            return views.changes_since(review, desk.inputs.pairs, since)

    @app.get("/why/<int:number>")
    def why(number: int) -> tuple[str, dict[str, str]]:
        if number >= len(review.rows) or review.rows[number].is_blank:
            flask.abort(404)
        return desk.worker.why(number, title), {"Content-Security-Policy": _WHY_POLICY}

    @app.get("/names")
    @cache
    def names() -> dict[str, Any]:
        drafted = draft_cast([row.line for row in review.rows])
        return {"names": [views.entry_view(x.entry) | {"count": x.mentions} for x in drafted]}


def _add_actions(app: flask.Flask, desk: Desk) -> None:
    review = desk.review

    def answer(**extra: Any) -> dict[str, Any]:
        with review.changed:
            since = request.args.get("since", review.revision, type=int)
            return views.changes_since(review, desk.inputs.pairs, since) | extra

    @app.post("/rows/<int:number>/pronoun")
    def pronoun(number: int) -> dict[str, Any]:
        review.set_pronoun(number, _field("offset", int), _field("pronoun", str) or None)
        return answer()

    @app.post("/rows/<int:number>/english")
    def english(number: int) -> dict[str, Any]:
        review.set_english(number, *(_field(x, str) for x in ("english", "seen", "typing")))
        return answer()

    @app.post("/rows/<int:number>/fix")
    def fix(number: int) -> dict[str, Any]:
        review.apply_finding(number, _field("finding", int), _field("seen", str))
        return answer()

    @app.post("/rows/<int:number>/translate")
    def translate(number: int) -> dict[str, Any]:
        review.translate_again(number)
        return answer()

    @app.post("/rows/<int:number>/done")
    def done(number: int) -> dict[str, Any]:
        review.set_done(number, _field("done", bool))
        return answer()

    @app.post("/retry")
    def retry() -> dict[str, Any]:
        review.retry()
        return answer()

    @app.post("/undo")
    def undo() -> dict[str, Any]:
        return answer(row=review.undo())

    @app.post("/cast")
    def set_entry() -> dict[str, Any]:
        entry = casting.entry_of(*(_field(x, str) for x in ("name", "gender", "english")))
        with review.changed:
            review.set_cast(casting.with_entry(review.cast, entry))
        return answer()

    @app.post("/cast/remove")
    def remove_entry() -> dict[str, Any]:
        with review.changed:
            review.set_cast(casting.without_entry(review.cast, _field("name", str)))
        return answer()

    @app.post("/save")
    def save() -> dict[str, Any]:
        return answer(path=str(desk.save(_field("kind", str))))


def _field(name: str, kind: type[T]) -> T:
    body = request.get_json(silent=True)
    value = body.get(name) if isinstance(body, dict) else None
    if not isinstance(value, kind):
        raise InputError(f"the request needs {name}, as {kind.__name__}")
    if isinstance(value, str) and re.search("[\ud800-\udfff]", value):
        raise InputError(f"{name} holds half of a character")
    return value
