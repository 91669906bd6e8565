"""Where the next bag goes, and how `ros2 bag record` is told to write it."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from boxpush_core.errors import UserError

CAMERA_TOPIC = "camera/image_raw/compressed"
_STORAGE = Path(__file__).with_name("recorder_storage.yaml")


def recorder_name(robot: str) -> str:
    """The recorder takes a node name but no namespace, and a fleet may run several."""
    return "rosbag2_recorder" + robot.rstrip("/").replace("/", "_")


def next_bag(folder: Path, robot: str) -> Path:
    """Numbered, since a Raspberry Pi may not know the date; named, to pool several robots' bags."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(
            f"cannot record into {folder} ({error.strerror}): choose another."
        ) from None
    if not os.access(folder, os.W_OK):
        raise UserError(f"cannot write into {folder}: choose another folder.")
    if (folder / "metadata.yaml").exists():
        raise UserError(f"{folder} is a bag itself: choose the folder that holds the bags.")
    stem = robot.strip("/").replace("/", "_") or "bag"
    matches = (re.fullmatch(rf"{stem}-(\d+)", path.name) for path in folder.iterdir())
    last = max((int(match[1]) for match in matches if match), default=0)
    return folder / f"{stem}-{last + 1:03}"


def record_command(bag: Path, robot: str, topics: Sequence[str]) -> list[str]:
    return [
        # A dropped SSH connection or a terminated launch must close the bag, not cut or orphan it.
        *("setpriv", "--pdeathsig", "TERM", "env", "--ignore-signal=HUP"),
        *("ros2", "bag", "record", "--output", str(bag), "--node-name", recorder_name(robot)),
        # With no cache, a message is in the file as soon as it has arrived.
        *("--storage", "mcap", "--storage-config-file", str(_STORAGE), "--max-cache-size", "0"),
        "--disable-keyboard-controls",
        *("--topics", *topics),
    ]
