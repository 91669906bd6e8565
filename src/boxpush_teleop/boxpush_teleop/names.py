"""Robots are named by their namespaces."""

import re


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
