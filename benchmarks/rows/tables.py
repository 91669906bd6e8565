"""Results as Markdown."""

import math
from collections import defaultdict
from typing import Any

from rows import Row

_HEADER = "work", "ours", "peer", "its time", "ratio", "target", "by CPU", "peak MB", "growth"


def markdown(results: dict[str, Any]) -> str:
    rows = [Row.from_document(row) for group in results.values() for row in group["rows"]]
    lines = [_line(row) for row in rows if not row.cell]
    parts = [_settings(results), _table(_HEADER, "-r-rrrrrr", lines)]
    grid: dict[str, dict[str, str]] = defaultdict(dict)
    for row in rows:
        if row.cell:
            grid[row.cell[0]][row.cell[1]] = _ratio(row)
    if grid:
        columns = list(next(iter(grid.values())))
        lines = [[f"`{name}`", *cells.values()] for name, cells in grid.items()]
        parts.append("Frame conversion's ratios in full:")
        parts.append(_table(["encoding", *columns], "-" + "r" * len(columns), lines))
    return "\n\n".join(parts)


def _settings(results: dict[str, Any]) -> str:
    groups = defaultdict(list)
    for name, group in results.items():
        groups["on {date}, at commit {commit}, on {machine}".format(**group)].append(name)
    if len(groups) == 1:
        return f"Measured {next(iter(groups))}."
    return "\n".join(f"- {', '.join(names)}: measured {when}." for when, names in groups.items())


def _table(header: Any, alignment: str, lines: list[list[str]]) -> str:
    rule = ["--:" if side == "r" else "---" for side in alignment]
    return "\n".join(f"| {' | '.join(line)} |" for line in (header, rule, *lines))


def _line(row: Row) -> list[str]:
    ours, theirs = row.ours, row.theirs
    by_cpu = _times(theirs.cpu_s / ours.cpu_s) if ours.cpu_s and theirs.cpu_s else ""
    return [
        row.work,
        _duration(ours.seconds),
        row.peer,
        "over " * row.at_least + _duration(theirs.seconds),
        _ratio(row),
        f"{row.target:g}x",
        by_cpu and "over " * row.at_least + by_cpu,
        " / ".join(f"{cost.peak_mb:.0f}" for cost in (ours, theirs) if cost.peak_mb),
        _times(row.growth) if row.growth else "",
    ]


def _ratio(row: Row) -> str:
    text = "over " * row.at_least + _times(row.ratio)
    return text if row.ratio >= row.target else f"**{text}**"


def _times(ratio: float) -> str:
    """Rounded down, so that a miss never reads as the target."""
    return f"{math.floor(ratio)}x" if ratio >= 20 else f"{math.floor(10 * ratio) / 10}x"


def _duration(seconds: float) -> str:
    scale, unit = (1, "s") if seconds >= 0.1 else (1e3, "ms") if seconds >= 1e-4 else (1e6, "µs")
    return f"{float(f'{seconds * scale:.3g}'):g} {unit}"
