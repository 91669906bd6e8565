"""A robot's models: one file a push, and the last in order of name is the one in use.
With none, it is the `base` that came with the software.

So a push and a rollback are one rename each, which a power cut cannot leave half done.
"""

from pathlib import Path
from typing import NamedTuple

from bags import sha256_of, sync

from boxpush_core.errors import UserError


class Push(NamedTuple):
    number: int
    at: int  # By the laptop's clock, in nanoseconds.
    sha256: str

    @property
    def file_name(self) -> str:
        return f"{self.number:06}-{self.at}-{self.sha256}.tflite"


def history(folder: Path) -> list[Push]:
    """Oldest first. `start` picks its model by the same pattern."""
    names = [path.stem.split("-") for path in folder.glob("[0-9]*-*-*.tflite")]
    return sorted(Push(int(number), int(at), sha256) for number, at, sha256 in names)


def _check(path: Path, sha256: str) -> None:
    from boxpush_policy.driving.pilot import load_for_driving

    if sha256_of(path) != sha256:
        raise UserError("the robot's copy of the model has the wrong checksum: push it again.")
    load_for_driving(path)  # The robot's boxpush may be older than the laptop's.


def install(folder: Path, upload: Path, sha256: str, at: int) -> None:
    try:
        _check(upload, sha256)
        sync(upload)
        pushes = history(folder) or [Push(0, 0, "")]
        # A rollback goes by these times, and a laptop's clock can be set back.
        last, at = pushes[-1], max(at, *(earlier.at + 1 for earlier in pushes))
        # The same model again replaces its file, and is no new step to roll back.
        push = last if last.sha256 == sha256 else Push(last.number + 1, at, sha256)
        upload.replace(folder / push.file_name)
        sync(folder)
    finally:
        upload.unlink(missing_ok=True)


def undo(folder: Path) -> None:
    pushes = history(folder)
    if not pushes:
        raise UserError("it has no earlier model to go back to: push the one that you want.")
    if len(pushes) > 1:
        _check(folder / pushes[-2].file_name, pushes[-2].sha256)
    (folder / pushes[-1].file_name).replace(folder / "rolled-back.tflite")
    sync(folder)
