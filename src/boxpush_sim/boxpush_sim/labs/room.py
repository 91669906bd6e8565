"""What stands in a lab: the arena, and the furniture and people round it."""

import math

import numpy as np

from boxpush_core.arena import Arena, Floats, Goal
from boxpush_sim.labs import shapes
from boxpush_sim.labs.lab import Lab
from boxpush_sim.labs.shapes import Faces, Finish, block, bounds, circle, prism
from boxpush_sim.labs.textures import FLOOR, GRAIN, SHELVES

_WALL_M, _AISLE_M, _GROUND_Z_M = 0.02, 2.2, -0.15
_SKINS = (232, 190, 165), (190, 140, 105), (115, 78, 58)


def _grainy(colour: Floats, gloss: float = 0.0) -> Finish:
    return Finish(colour * 255 / 240, gloss, GRAIN, 0.5)  # The grain's mean level is 240.


def _goal(goal: Goal, arena: Arena, lab: Lab) -> list[Faces]:
    tower, depth_m = goal.tower, goal.hole.depth_m if goal.hole else 0.0
    levels_m = np.linspace(0, tower.height_m, len(tower.colours) + 1)
    levels_m[0] = -depth_m
    parts = [
        block(
            bounds(goal.tower_m, tower.size_m),
            (levels_m[layer], levels_m[layer + 1]),
            _grainy(np.multiply(colour, lab.paints.towers), 0.1),
        )
        for layer, colour in enumerate(tower.colours)
    ]
    if goal.hole:
        pit = block(
            bounds(goal.centre_m, goal.hole.size_m), (-depth_m, 0), Finish(lab.floor.colours[0])
        )
        parts.append(shapes.inside_out(pit[(pit[:, 2:9:3] < 0).any(axis=1)]))
    if goal.colour:
        x0, y0, x1, y1 = bounds(goal.centre_m, goal.size_m)
        carpet = _grainy(np.multiply(goal.colour, lab.paints.carpets))
        for a, b, c, d in np.clip(shapes.floor_pieces(arena), [x0, y0] * 2, [x1, y1] * 2):
            if a < c and b < d:
                parts.append(block((a, b, c, d), (0.001, 0.001), carpet))
    return parts


def arena_faces(arena: Arena, lab: Lab) -> Faces:
    floor = Finish((255, 255, 255), lab.floor.gloss, FLOOR, 1 / max(arena.size_m))
    parts = [block(piece, (0, 0), floor) for piece in shapes.floor_pieces(arena)]
    paint = _grainy(np.multiply(arena.wall_colour, lab.paints.walls), 0.05)
    size_m = np.array(arena.size_m)
    for outwards in np.vstack([np.eye(2), -np.eye(2)]):
        wall = bounds(outwards * (size_m + _WALL_M) / 2, np.where(outwards, 0, size_m) + _WALL_M)
        parts.append(block(wall, (_GROUND_Z_M, arena.wall_height_m), paint))
    return np.vstack(parts + [part for goal in arena.goals for part in _goal(goal, arena, lab)])


def shell(arena: Arena, lab: Lab) -> Faces:
    """The room's own walls, floor and ceiling."""
    outline = bounds((0, 0), np.add(arena.size_m, 2 * _AISLE_M))
    bottom_m = min([_GROUND_Z_M, *(-goal.hole.depth_m for goal in arena.goals if goal.hole)]) - 0.01
    return shapes.inside_out(block(outline, (bottom_m, 3), _grainy(np.array(lab.room.colour))))


def _beside(arena: Arena, shape: Faces, away_m: float, rng: np.random.Generator) -> Faces:
    """Somewhere outside a wall, with the shape's x pointing away from it."""
    side = rng.integers(4)
    across_m, along_m = np.roll(arena.size_m, side) / 2
    rotation = shapes.about(2, side * math.pi / 2)
    spot_m = across_m + away_m, rng.uniform(-1.2, 1.2) * along_m, _GROUND_Z_M
    return shapes.moved(shape, rotation @ spot_m, rotation)


def _any_colour(rng: np.random.Generator) -> Floats:
    return np.asarray(rng.uniform(35, 220) * rng.uniform(0.65, 1.1, 3))


def _furniture(rng: np.random.Generator) -> Faces:
    """A bookcase, a cupboard or a desk with a screen."""
    kind, half_m, paint = rng.integers(3), rng.uniform(0.3, 0.7), _grainy(_any_colour(rng))
    outline = -0.25, -half_m, 0.25, half_m
    if kind < 2:
        finish = paint if kind else Finish((255, 255, 255), 0, SHELVES, 0.5)
        return block(outline, (0, rng.uniform(0.9, 2.1)), finish)
    corners_m = [(x, y) for x in (-0.22, 0.22) for y in (-half_m, half_m)]
    legs = [prism(circle(corner_m, 0.025, 4), (0, 0.72), paint) for corner_m in corners_m]
    screen = block((0, -0.27, 0.03, 0.27), (0.8, 1.15), Finish((25, 25, 30), 0.5))
    return np.vstack([*legs, block(outline, (0.72, 0.76), paint), screen])


def clutter(arena: Arena, lab: Lab, rng: np.random.Generator) -> list[Faces]:
    things = [
        _beside(arena, _furniture(rng), rng.uniform(1.2, 1.9), rng)
        for _ in range(lab.room.furniture)
    ]
    for number in range(lab.room.lookalikes):  # Cartons and spare boxes, each on a stool.
        colour = arena.boxes[number % len(arena.boxes)].colour * rng.uniform(0.88, 1.04, 3)
        stool_m, size_m = rng.uniform(0.45, 0.75), rng.uniform(0.08, 0.35, 3)
        stool = prism(circle((0, 0), 0.1), (0, stool_m), Finish(_any_colour(rng)))
        thing = block(bounds((0, 0), size_m[:2]), (stool_m, stool_m + size_m[2]), Finish(colour))
        things.append(_beside(arena, np.vstack([stool, thing]), rng.uniform(0.25, 1.1), rng))
    return things


def person(arena: Arena, rng: np.random.Generator) -> tuple[Faces, Floats]:
    """Someone who stands or crouches outside a wall, and how far they stroll along it."""
    trousers, shirt = _grainy(0.6 * _any_colour(rng)), _grainy(_any_colour(rng))
    skin, hips_m = Finish(_SKINS[rng.integers(len(_SKINS))]), float(rng.choice([0.35, 0.8, 0.9]))
    parts = [
        prism(circle((0, 0), (0.12, 0.19)), (hips_m, hips_m + 0.58), shirt),
        prism(circle((0, 0), 0.09), (hips_m + 0.6, hips_m + 0.83), skin),
    ]
    for side in (-1, 1):
        parts += [
            prism(circle((0, side * 0.1), 0.075, 6), (0, hips_m), trousers),
            prism(circle((0, side * 0.23), 0.045, 5), (hips_m + 0.2, hips_m + 0.56), shirt),
            prism(circle((0, side * 0.23), 0.035, 5), (hips_m - 0.1, hips_m + 0.2), skin),
        ]
    shape = _beside(arena, np.vstack(parts), rng.uniform(0.3, 0.9), rng)
    beyond_m = np.abs(shape[:, :2].mean(axis=0)) - np.divide(arena.size_m, 2)
    return shape, np.eye(3)[beyond_m.argmin()] * rng.uniform(0, 0.8)
