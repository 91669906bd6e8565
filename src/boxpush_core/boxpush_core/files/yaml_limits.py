"""Refuses YAML that is small as a file but huge or bottomless as data, before it is built."""

from collections.abc import Iterable
from typing import Any

MAX_DEPTH = 40
_LETTERS_PER_VALUE = 100  # So that a long text, repeated by an alias, counts for its size.


def check_extent(events: Iterable[Any], max_values: int) -> None:
    """Raises a ValueError. `events` are those of PyYAML's or ruamel.yaml's `parse`."""
    values = 0
    repeats: dict[str, tuple[int, int]] = {}  # By anchor: the values under it, and their depth.
    unclosed: list[tuple[str, int]] = []  # Each list or mapping: its anchor, and the values before.
    deepest = [0]  # What was reached inside each of those.
    for event in events:
        kind, depth = type(event).__name__, len(unclosed)
        if kind == "ScalarEvent":
            size = 1 + len(event.value) // _LETTERS_PER_VALUE
            repeats[event.anchor] = size, 0
            values += size
        elif kind == "AliasEvent":
            if any(anchor == event.anchor for anchor, _ in unclosed):
                raise ValueError(f"'*{event.anchor}' stands inside what it repeats: write that out")
            size, levels = repeats.get(event.anchor, (0, 0))
            values, depth = values + size, depth + levels
        elif kind in ("SequenceStartEvent", "MappingStartEvent"):
            unclosed.append((event.anchor, values))
            deepest.append(0)
            values, depth = values + 1, depth + 1
        elif kind in ("SequenceEndEvent", "MappingEndEvent"):
            (anchor, before), depth = unclosed.pop(), deepest.pop()
            repeats[anchor] = values - before, depth - len(unclosed)
        deepest[-1] = max(deepest[-1], depth)
        if depth > MAX_DEPTH:
            raise ValueError(f"it is nested more than {MAX_DEPTH} deep: flatten it")
        if values > max_values:
            raise ValueError(
                f"it holds over {max_values} values, with all that its aliases (*name) repeat: "
                "make it smaller"
            )
