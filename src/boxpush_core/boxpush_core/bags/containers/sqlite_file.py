"""Messages of a sqlite3 bag file, in the order of recording."""

import contextlib
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from pathlib import Path

import zstandard

from boxpush_core.bags.containers.sqlite_salvage import page_bytes, salvage
from boxpush_core.bags.containers.storage import (
    Report,
    Topic,
    Wanted,
    is_packed,
    open_unpacked,
    refuse_if_altered,
)
from boxpush_core.files.outputs import cache_folder


def journals(path: Path) -> list[Path]:
    """The files beside `path` in which a recorder that crashed left its last changes."""
    beside = (path.with_name(path.name + suffix) for suffix in ("-wal", "-journal"))
    return [journal for journal in beside if journal.is_file() and journal.stat().st_size]


def read_sqlite(path: Path, wanted: Wanted, report: Report) -> Iterator[tuple[Topic, bytes]]:
    if not is_packed(path) and not journals(path):
        yield from _messages(path, "immutable=1", wanted, report)
        return
    # SQLite writes while it applies a journal, so it gets a copy. /tmp may be memory.
    with tempfile.TemporaryDirectory(dir=cache_folder("unpacked")) as scratch:
        copy = Path(scratch, path.name)
        with open_unpacked(path) as source, copy.open("wb") as target:
            try:
                shutil.copyfileobj(source, target)
            except zstandard.ZstdError as error:
                refuse_if_altered(path, error)
                report("is damaged, and was unpacked up to the damage")
        for journal in journals(path):
            shutil.copyfile(journal, copy.with_name(journal.name))
        yield from _messages(copy, "mode=rw", wanted, report)


def _messages(
    path: Path, options: str, wanted: Wanted, report: Report
) -> Iterator[tuple[Topic, bytes]]:
    with path.open("rb") as file:
        if not page_bytes(file):
            report("is no sqlite3 file")
            return
        row = 0
        database = sqlite3.connect(f"{path.absolute().as_uri()}?{options}", uri=True)
        try:
            with contextlib.closing(database):
                rows = database.execute("SELECT id, name, type FROM topics")
                topics = {number: Topic.stored(str(name), str(kind)) for number, name, kind in rows}
                # SQLite would fill up half a page with zeros, and pass them off as pixels.
                if path.stat().st_size % page_bytes(file):
                    raise sqlite3.DatabaseError("cut off")
                rows = database.execute(
                    "SELECT rowid, topic_id, timestamp FROM messages ORDER BY 1"
                )
                for row, number, time_ns in rows:
                    if number not in topics or not isinstance(time_ns, int):
                        raise sqlite3.DatabaseError("not a message")
                    if wanted(topics[number], time_ns):
                        with database.blobopen("messages", "data", row, readonly=True) as blob:
                            data = blob.read()
                        yield topics[number], data
        except (sqlite3.DatabaseError, UnicodeDecodeError):
            report("is damaged or was cut off; what is left of it was read")
            yield from salvage(file, row, wanted, report)
