"""Where results go, without overwriting earlier ones or leaving half a file."""

import contextlib
import fcntl
import itertools
import os
from collections.abc import Iterator
from pathlib import Path

from boxpush_core.errors import UserError


def refuse_taken(folder: Path | None) -> None:
    """The refusal of `new_folder` alone, for a verb to make before its slow imports."""
    if folder and folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UserError(f"{folder} already exists and is not empty: choose another --out.")


def new_folder(chosen: Path | None, verb: str) -> Path:
    """Makes the folder that the user chose, which must be empty, or else the next runs/VERB-N."""
    if chosen is None:
        numbered = (Path("runs") / f"{verb}-{number}" for number in itertools.count(1))
        chosen = next(folder for folder in numbered if not folder.exists())
    refuse_taken(chosen)
    chosen.mkdir(parents=True, exist_ok=True)
    return chosen


@contextlib.contextmanager
def locked(folder: Path, refusal: str) -> Iterator[None]:
    """Keeps a folder to one writer. A second gets `refusal` at once; a killed one frees it."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise UserError(refusal) from None
        yield
    finally:
        os.close(descriptor)


def cache_folder(name: str) -> Path:
    """A folder for what can be made again: under $BOXPUSH_CACHE, else ~/.cache/boxpush."""
    folder = Path(os.environ.get("BOXPUSH_CACHE") or "~/.cache/boxpush").expanduser() / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def new_file(path: Path) -> Path:
    """Checks, before any long work, that a result can go to `path`."""
    if path.exists():
        raise UserError(f"{path} already exists: choose another name, or remove it.")
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


@contextlib.contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yields a temporary path, which becomes `path` only if the block succeeds."""
    partial = path.with_name(f".{os.getpid()}.partial.{path.name}")
    try:
        yield partial
        with partial.open("rb") as written:
            os.fsync(written.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
