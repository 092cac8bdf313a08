"""The file that holds a review between runs: an SQLite database beside the output."""

import itertools
import json
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from pronoun_mt.errors import InputError
from pronoun_mt.review.rows import Row

FORMAT_VERSION = 1
_APPLICATION_ID = 0x504D5452  # "PMTR"
_SCHEMA = f"""
    BEGIN;
    PRAGMA application_id = {_APPLICATION_ID};
    PRAGMA user_version = {FORMAT_VERSION};
    CREATE TABLE rows (number INTEGER PRIMARY KEY, row TEXT NOT NULL);
    CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
    CREATE TABLE history (number INTEGER PRIMARY KEY, step TEXT NOT NULL);
    COMMIT;
"""


def store_path(output: Path) -> Path:
    return output.with_name(output.name + ".review")


class Store:
    """Only one process can have it open. Its caller keeps threads apart."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self._db = sqlite3.connect(path, timeout=0, check_same_thread=False)
        except sqlite3.Error as error:
            raise InputError(f"can't write {path}: {error}") from None
        try:
            self._take()
        except BaseException:
            self._db.close()
            raise

    def _take(self) -> None:
        try:
            self._db.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT;")
            application, version, tables = (
                self._db.execute(f"PRAGMA {name}").fetchone()[0]
                for name in ("application_id", "user_version", "schema_version")
            )
            if not tables:
                self._db.executescript(_SCHEMA)
                return
        except sqlite3.Error as error:
            if "locked" in str(error):
                raise InputError(
                    f"{self.path} is open in another review; stop that first"
                ) from None
            raise self._unreadable(error) from None
        if application != _APPLICATION_ID:
            raise self._unreadable("it is another program's")
        if version > FORMAT_VERSION:
            raise InputError(
                f"{self.path} has format version {version}, and this release reads "
                f"up to {FORMAT_VERSION}; upgrade pronoun-mt"
            )

    def _unreadable(self, cause: object) -> InputError:
        return InputError(f"can't use {self.path}: {cause}. Move it away, or give another -o")

    def read(self) -> tuple[list[Row], dict[str, Any]]:
        """The rows and the settings."""
        try:
            rows = self._db.execute("SELECT row FROM rows ORDER BY number").fetchall()
            settings = self._db.execute("SELECT name, value FROM settings").fetchall()
            return [Row.from_json(x) for (x,) in rows], {k: json.loads(v) for k, v in settings}
        except (sqlite3.Error, ValueError, LookupError, TypeError) as error:
            raise self._unreadable(f"it is damaged ({error})") from None

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All that is written inside is on disk afterwards, or none of it is."""
        try:
            with self._db:
                yield
        except sqlite3.Error as error:
            raise InputError(f"can't write {self.path}: {error}") from None

    def write(self, rows: Mapping[int, Row], settings: Mapping[str, Any]) -> None:
        records = ((number, row.to_json()) for number, row in rows.items())
        self._db.executemany("REPLACE INTO rows VALUES (?, ?)", records)
        values = ((name, json.dumps(value)) for name, value in settings.items())
        self._db.executemany("REPLACE INTO settings VALUES (?, ?)", values)

    def clear(self) -> None:
        self._db.execute("DELETE FROM rows")
        self._db.execute("DELETE FROM history")

    def push(self, step: Mapping[str, Any]) -> None:
        self._db.execute("INSERT INTO history (step) VALUES (?)", [json.dumps(step)])

    def last_step(self) -> dict[str, Any] | None:
        found = self._db.execute("SELECT step FROM history ORDER BY number DESC LIMIT 1").fetchone()
        return dict(json.loads(found[0])) if found else None

    def pop(self) -> None:
        self._db.execute("DELETE FROM history WHERE number = (SELECT max(number) FROM history)")

    def back_up(self) -> Path:
        """Copy it to a free name."""
        names = (self.path.with_name(f"{self.path.name}.{n}") for n in itertools.count(1))
        path = next(name for name in names if not name.exists())
        # Closing a second handle on the file itself would release the lock.
        with closing(sqlite3.connect(path)) as copy:
            self._db.backup(copy)
        return path

    def close(self) -> None:
        self._db.close()
