"""Which storage format a file has: by its first bytes, or by its name if those are lost."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

import zstandard

from boxpush_core.bags.containers import mcap_file, ros1_file, sqlite_file
from boxpush_core.bags.containers.storage import Report, Topic, Wanted, open_unpacked

Reader = Callable[[Path, Wanted, Report], Iterator[tuple[Topic, bytes]]]

SUFFIX = re.compile(r"\.(mcap|db3|bag)(\.active)?(\.zstd?)?$", re.IGNORECASE)
_BY_SUFFIX: dict[str, Reader] = {
    "mcap": mcap_file.read_mcap,
    "db3": sqlite_file.read_sqlite,
    "bag": ros1_file.read_ros1,
}


def reader_of(path: Path) -> Reader | None:
    """None for what is no storage file."""
    if not path.is_file():
        return None
    try:
        with open_unpacked(path) as stream:
            start = stream.read(4096)
    except (OSError, zstandard.ZstdError):
        start = b""
    if start.startswith(mcap_file.MAGIC):
        return mcap_file.read_mcap
    if start.startswith(ros1_file.MAGIC):
        return ros1_file.read_ros1
    # Other programs keep databases too. The first page lists the tables' columns.
    if start.startswith(b"SQLite format 3\0") and b"serialization_format" in start:
        return sqlite_file.read_sqlite
    suffix = SUFFIX.search(path.name)
    return _BY_SUFFIX[suffix[1].lower()] if suffix else None
