"""A review from its start to Ctrl-C: the socket, the store, the models' thread and the server."""

import errno
import logging
import secrets
import socket
import threading
import webbrowser
from contextlib import suppress

from werkzeug.serving import WSGIRequestHandler, make_server

from pronoun_mt.cast.cast import Cast
from pronoun_mt.errors import InputError
from pronoun_mt.review.app import Desk, create_app
from pronoun_mt.review.opening import Inputs, prepare_store
from pronoun_mt.review.saving import Saver
from pronoun_mt.review.state import Review
from pronoun_mt.review.store import Store
from pronoun_mt.review.worker import Worker
from pronoun_mt.running.engine import Models

logger = logging.getLogger(__name__)

_LOOPBACK = "127.0.0.1"
_PATIENCE = 5  # seconds for the models to finish their batch, once the server has stopped


class _QuietHandler(WSGIRequestHandler):
    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        """Each request would be logged with its token."""


def listen(port: int) -> socket.socket:
    """Port 0 is any free one."""
    try:
        return socket.create_server((_LOOPBACK, port))
    except OSError as error:
        cause = "is in use" if error.errno == errno.EADDRINUSE else f"can't be used: {error}"
        raise InputError(f"port {port} {cause}; give another --port, or none") from None


def open_desk(
    store: Store, inputs: Inputs, models: Models, saver: Saver, cast: Cast | None = None
) -> Desk:
    notices = prepare_store(store, inputs, cast, models.fingerprint())
    review = Review(store, reach=models.context.before)
    return Desk(inputs, review, Worker(review, models), saver, notices)


def serve(desk: Desk, listener: socket.socket, opens_browser: bool) -> None:
    """Until Ctrl-C. If anything was edited, the English is then saved."""
    port, token = listener.getsockname()[1], secrets.token_urlsafe(24)
    app = create_app(desk, port, token)
    server = make_server(
        _LOOPBACK, port, app, threaded=True, request_handler=_QuietHandler, fd=listener.fileno()
    )
    working = threading.Thread(target=desk.worker.run, daemon=True)
    address = f"http://{_LOOPBACK}:{port}/?token={token}"
    try:
        working.start()
        for notice in desk.notices:
            logger.warning("%s", notice)
        logger.info("Review at %s", address)
        logger.info("Every change is kept at once. Ctrl-C stops, and this command goes on later.")
        if opens_browser:  # a text browser would keep this thread
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        with suppress(KeyboardInterrupt):
            server.serve_forever()
    finally:
        desk.worker.stop()
        working.join(_PATIENCE)
        _wind_up(desk)


def _wind_up(desk: Desk) -> None:
    review, output = desk.review, desk.saver.paths["english"]
    is_whole = not any(row.is_pending or row.failure for row in review.rows)
    if not review.is_saved and (review.was_edited or (is_whole and not output.exists())):
        logger.info("Saved %s.", desk.save("english"))
    logger.info("%s doubtful line(s) are left.", f"{review.left:,}")
    if not is_whole:
        logger.warning("The models haven't finished every line. Run this again to go on.")
