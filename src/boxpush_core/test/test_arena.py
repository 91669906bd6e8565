from pathlib import Path

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import boxpush_core
from boxpush_core.arena import load_arena
from boxpush_core.errors import UserError

ARENA = load_arena()
ARENAS = Path(boxpush_core.__file__).parent / "arenas"
TEXT = (ARENAS / "collection.yaml").read_text()


def test_the_shipped_arena_has_the_papers_measurements():
    (goal,) = ARENA.goals
    assert ARENA.size_m == (3.5, 3.5)
    assert [kind.size_m for kind in ARENA.each_box] == [(0.08, 0.08, 0.10)] * 28
    assert (goal.size_m, goal.hole.size_m, goal.hole.depth_m) == ((1, 1), (0.5, 0.5), 0.145)
    assert np.subtract(goal.hole.size_m, goal.tower.size_m) / 2 == pytest.approx([0.13, 0.13])


@given(st.floats(-1.75, 1.75), st.floats(-1.75, 1.75))
def test_a_box_counts_when_its_centre_is_on_the_carpet(x, y):
    assert ARENA.delivers("orange", np.array([[x, y]])).tolist() == [max(abs(x), abs(y)) <= 0.5]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("wall_height_m", "wall_hieght_m", "did you mean 'wall_height_m'"),
        ("version: 1", "version: 2", "version"),
        ("accepts: [orange]", "accepts: [red]", "no box has that name"),
        ("centre_m: [0, 0]", "centre_m: [1.5, 0]", "crosses a wall"),
        ("size_m: [0.5, 0.5]", "size_m: [0.2, 0.2]", "smaller than the hole"),
        ("size_m: [3.5, 3.5]", "size_m: [350, 350]", "size_m"),
        ("count: 28", "count: 5000", "count"),
    ],
)
def test_a_mistake_in_a_users_arena_is_named(tmp_path, old, new, words):
    path = tmp_path / "mine.yaml"
    path.write_text(TEXT.replace(old, new))
    with pytest.raises(UserError, match=words):
        load_arena(str(path))


def test_the_colour_arena_has_the_papers_measurements():
    arena = load_arena("colour")
    assert arena.size_m == (2, 2)
    assert [(kind.name, kind.count, kind.size_m) for kind in arena.boxes] == [
        ("red", 5, (0.08, 0.12, 0.10)),
        ("yellow", 5, (0.08, 0.08, 0.10)),
    ]
    for goal in arena.goals:
        assert (goal.tower.size_m, goal.tower.height_m) == ((0.24, 0.16), 0.10)
        assert np.abs(goal.tower_m) + np.divide(goal.tower.size_m, 2) == pytest.approx([1, 1])


@given(st.floats(-0.999, 0.999), st.floats(-0.999, 0.999), st.sampled_from(["red", "yellow"]))
def test_a_box_is_sorted_within_12_cm_of_a_block_of_its_colour(x, y, name):
    beyond_m = max(1 - 0.24 - abs(x), 1 - 0.16 - abs(y))
    assume(abs(beyond_m - 0.12) > 1e-9)
    expected = beyond_m < 0.12 and (x * y < 0) == (name == "red")
    assert load_arena("colour").delivers(name, np.array([[x, y]])).tolist() == [expected]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("[-0.88, 0.92]", "[-0.5, 0.92]", "inside its goal"),
        ("size_m: [0.36, 0.28]", "size_m: [0.24, 0.16]", "inside its goal"),
        ("[red]", "[red]\n    hole: {size_m: [0.3, 0.2], depth_m: 0.1}", "middle of its hole"),
        ("robots: [3, 6]", "robots: [0]", "robots"),
    ],
)
def test_a_mistake_in_a_goal_without_a_hole_is_named(tmp_path, old, new, words):
    path = tmp_path / "mine.yaml"
    path.write_text((ARENAS / "colour.yaml").read_text().replace(old, new, 1))
    with pytest.raises(UserError, match=words):
        load_arena(str(path))
