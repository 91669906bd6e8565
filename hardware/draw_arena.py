"""Draws an arena to build from: ./run exec python hardware/draw_arena.py ARENA OUT.png"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from boxpush_core.arena import Arena, Colour, Goal, load_arena
from boxpush_core.errors import UserError
from boxpush_core.files.outputs import claimed_file

WALL_M = 0.04
WHITE = 255, 255, 255


def mm(*lengths_m: float) -> str:
    return " × ".join(f"{1000 * length:.0f}" for length in lengths_m)


def block(
    axes: Axes, centre_m: Sequence[float], size_m: Sequence[float], colour: Colour | None
) -> None:
    """With no colour, a dashed outline."""
    corner = np.subtract(centre_m, np.divide(size_m, 2))
    look = (
        {"fc": np.divide(colour, 255), "ec": "black"}
        if colour
        else {"fc": "none", "ec": "grey", "ls": "--"}
    )
    axes.add_patch(Rectangle(corner, *size_m, lw=0.6, **look))


def dimension(axes: Axes, start: Sequence[float], end: Sequence[float]) -> None:
    axes.annotate("", start, end, arrowprops={"arrowstyle": "<->", "shrinkA": 0, "shrinkB": 0})
    axes.update_datalim([start, end])
    axes.text(
        *np.add(start, end) / 2,
        mm(float(np.hypot(*np.subtract(end, start)))),
        ha="center",
        va="center",
        rotation=90 * (start[0] == end[0]),
        bbox={"fc": "white", "ec": "none", "pad": 1},
    )


def plan(axes: Axes, arena: Arena) -> None:
    right, top = np.divide(arena.size_m, 2)
    block(axes, (0, 0), np.add(arena.size_m, 2 * WALL_M), arena.wall_colour)
    block(axes, (0, 0), arena.size_m, arena.floor_colour)
    dimension(axes, (-right, top + 0.18), (right, top + 0.18))
    dimension(axes, (-right - 0.18, -top), (-right - 0.18, top))
    for goal in arena.goals:
        block(axes, goal.centre_m, goal.size_m, goal.colour)
        if goal.hole:
            block(axes, goal.centre_m, goal.hole.size_m, WHITE)
        block(axes, goal.tower_m, goal.tower.size_m, goal.tower.colours[-1])
        x, y = goal.centre_m
        left, bottom = np.subtract(goal.centre_m, np.divide(goal.size_m, 2))
        if (np.abs(goal.centre_m) + np.divide(goal.size_m, 2) < (right - 1e-6, top - 1e-6)).any():
            dimension(axes, (-right, y), (left, y))
            dimension(axes, (x, -top), (x, bottom))


def section(axes: Axes, arena: Arena, goal: Goal) -> None:
    """Along x, through the goal's tower."""
    right, x = arena.size_m[0] / 2, goal.tower_m[0]
    depth_m = goal.hole.depth_m if goal.hole else 0
    block(axes, (0, -depth_m / 2), (arena.size_m[0], depth_m), arena.floor_colour)
    if goal.colour:
        block(axes, (goal.centre_m[0], -0.008), (goal.size_m[0], 0.016), goal.colour)
    if goal.hole:
        block(axes, (x, -depth_m / 2), (goal.hole.size_m[0], depth_m), WHITE)
    levels_m = np.linspace(0, goal.tower.height_m, len(goal.tower.colours) + 1)
    levels_m[0] = -depth_m
    for low, high, colour in zip(levels_m, levels_m[1:], goal.tower.colours, strict=False):
        block(axes, (x, (low + high) / 2), (goal.tower.size_m[0], high - low), colour)
    for side in -1, 1:
        centre_m = side * (right + WALL_M / 2), (arena.wall_height_m - depth_m) / 2
        block(axes, centre_m, (WALL_M, arena.wall_height_m + depth_m), arena.wall_colour)
    for number, kind in enumerate(arena.boxes, 1):
        centre_m = (0.1 * number - 0.7) * right, kind.size_m[2] / 2
        block(axes, centre_m, kind.size_m[::2], kind.colour)
    dimension(axes, (-right - 0.18, 0), (-right - 0.18, arena.wall_height_m))


def parts(arena: Arena) -> list[str]:
    lines = [f"{kind.count} {kind.name} boxes: {mm(*kind.size_m)}" for kind in arena.boxes]
    for goal in arena.goals:
        marking = "a carpet flush with the floor" if goal.colour else "not marked (dashed)"
        lines.append(f"Goal: {mm(*goal.size_m)}, {marking}")
        if goal.hole:
            lines.append(f"Hole: {mm(*goal.hole.size_m)}, {mm(goal.hole.depth_m)} deep")
        lines.append(f"Tower: {mm(*goal.tower.size_m)}, {mm(goal.tower.height_m)} above the floor")
    return list(dict.fromkeys(lines))


def draw(arena: Arena) -> Figure:
    figure = Figure(figsize=(7, 9), layout="constrained")
    above, beside, notes = figure.subplots(3, height_ratios=(6.5, 1.2, 1))
    plan(above, arena)
    section(beside, arena, arena.goals[0])
    beside.sharex(above)
    for axes, title in (above, "From above (mm)"), (beside, "Section through a goal"):
        axes.set(aspect="equal", title=title)
        axes.autoscale()
    notes.text(0.1, 1, "\n".join(parts(arena)), va="top", linespacing=1.5, parse_math=False)
    for axes in figure.axes:
        axes.set_axis_off()
    return figure


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("arena", help="a shipped arena's name, or a YAML file")
    parser.add_argument("out", type=Path, help="a .png, .svg or .pdf")
    options = parser.parse_args()
    try:
        with claimed_file(options.out) as path:
            draw(load_arena(options.arena)).savefig(path, dpi=110)
    except (UserError, OSError, ValueError) as error:
        parser.exit(2, f"draw_arena: {error}\n")
