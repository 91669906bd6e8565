"""A robot's bags: which are finished, what their checksums are, and deleting those copied."""

import contextlib
import hashlib
import os
import re
import stat
import time
from pathlib import Path

Checksums = dict[str, str]  # By file name.

# With SQLite's journals, and the name that ROS 1 gives a bag until it is closed.
_STORAGE = re.compile(
    r"(?P<stem>[^.].*?)(?P<part>_\d+)?\.(mcap|db3|bag)(\.zstd|\.active|-wal|-shm|-journal)?",
    re.IGNORECASE | re.DOTALL,
)
# A bag's name is its folder's. One whose files lie bare among the bags' folders is ./STEM.
_BARE = "./"
_SETTLE_S = 10  # Between two files of one bag, the recorder has none open.


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def place(name: str) -> str:
    """The folder that holds a bag's files, from the folder of all bags."""
    return "." if name.startswith(_BARE) else name


def _name(folder: Path, file: Path) -> str | None:
    """That of the bag of which this is a storage file."""
    if not (match := _STORAGE.fullmatch(file.name)) or not file.is_file():
        return None
    return _BARE + match["stem"] if file.parent == folder else str(file.parent.relative_to(folder))


def _files(folder: Path, name: str) -> list[Path]:
    files = sorted(path for path in (folder / place(name)).iterdir() if path.is_file())
    return [file for file in files if place(name) == name or _name(folder, file) == name]


def _being_recorded(folder: Path, name: str) -> bool:
    paths = _files(folder, name)
    files = [path.stat() for path in paths]
    # By inode, since a recorder in a container knows the file by another path.
    inodes = {(file.st_dev, file.st_ino) for file in files}
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            for link in (process / "fd").iterdir():
                with contextlib.suppress(OSError):
                    writable, file = link.lstat().st_mode & stat.S_IWUSR, link.stat()
                    if writable and (file.st_dev, file.st_ino) in inodes:
                        return True
    closed = any(path.name == "metadata.yaml" for path in paths)
    numbered = any((match := _STORAGE.fullmatch(path.name)) and match["part"] for path in paths)
    may_go_on = not closed and (numbered or not name.startswith(_BARE))
    return may_go_on and any(abs(time.time() - file.st_mtime) < _SETTLE_S for file in files)


def _checksums(folder: Path, name: str) -> Checksums | None:
    """None for a bag that is still being recorded."""
    if _being_recorded(folder, name):
        return None
    checksums = {path.name: sha256_of(path) for path in _files(folder, name)}
    return None if _being_recorded(folder, name) else checksums


def survey(folder: Path) -> dict[str, object]:
    # Unlike **, the first * follows a link, such as one to a USB stick.
    paths = [*folder.glob("*"), *folder.glob("*/**/*")]
    names = {name for path in paths if (name := _name(folder, path))}
    found = {name: _checksums(folder, name) for name in sorted(names)}
    return {
        "folder": str(folder),
        "finished": {name: files for name, files in found.items() if files},
        "recording": [name for name, files in found.items() if files is None],
    }


def free(folder: Path, copied: dict[str, Checksums]) -> int:
    """Deletes each bag that is still exactly what was copied, and gives their number."""
    freed = 0
    for name, files in copied.items():
        bag = folder / place(name)
        if bag.is_dir() and _checksums(folder, name) == files:
            for file in files:
                (bag / file).unlink()
            if bag != folder and not bag.is_symlink() and not any(bag.iterdir()):
                bag.rmdir()
            freed += 1
    return freed
