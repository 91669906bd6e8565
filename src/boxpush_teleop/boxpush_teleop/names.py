"""Robots are named by their namespaces."""

import argparse
import re

_TOKEN = re.compile(r"[A-Za-z_][A-Za-z0-9_]{0,63}")


def namespace(text: str) -> str:
    """An argparse type: 'robot1' and '/robot1/' both give '/robot1'."""
    tokens = [token for token in text.strip().split("/") if token]
    if len(text) > 200 or not all(map(_TOKEN.fullmatch, tokens)):
        raise argparse.ArgumentTypeError(
            f"'{text}' is not a ROS name: use letters, digits and _, and start with a letter"
        )
    return "/" + "/".join(tokens)


def topic(text: str) -> str:
    """An argparse type for a topic's name, which may be relative to a robot's namespace."""
    full = namespace(text)
    if full == "/":
        raise argparse.ArgumentTypeError("a topic needs a name, such as camera/image_raw")
    return full if text.startswith("/") else full[1:]


def under(robot: str, name: str) -> str:
    """The full name of a robot's topic or service."""
    return name if name.startswith("/") else f"{robot.rstrip('/')}/{name}"


def natural_order(name: str) -> list[str]:
    """A sort key that puts robot2 before robot10."""
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", name)]
