"""Messages of a sqlite3 bag file, in the order of recording."""

import contextlib
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from pathlib import Path

import zstandard

from boxpush_core.bags.storage import Report, Topic, Wanted, open_unpacked
from boxpush_core.outputs import cache_folder

_MAGIC = b"SQLite format 3\0"


def journals(path: Path) -> list[Path]:
    """The files beside `path` in which a recorder that crashed left its last changes."""
    beside = (path.with_name(path.name + suffix) for suffix in ("-wal", "-journal"))
    return [journal for journal in beside if journal.is_file() and journal.stat().st_size]


def read_sqlite(path: Path, wanted: Wanted, report: Report) -> Iterator[tuple[Topic, bytes]]:
    try:
        with _address(path, report) as address:
            database = sqlite3.connect(address, uri=True)
            with contextlib.closing(database):
                yield from _messages(database, wanted)
    except (sqlite3.DatabaseError, zstandard.ZstdError, UnicodeDecodeError):
        report("is damaged or was cut off, and was read up to there")


def _messages(database: sqlite3.Connection, wanted: Wanted) -> Iterator[tuple[Topic, bytes]]:
    # Writes nothing: it lets SQLite open a file that is shorter than its header says.
    database.execute("PRAGMA writable_schema = ON")
    rows = database.execute("SELECT id, name, type FROM topics")
    topics = {number: Topic(str(name), str(type_name)) for number, name, type_name in rows}
    rows = database.execute("SELECT id, topic_id, timestamp FROM messages ORDER BY id")
    for row, number, time_ns in rows:
        if number not in topics or not isinstance(time_ns, int):
            raise sqlite3.DatabaseError("not a message")
        if wanted(topics[number], time_ns):
            with database.blobopen("messages", "data", row, readonly=True) as blob:
                data = blob.read()
            yield topics[number], data


@contextlib.contextmanager
def _address(path: Path, report: Report) -> Iterator[str]:
    """Where SQLite may open the file. It writes while it recovers one, so then it gets a copy."""
    with open_unpacked(path) as stream:
        header = stream.read(18)
    if not header.startswith(_MAGIC):
        raise sqlite3.DatabaseError("not a database")
    page_bytes = int.from_bytes(header[16:], "big")
    page_bytes = page_bytes if page_bytes > 1 else 2**16
    if path.suffix != ".zstd" and not journals(path) and path.stat().st_size % page_bytes == 0:
        yield f"{path.absolute().as_uri()}?immutable=1"
        return
    # Not in /tmp, which may be memory.
    with tempfile.TemporaryDirectory(dir=cache_folder("unpacked")) as scratch:
        copy = Path(scratch, path.name).absolute()
        with open_unpacked(path) as source, copy.open("wb") as target:
            shutil.copyfileobj(source, target)
            # SQLite would fill up half a page with zeros, and pass them off as pixels.
            if spare := target.tell() % page_bytes:
                target.truncate(target.tell() - spare)
                report("was cut off, as by a crash")
        for journal in journals(path):
            shutil.copyfile(journal, copy.with_name(journal.name))
        yield copy.as_uri()
