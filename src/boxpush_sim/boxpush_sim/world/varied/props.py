"""A lab's own paints and sizes for the scene, and the things that only it has."""

import math

import numpy as np
from numpy.typing import NDArray

from boxpush_core.arena import Arena
from boxpush_sim.world.camera import Triple
from boxpush_sim.world.scene import COLOUR, HALF_SIZE, Cuboids, Part, Scene
from boxpush_sim.world.varied.dice import Dice

PAINT, CASTS_SHADOW, FLOOR = range(3)  # As Finish in src/photo.hpp.
Row = tuple[float, ...]

_MARK_HEIGHT_M = 0.001
_BULKY_M3 = 2.7e-4
_HEIGHT = slice(2, 7, 4)  # Of a row: its centre's, and half its own.


def dress(
    scene: Scene, arena: Arena, floor: Triple, dice: Dice
) -> tuple[Cuboids, NDArray[np.uint8]]:
    """The scene's rows in this lab, then the lab's own; and each row's finish."""
    rows, parts = scene.cuboids.copy(), scene.parts
    paints, paint_of_row = scene.paints
    rows[:, COLOUR] = np.array([_paint(*paint, floor, dice) for paint in paints])[paint_of_row]
    rows[:, HALF_SIZE] *= np.array([_size(part, dice) for part, _ in paints])[paint_of_row]
    _vary_each(rows, scene, dice)

    wall_m = arena.wall_height_m * (1 + dice.about(0.6))
    walls = parts == Part.WALL
    rows[walls, _HEIGHT] = wall_m / 2
    rows[parts == Part.TOWER, _HEIGHT] *= 1 + dice.about(0.25)

    extras = _floor_marks(arena, dice) + _wall_marks(arena, wall_m, dice) + _room(arena, dice)
    # A robot's many small parts would cost more than their shadows are worth.
    bulky = (parts != Part.PUSHER) & (rows[:, HALF_SIZE].prod(axis=1) > _BULKY_M3 / 8)
    finishes = np.where(bulky, CASTS_SHADOW, np.where(parts == Part.FLOOR, FLOOR, PAINT))
    return (
        np.vstack([rows, np.array(extras, np.float32).reshape(-1, rows.shape[1])]),
        np.append(finishes, [PAINT] * len(extras)).astype(np.uint8),
    )


def _paint(part: Part, named: Triple, floor: Triple, dice: Dice) -> Triple:
    """The arena's file names the colours of boxes, towers and carpets. The rest is open."""
    if part in (Part.BOX, Part.TOWER):
        return dice.like(named)
    if part == Part.CARPET:
        return dice.like(named, 2.0) if dice.chance(0.7) else dice.like(named, 3.0)
    if part == Part.HOLE:
        return dice.choice((floor, floor, dice.grey(10, 70), dice.anything()))
    if part == Part.WALL:
        return dice.like(named, 0.7) if dice.chance(0.65) else dice.anything()
    if part == Part.PLATE:
        return dice.grey(190) if dice.chance(0.7) else dice.anything()
    return dice.choices(
        (dice.like(named), dice.grey(), dice.grey(215), dice.colour()), (3, 2, 2, 3)
    )[0]


def _size(part: Part, dice: Dice) -> Triple:
    if part == Part.BLOCK:
        return dice.uniform(0.7, 1.15), dice.uniform(0.7, 1.1), dice.uniform(0.85, 1.15)
    side = 1 + dice.about(0.1) * (part == Part.BOX)
    return side, side, side


def _vary_each(rows: Cuboids, scene: Scene, dice: Dice) -> None:
    """No two boxes or walls are quite alike, and some fleets are printed from many spools."""
    rng = np.random.default_rng(dice.getrandbits(32))
    spreads = np.zeros(len(Part))
    spreads[[Part.BOX, Part.TOWER, Part.WALL]] = [dice.uniform(0, 0.1) for _ in range(3)]
    shades = rng.normal(0, 1, (len(rows), 1)) + rng.normal(0, 0.4, (len(rows), 3))
    rows[:, COLOUR] *= 1 + spreads[scene.parts, None] * shades
    if dice.chance(0.15):
        spools = np.array([dice.anything() for _ in range(5)])
        printed = scene.parts == Part.PUSHER
        rows[printed, COLOUR] = spools[scene.owners[printed] % len(spools)]


def _floor_marks(arena: Arena, dice: Dice) -> list[Row]:
    """Tape, labels and scraps of paper, none of them on a goal."""
    marks: list[Row] = []
    width_m, length_m = arena.size_m
    for _ in range(int(dice.sometimes(0.55, 1, 12))):
        x, y = dice.uniform(-0.5, 0.5) * width_m, dice.uniform(-0.5, 0.5) * length_m
        yaw = dice.sometimes(0.4, 0, math.pi) + dice.choice((0, math.pi / 2))
        tape = dice.chance(0.7)
        half_m = (dice.ratio(0.05, 1.5), dice.uniform(0.006, 0.026))
        half_m = half_m if tape else (dice.ratio(0.015, 0.13), dice.ratio(0.015, 0.1))
        reach_x = abs(math.cos(yaw)) * half_m[0] + half_m[1]
        reach_y = abs(math.sin(yaw)) * half_m[0] + half_m[1]
        if not any(
            abs(x - goal.centre_m[0]) < reach_x + goal.size_m[0] / 2
            and abs(y - goal.centre_m[1]) < reach_y + goal.size_m[1] / 2
            for goal in arena.goals
        ):
            colour = dice.colour(value=(120, 250)) if dice.chance(0.5) else dice.grey()
            marks.append((x, y, _MARK_HEIGHT_M, yaw, *half_m, 0, *colour))
    return marks


def _by_a_wall(arena: Arena, beyond_m: float, dice: Dice) -> tuple[float, float, float]:
    """A place (x, y) so far beyond a wall's inner face, and the yaw along that wall."""
    half_x, half_y = (side_m / 2 + beyond_m for side_m in arena.size_m)
    side, along = dice.choice((-1, 1)), dice.uniform(-1, 1)
    if dice.chance(0.5):
        return side * half_x, along * half_y, math.pi / 2
    return along * half_x, side * half_y, 0.0


def _wall_marks(arena: Arena, wall_m: float, dice: Dice) -> list[Row]:
    """Joints between the boards, and notices."""
    marks: list[Row] = []
    joint = dice.anything()
    for _ in range(int(dice.sometimes(0.5, 2, 12))):
        x, y, yaw = _by_a_wall(arena, 0, dice)
        if dice.chance(0.7):
            size_m = dice.ratio(0.003, 0.025), 0.003, wall_m / 2
            marks.append((x, y, wall_m / 2, yaw, *size_m, *joint))
        else:
            size_m = dice.uniform(0.03, 0.15), 0.002, wall_m * dice.uniform(0.1, 0.25)
            marks.append((x, y, 0.7 * wall_m, yaw, *size_m, *dice.anything()))
    return marks


def _room(arena: Arena, dice: Dice) -> list[Row]:
    """People and furniture, some in the colours of the boxes and the towers."""
    decoys = [kind.colour for kind in arena.boxes] * 3
    decoys += [colour for goal in arena.goals for colour in goal.tower.colours]

    def colour() -> Triple:
        return dice.like(dice.choice(decoys)) if dice.chance(0.3) else dice.anything()

    things: list[Row] = []
    for _ in range(int(dice.sometimes(0.85, 2, 20))):
        half_m = dice.ratio(0.05, 0.5), dice.ratio(0.05, 0.25)
        x, y, yaw = _by_a_wall(arena, 0.05 + half_m[1] + dice.ratio(0.02, 2), dice)
        bottom_m = dice.sometimes(0.3, 0.3, 1.0)
        for _ in range(dice.choice((1, 1, 2))):  # Such as trousers and a shirt.
            height_m = dice.ratio(0.1, 0.5) if bottom_m else dice.uniform(0.35, 1.0)
            things.append((x, y, bottom_m + height_m / 2, yaw, *half_m, height_m / 2, *colour()))
            bottom_m += height_m
    return things
