"""ROS names as users type them. A robot is named by its namespace."""

import re

from boxpush_core.errors import UserError

_WORD = "[A-Za-z_][A-Za-z0-9_]*"
_MAX_LENGTH = 200


def _check(name: str, what: str, example: str) -> None:
    if len(name) > _MAX_LENGTH or not re.fullmatch(f"/?{_WORD}(/{_WORD})*", name):
        raise UserError(
            f"{name!r} is no ROS {what}: use letters, digits and '_', and start with a letter, "
            f"as in '{example}'."
        )


def check_namespace(name: str) -> str:
    """The absolute form: 'mouse1' and '/mouse1/' give '/mouse1', and nothing gives '/'."""
    if bare := name.strip("/"):
        _check(bare, "namespace", "mouse1")
    return f"/{bare}"


def check_topic(name: str) -> str:
    _check(name, "topic", "camera/image_raw")
    return name


def under(robot: str, name: str) -> str:
    """The full name of a robot's topic or service."""
    return name if name.startswith("/") else f"{robot.rstrip('/')}/{name}"


def natural_order(name: str) -> list[str]:
    """A sort key that puts robot2 before robot10."""
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", name)]


def resemble(name: str, other: str) -> bool:
    """Whether they differ at most in case, punctuation and leading zeros: mouse02 and Mouse-2."""
    first, second = (
        re.sub(r"[^a-z0-9]|(?<!\d)0+(?=\d)", "", text.lower()) for text in (name, other)
    )
    return first == second
