"""The learner's history, in SQLite. No trouble with it may ever stop grading."""

import sqlite3
import time
import zlib
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from pathlib import Path
from typing import Literal, NamedTuple, TypeVar

from chalkup.verdict import Verdict

FORMAT_VERSION = 1
LOCK_WAIT = 1.0
SCHEMA = f"""
    BEGIN IMMEDIATE;
    CREATE TABLE IF NOT EXISTS events (
        id INTEGER PRIMARY KEY,
        at REAL NOT NULL,
        exercise TEXT NOT NULL,
        kind TEXT NOT NULL,
        status TEXT,
        mistake TEXT,
        fingerprint TEXT
    );
    CREATE INDEX IF NOT EXISTS by_exercise ON events (exercise, kind);
    CREATE INDEX IF NOT EXISTS by_fingerprint ON events (exercise, fingerprint);
    PRAGMA user_version = {FORMAT_VERSION};
    COMMIT;
"""

Kind = Literal["file", "direct", "drill", "interview", "hint", "solution", "reset"]
"""The first four are attempts. A direct one comes from a notebook, `chalkup derive` or Python."""
T = TypeVar("T")


class Event(NamedTuple):
    at: float
    exercise: str
    kind: Kind
    status: str | None = None
    mistake: str | None = None
    fingerprint: str | None = None


def fingerprint_of(text: str) -> str:
    return f"{zlib.crc32(ascii(text).encode()):08x}"


class Progress:
    def __init__(self, root: Path) -> None:
        self.path = root / ".chalkup" / "progress.sqlite3"
        self.trouble: str | None = None
        """Why the history could not be read or written, for the interface to pass on."""

    def attempts(self, kind: Kind, graded: Iterable[tuple[Verdict, str | None]]) -> None:
        """Record verdicts with their fingerprints. The same answer checked again counts once."""
        events = [
            Event(time.time(), verdict.id, kind, verdict.status, verdict.mistake, fingerprint)
            for verdict, fingerprint in graded
            if verdict.status != "todo" or (fingerprint and kind == "file")
        ]
        self.record(*events)

    def note(self, kind: Kind, *ids: str) -> None:
        self.record(*(Event(time.time(), id, kind) for id in ids))

    def record(self, *events: Event) -> None:
        def insert(db: sqlite3.Connection) -> None:
            with db:
                db.execute("BEGIN IMMEDIATE")
                for event in events:
                    last = db.execute(
                        "SELECT status, mistake, fingerprint FROM events WHERE exercise = ?"
                        " AND kind IN (?, 'reset') ORDER BY id DESC LIMIT 1",
                        (event.exercise, event.kind),
                    ).fetchone()
                    if not event.fingerprint or last != event[3:]:
                        db.execute("INSERT INTO events VALUES (NULL, ?, ?, ?, ?, ?, ?)", event)

        if events:
            self._using(insert, None, create=True)

    def events(self) -> list[Event]:
        query = "SELECT at, exercise, kind, status, mistake, fingerprint FROM events ORDER BY id"
        return self._using(lambda db: list(map(Event._make, db.execute(query))), [])

    def statuses(self, fingerprints: dict[str, str]) -> dict[str, str]:
        """The last verdict on each of these answers, exactly as it is now.

        For a blank answer, whose fingerprint is empty, that is the last direct attempt.
        """

        def last(db: sqlite3.Connection, id: str, fingerprint: str) -> str | None:
            which = "kind = 'file' AND fingerprint = ?" if fingerprint else "kind IN ('direct', ?)"
            query = (
                f"SELECT status FROM events WHERE exercise = ? AND {which} ORDER BY id DESC LIMIT 1"
            )
            row = db.execute(query, (id, fingerprint or "reset")).fetchone()
            return row[0] if row else None

        def read(db: sqlite3.Connection) -> dict[str, str]:
            return {id: s for id, mark in fingerprints.items() if (s := last(db, id, mark))}

        return self._using(read, {})

    def hints_seen(self, id: str) -> int:
        """Since the exercise was last reset."""
        query = (
            "SELECT count(*) FROM events WHERE exercise = ?1 AND kind = 'hint' AND id >"
            " (SELECT coalesce(max(id), 0) FROM events WHERE exercise = ?1 AND kind = 'reset')"
        )
        return self._using(lambda db: int(db.execute(query, (id,)).fetchone()[0]), 0)

    def last_worked_on(self) -> str | None:
        query = (
            "SELECT exercise FROM events WHERE kind IN ('file', 'direct', 'reset') ORDER BY id DESC"
            " LIMIT 1"
        )
        return self._using(lambda db: next((id for (id,) in db.execute(query)), None), None)

    def repeated_mistakes(self, most: int = 3) -> list[tuple[str, int, str]]:
        """Each mistake made more than once, how often, and in which exercise it was made last."""
        query = (
            "SELECT mistake, count(*), exercise, max(id) FROM events WHERE mistake IS NOT NULL"
            " AND status IN ('wrong', 'fragile') GROUP BY mistake HAVING count(*) > 1"
            " ORDER BY count(*) DESC, max(id) DESC LIMIT ?"
        )
        return self._using(lambda db: [row[:3] for row in db.execute(query, (most,))], [])

    def _using(
        self, work: Callable[[sqlite3.Connection], T], otherwise: T, create: bool = False
    ) -> T:
        try:
            if create and not self.path.exists():
                self.path.parent.mkdir(exist_ok=True)
                self.path.with_name(".gitignore").write_text("*\n")
            elif not self.path.exists():
                return otherwise
            with closing(sqlite3.connect(self.path, timeout=LOCK_WAIT, isolation_level=None)) as db:
                version = db.execute("PRAGMA user_version").fetchone()[0]
                if version > FORMAT_VERSION:
                    self.trouble = (
                        "Your progress is from a newer chalkup. Upgrade to go on with it."
                    )
                    return otherwise
                if version == 0:
                    db.executescript(SCHEMA)
                return work(db)
        except (sqlite3.Error, OSError) as error:
            damaged = getattr(error, "sqlite_errorname", "").startswith(
                ("SQLITE_NOTADB", "SQLITE_CORRUPT")
            )
            self.trouble = f"Progress is not being saved: {error}."
            if damaged and self._set_aside():
                return self._using(work, otherwise, create)
            return otherwise

    def _set_aside(self) -> bool:
        aside = self.path.with_name(f"progress-damaged-{time.time_ns()}.sqlite3")
        with suppress(OSError):
            self.path.rename(aside)
            self.trouble = (
                f"Your progress file was damaged, so a new one starts. The old one is {aside}"
            )
            return True
        return False
