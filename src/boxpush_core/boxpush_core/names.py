"""ROS names as users type them, checked before ROS answers with a traceback."""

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
