"""Where results go, without overwriting earlier ones or leaving half a file."""

import contextlib
import errno
import fcntl
import itertools
import os
from collections.abc import Iterator
from pathlib import Path

from boxpush_core.errors import UserError

DISK_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def refuse_taken(folder: Path | None) -> None:
    """The refusal of `claimed_folder` alone, for a verb to make before its slow imports."""
    if folder and folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UserError(f"{folder} already exists and is not empty: choose another --out.")


@contextlib.contextmanager
def claimed_folder(chosen: Path | None, verb: str) -> Iterator[Path]:
    """The folder that the user chose, which must be empty, or else the next runs/VERB-N.

    No other run can claim it during the block. If it was made here and stays empty, it is removed.
    """
    if chosen is None:
        numbered = (Path("runs") / f"{verb}-{number}" for number in itertools.count(1))
        folder, made = next(filter(_make_folder, numbered)), True
    else:
        refuse_taken(chosen)
        folder, made = chosen, _make_folder(chosen)
    with locked(folder, f"another run is writing to {folder}: choose another --out."):
        refuse_taken(folder)  # A quick run may have come and gone since the first look.
        try:
            yield folder
        finally:
            if made:
                with contextlib.suppress(OSError):
                    folder.rmdir()


def _make_folder(folder: Path) -> bool:
    """Whether this call made it. Of several at once, only one does."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    try:
        folder.mkdir()
    except FileExistsError:
        return False
    return True


@contextlib.contextmanager
def claimed_file(path: Path) -> Iterator[Path]:
    """A path for one new result, which no other run can claim during the block."""
    path.parent.mkdir(parents=True, exist_ok=True)
    # Not the file itself: a killed run would leave an empty result.
    claim = path.parent / f".{path.name}.claim"
    claim.touch()
    with locked(claim, f"another run is writing {path}: choose another name."):
        try:
            if path.exists():
                raise UserError(f"{path} already exists: choose another name, or remove it.")
            yield path
        finally:
            claim.unlink(missing_ok=True)


@contextlib.contextmanager
def locked(path: Path, refusal: str) -> Iterator[None]:
    """Keeps a path to one writer. A second gets `refusal` at once; a killed one frees it."""
    with contextlib.ExitStack() as stack:
        try:
            descriptor = os.open(path, os.O_RDONLY)
            stack.callback(os.close, descriptor)
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            # The last holder may have removed it between our opening and our locking.
            ours = os.path.samestat(os.fstat(descriptor), path.stat())
        except (BlockingIOError, FileNotFoundError):
            ours = False
        if not ours:
            raise UserError(refusal)
        yield


def cache_folder(name: str) -> Path:
    """A folder for what can be made again: under $BOXPUSH_CACHE, else ~/.cache/boxpush."""
    folder = Path(os.environ.get("BOXPUSH_CACHE") or "~/.cache/boxpush").expanduser() / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder


@contextlib.contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yields a temporary path, which becomes `path` only if the block succeeds."""
    partial = path.with_name(f".{os.getpid()}.partial.{path.name}")
    try:
        yield partial
        with partial.open("rb") as written:
            os.fsync(written.fileno())
        partial.replace(path)
    except OSError as error:
        if error.errno in DISK_FULL and error.filename in (None, str(partial)):
            error.filename = str(path)
        raise
    finally:
        partial.unlink(missing_ok=True)
