"""Participants, their steps and their logs, in one SQLite file. Whatever is sent twice is stored once."""

import json
import secrets
import sqlite3
import threading
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from enactive.city.app.steps import ORDERS, Condition, Step
from enactive.data.files import check_version

DATABASE, VERSION, MOST_PARTICIPANTS = "participants.sqlite", 1, 10_000
KEY_LETTERS, KEY_LENGTH = "ABCDEFGHJKMNPQRSTUVWXYZ23456789", 12  # 59 bits, with no letter that looks like another.
POSE = ("sample", "x", "y", "z", "qx", "qy", "qz", "qw", "frame")
SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE lab (key TEXT NOT NULL);
CREATE TABLE participants (
    id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL UNIQUE, condition TEXT NOT NULL,
    block_order INTEGER NOT NULL, seat TEXT, declined INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE steps (
    participant INTEGER REFERENCES participants ON DELETE CASCADE, step INTEGER, content TEXT NOT NULL,
    seconds REAL NOT NULL DEFAULT 0, answer TEXT, answered REAL, PRIMARY KEY (participant, step)
);
CREATE TABLE poses (
    participant INTEGER REFERENCES participants ON DELETE CASCADE, step INTEGER, sample INTEGER,
    x REAL, y REAL, z REAL, qx REAL, qy REAL, qz REAL, qw REAL, frame REAL, PRIMARY KEY (participant, step, sample)
) WITHOUT ROWID;
CREATE TABLE events (
    participant INTEGER REFERENCES participants ON DELETE CASCADE, step INTEGER, id TEXT,
    event TEXT NOT NULL, seconds REAL NOT NULL, house INTEGER, PRIMARY KEY (participant, step, id)
);
INSERT INTO lab VALUES (hex(randomblob(16)));
PRAGMA user_version = {VERSION};
COMMIT;
"""


class Participant(NamedTuple):
    id: int
    key: str
    condition: Condition
    block_order: int
    seat: str | None  # Names the browser window that opened the session last. Only that one may write.
    declined: int

    @property
    def code(self) -> str:
        return f"P{self.id:03}"


class Current(NamedTuple):
    """The first step that has no answer."""

    number: int
    step: Step
    seconds: float  # Explored so far.
    since: float | None  # When the step before was answered.


class Store:
    def __init__(self, path: Path) -> None:
        path.touch(0o600)
        self._turn = threading.RLock()
        self.database = sqlite3.connect(path, isolation_level=None, check_same_thread=False, timeout=30)
        try:
            ((version,),) = self.database.execute("PRAGMA user_version")
            check_version(path, version, VERSION)
            # With `synchronous`, what was acknowledged is on the disk.
            for pragma in ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON", "secure_delete = ON"):
                self.database.execute(f"PRAGMA {pragma}")
            if not version:
                self.database.executescript(SCHEMA)
            ((self.lab_key,),) = self.database.execute("SELECT key FROM lab")
        except sqlite3.DatabaseError as error:
            raise ValueError(f"{path} is damaged or was not written by enactive ({error})") from None

    def close(self) -> None:
        self.database.close()

    @contextmanager
    def transaction(self, kind: str = "IMMEDIATE") -> Iterator[None]:
        """All or nothing, and one thread at a time."""
        with self._turn, self.database:
            self.database.execute(f"BEGIN {kind}")
            yield

    def rows(self, query: str, *values: Any) -> list[Any]:
        with self._turn:
            return self.database.execute(query, values).fetchall()

    def participants(self) -> list[Participant]:
        return [Participant(*row) for row in self.rows("SELECT * FROM participants ORDER BY id")]

    def find(self, key: str) -> Participant | None:
        return next((Participant(*row) for row in self.rows("SELECT * FROM participants WHERE key = ?", key)), None)

    def enrol(self, conditions: Sequence[Condition]) -> Participant:
        """In one of the conditions that have the fewest, at random, and in its least used order of blocks."""
        with self.transaction():
            everyone = self.participants()
            if len(everyone) >= MOST_PARTICIPANTS:
                raise ValueError(f"a town takes at most {MOST_PARTICIPANTS:,} participants")
            sizes = Counter(each.condition for each in everyone if not each.declined)
            condition = min(conditions, key=lambda name: (sizes[name], secrets.randbits(32)))
            uses = Counter(each.block_order for each in everyone if each.condition == condition and not each.declined)
            key = "".join(secrets.choice(KEY_LETTERS) for _ in range(KEY_LENGTH))
            values = key, condition, min(range(len(ORDERS)), key=uses.__getitem__)
            self.rows("INSERT INTO participants (key, condition, block_order) VALUES (?, ?, ?)", *values)
            return self.participants()[-1]

    def erase(self, participant: int) -> None:
        self.rows("DELETE FROM participants WHERE id = ?", participant)
        self.rows("PRAGMA wal_checkpoint(TRUNCATE)")

    def seat(self, who: Participant, seat: str) -> None:
        self.rows("UPDATE participants SET seat = ? WHERE id = ?", seat, who.id)

    def set_steps(self, who: Participant, steps: list[Step], first: int = 0) -> None:
        self.rows("DELETE FROM steps WHERE participant = ? AND step >= ?", who.id, first)
        rows = [(who.id, number, json.dumps(step)) for number, step in enumerate(steps, first)]
        self.database.executemany("INSERT INTO steps (participant, step, content) VALUES (?, ?, ?)", rows)

    def decline(self, who: Participant, text: str) -> None:
        self.rows("UPDATE participants SET declined = 1 WHERE id = ?", who.id)
        self.set_steps(who, [{"kind": "end", "visit": 1, "show": {"text": text}}], first=1)

    def current(self, who: Participant) -> Current | None:
        query = """
            SELECT step, content, seconds, (SELECT max(answered) FROM steps WHERE participant = ?1)
            FROM steps WHERE participant = ?1 AND answer IS NULL ORDER BY step LIMIT 1"""
        found = self.rows(query, who.id)
        return Current(found[0][0], json.loads(found[0][1]), *found[0][2:]) if found else None

    def status(self, who: Participant) -> str:
        if who.declined or not (now := self.current(who)):
            return "declined" if who.declined else "not started"
        return {"end": "finished", "wait": "between visits"}.get(now.step["kind"], "under way")

    def answer(self, who: Participant, step: int, answer: str) -> None:
        query = "UPDATE steps SET answer = ?, answered = ? WHERE participant = ? AND step = ? AND answer IS NULL"
        self.rows(query, answer, time.time(), who.id, step)

    def log(self, who: Participant, step: int, seconds: float, poses: Sequence[tuple], events: Sequence[tuple]) -> None:
        self.rows(
            "UPDATE steps SET seconds = max(seconds, ?) WHERE participant = ? AND step = ?", seconds, who.id, step
        )
        for table, rows in (("poses", poses), ("events", events)):
            if rows:
                query = f"INSERT OR IGNORE INTO {table} VALUES (?, ?{', ?' * len(rows[0])})"
                self.database.executemany(query, [(who.id, step, *row) for row in rows])

    def last_pose(self, who: Participant, step: int) -> tuple | None:
        query = f"SELECT {', '.join(POSE)} FROM poses WHERE participant = ? AND step = ? ORDER BY sample DESC LIMIT 1"
        return next(iter(self.rows(query, who.id, step)), None)
