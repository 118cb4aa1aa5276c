"""What a model made of each text, kept in SQLite so that a killed run loses one batch at most."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

from slhcat_kg.model.errors import InputError
from slhcat_kg.model.fingerprints import fingerprint

_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class Memo:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        connection.execute("CREATE TABLE IF NOT EXISTS results (text BLOB PRIMARY KEY, value BLOB)")

    @classmethod
    @contextmanager
    def opened(cls, folder: Path | None, name: str, model: str) -> Iterator["Memo"]:
        """What an earlier model left under this name is deleted. No folder, no memory."""
        path = folder and folder / f"{name}-{fingerprint(model)}.sqlite"
        if path:
            path.parent.mkdir(exist_ok=True)
            for other in path.parent.glob(f"{name}-*.sqlite*"):
                if other.stem != path.stem or (other == path and _is_damaged(path)):
                    other.unlink(missing_ok=True)
        try:
            with closing(sqlite3.connect(path or ":memory:")) as connection:
                yield cls(connection)
        except sqlite3.Error as error:
            raise InputError(f"the cache cannot be written: {error}", path=path) from error

    def recall(self, texts: Iterable[str]) -> dict[str, bytes]:
        query = "SELECT value FROM results WHERE text = ?"
        with self._connection as connection:
            connection.execute("BEGIN")  # one lock for all
            return {t: row[0] for t in texts for row in connection.execute(query, [t.encode()])}

    def keep(self, results: Mapping[str, bytes]) -> None:
        with self._connection as connection:
            rows = ((text.encode(), value) for text, value in results.items())
            connection.executemany("INSERT OR REPLACE INTO results VALUES (?, ?)", rows)


def _is_damaged(path: Path) -> bool:
    try:
        with closing(sqlite3.connect(path)) as connection:
            return bool(connection.execute("PRAGMA quick_check").fetchone() != ("ok",))
    except sqlite3.Error as error:
        return error.sqlite_errorcode in _DAMAGED
