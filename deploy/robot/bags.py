"""A robot's bags: which are finished, what their checksums are, and deleting those copied."""

import contextlib
import hashlib
import os
import stat
import time
from pathlib import Path

Checksums = dict[str, str]  # By file name.

_STORAGE = {".mcap", ".db3", ".zstd"}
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


def _files(bag: Path) -> list[Path]:
    return sorted(path for path in bag.iterdir() if stat.S_ISREG(path.lstat().st_mode))


def _being_recorded(bag: Path) -> bool:
    files = [path.stat() for path in _files(bag)]
    # By inode, since a recorder in a container knows the file by another path.
    inodes = {(file.st_dev, file.st_ino) for file in files}
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            for link in (process / "fd").iterdir():
                with contextlib.suppress(OSError):
                    writable, file = link.lstat().st_mode & stat.S_IWUSR, link.stat()
                    if writable and (file.st_dev, file.st_ino) in inodes:
                        return True
    closed = (bag / "metadata.yaml").exists()
    return not closed and any(abs(time.time() - file.st_mtime) < _SETTLE_S for file in files)


def _checksums(bag: Path) -> Checksums | None:
    """None for a bag that is still being recorded."""
    if _being_recorded(bag):
        return None
    checksums = {path.name: sha256_of(path) for path in _files(bag)}
    return None if _being_recorded(bag) else checksums


def survey(folder: Path) -> dict[str, object]:
    bags = {path.parent for path in folder.glob("*/**/*") if path.suffix in _STORAGE}
    found = {str(bag.relative_to(folder)): _checksums(bag) for bag in sorted(bags)}
    return {
        "folder": str(folder),
        "finished": {name: files for name, files in found.items() if files},
        "recording": [name for name, files in found.items() if files is None],
    }


def free(folder: Path, copied: dict[str, Checksums]) -> int:
    """Deletes each bag that is still exactly what was copied, and gives their number."""
    freed = 0
    for name, files in copied.items():
        bag = folder / name
        if bag.is_dir() and _checksums(bag) == files:
            for file in files:
                (bag / file).unlink()
            if not any(bag.iterdir()):
                bag.rmdir()
            freed += 1
    return freed
