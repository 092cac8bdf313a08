"""`Review`: the rows and the cast, and all that a person can do to them."""

import threading
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from pronoun_mt.cast.cast import Cast
from pronoun_mt.checking.findings import mended
from pronoun_mt.documents.blocks import one_line
from pronoun_mt.documents.reading import MAX_LINE_LENGTH
from pronoun_mt.errors import InputError
from pronoun_mt.review.casting import stored_cast
from pronoun_mt.review.rows import Row
from pronoun_mt.review.store import Store
from pronoun_mt.text.pronouns import CONCRETE, canonical


class ConflictError(InputError):
    """The page acted on English that has since been changed."""


class Review:
    """Each change is on disk before its method returns. `Worker` then brings the rows up to date.

    Hold `changed` to read several things at once, or wait on it to hear of a change.
    """

    def __init__(self, store: Store, reach: int) -> None:
        """`reach` is how many later lines the recovery of a line can affect."""
        self._store, self._reach = store, reach
        self.rows, settings = store.read()
        self.cast = stored_cast(settings["cast"])
        self.is_saved: bool = settings["is_saved"]
        self.changed = threading.Condition()
        self.revision = 1
        self.revisions = [1] * len(self.rows)  # when each row last changed
        self.urgent: list[int] = []  # rows that someone is waiting to see
        self.was_edited = False  # in this run

    @property
    def left(self) -> int:
        return sum(row.is_doubtful and not row.is_done for row in self.rows)

    @property
    def can_undo(self) -> bool:
        return self._store.last_step() is not None

    def set_pronoun(self, number: int, offset: int, pronoun: str | None) -> None:
        """Choose, add or, with None, remove one."""
        with self.changed:
            row = self._row(number)
            if not 0 <= offset <= len(row.line.text):
                raise InputError("that place isn't in the line")
            if pronoun is not None and canonical(pronoun) not in CONCRETE:
                raise InputError(f"{pronoun} is not a pronoun that can be recovered")
            self._edit({number: row.with_pronoun(offset, pronoun)}, following=[number])

    def set_english(self, number: int, english: str, seen: str, typing: str = "") -> None:
        """`seen` is what the page showed. Changes with the same `typing` are undone together."""
        with self.changed:
            row, english = self._with_room(number), one_line(english).strip()
            if len(english) > MAX_LINE_LENGTH:
                raise InputError(f"a line can have up to {MAX_LINE_LENGTH:,} characters")
            is_same_typing = typing and (self._store.last_step() or {}).get("typing") == typing
            if row.author == "person" and row.english not in (seen, english) and not is_same_typing:
                raise ConflictError(f"this line was changed in another tab, to: {row.english}")
            if english != row.english:
                self._edit({number: _typed(row, english)}, typing=typing)

    def apply_finding(self, number: int, index: int, seen: str) -> None:
        with self.changed:
            row = self._row(number)
            if row.english != seen or not 0 <= index < len(row.findings):
                raise ConflictError("this line has changed; look at it again")
            if not row.findings[index].changes:
                raise InputError("it isn't known where this belongs; type it in")
            self._edit({number: _typed(row, mended(row.english, [row.findings[index]]))})

    def translate_again(self, number: int) -> None:
        """Whoever wrote its English. That stays until there is a new translation."""
        with self.changed:
            row = replace(self._with_room(number), author="translator", translated_from="")
            self._edit({number: replace(row, failure="", is_done=False, is_pending=True)})

    def retry(self) -> None:
        """Give every row that failed to the models again."""
        with self.changed:
            failed = {i: row for i, row in enumerate(self.rows) if row.failure}
            self.update({i: replace(x, failure="", is_pending=True) for i, x in failed.items()})

    def set_done(self, number: int, is_done: bool) -> None:
        with self.changed:
            row = self._row(number)
            if is_done and row.author == "translator" and not row.english:
                raise InputError("this line has no English yet")
            if row.is_done != is_done:
                self._edit({number: replace(row, is_done=is_done)})

    def set_cast(self, cast: Cast) -> None:
        with self.changed:
            if cast != self.cast:
                differing = Cast(tuple(set(cast.entries) ^ set(self.cast.entries)))
                touched = [i for i, x in enumerate(self.rows) if differing.entries_in([x.line])]
                named = [i for i in touched if any(differing.find(self.rows[i].line.text))]
                reopened = {i: replace(self.rows[i], is_done=False, is_pending=True) for i in named}
                self._edit(reopened, following=touched, cast=cast)

    def undo(self) -> int | None:
        """Take back the last change, and give a row that it touched."""
        with self.changed:
            step = self._store.last_step()
            if step is None:
                raise InputError("there is nothing to undo")
            rows = {i: replace(Row.from_json(row), is_pending=True) for i, row in step["rows"]}
            cast = self.cast if step["cast"] is None else stored_cast(step["cast"])
            rows = self._after(step["following"]) | rows
            with self._store.transaction():
                self._store.pop()
                self._store.write(rows, {"cast": cast.entries, "is_saved": False})
            self._note_edit(rows, cast, [i for i, _ in step["rows"]])
            return int(step["rows"][0][0]) if step["rows"] else None

    def update(self, rows: Mapping[int, Row]) -> None:
        """What the models did, which is no step to undo. Hold `changed`."""
        is_same = all(row.english == self.rows[number].english for number, row in rows.items())
        with self._store.transaction():
            self._store.write(rows, {"is_saved": self.is_saved and is_same})
        self.is_saved &= is_same
        self.show(rows)

    def mark_saved(self) -> None:
        with self._store.transaction():
            self._store.write({}, {"is_saved": True})
        self.is_saved = True
        self.show({})

    def show(self, rows: Mapping[int, Row]) -> None:
        """Tell the pages, and store nothing."""
        self.revision += 1
        for number, row in rows.items():
            self.rows[number], self.revisions[number] = row, self.revision
        self.changed.notify_all()

    def _row(self, number: int) -> Row:
        if not 0 <= number < len(self.rows) or self.rows[number].is_blank:
            raise InputError(f"there is no row {number}")
        return self.rows[number]

    def _with_room(self, number: int) -> Row:
        row = self._row(number)
        if not row.has_room:
            raise InputError("the English file has no cue or cell for this line; add one there")
        return row

    def _edit(
        self,
        rows: Mapping[int, Row],
        following: Sequence[int] = (),
        cast: Cast | None = None,
        typing: str = "",
    ) -> None:
        """`following` are the rows whose later lines must be recovered again."""
        step: dict[str, Any] = {
            "rows": [(number, self.rows[number].to_json()) for number in rows],
            "following": following,
            "cast": cast and self.cast.entries,
            "typing": typing,
        }
        touched = self._after(following) | dict(rows)
        with self._store.transaction():
            if not typing or (self._store.last_step() or {}).get("typing") != typing:
                self._store.push(step)
            self._store.write(touched, {"cast": (cast or self.cast).entries, "is_saved": False})
        self._note_edit(touched, cast or self.cast, list(rows))

    def _note_edit(self, rows: Mapping[int, Row], cast: Cast, edited: Sequence[int]) -> None:
        self.cast, self.is_saved, self.was_edited = cast, False, True
        self.urgent += edited if len(edited) == 1 else []
        self.show(rows)

    def _after(self, numbers: Iterable[int]) -> dict[int, Row]:
        """The later rows of their documents that nobody has settled, marked as pending."""
        later: dict[int, Row] = {}
        for number in numbers:
            for other in range(number + 1, min(number + 1 + self._reach, len(self.rows))):
                row = self.rows[other]
                if row.is_blank:
                    break
                if other not in later and not row.is_done and not row.failure:
                    later[other] = replace(row, is_pending=True)
        return later


def _typed(row: Row, english: str) -> Row:
    fresh = replace(row, findings=(), warnings=(), failure="", is_pending=True)
    return replace(fresh, english=english, author="person")
