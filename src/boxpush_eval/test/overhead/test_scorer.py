"""Scenes whose score is known, frame by frame."""

import math

import numpy as np
import pytest

from boxpush_core.arena import load_arena
from boxpush_core.errors import UserError
from boxpush_eval.overhead.scorer import Scorer
from boxpush_eval.overhead.setup import Setup
from overhead_drawing import BYSTANDER, COLOUR_CORNERS, CORNERS, draw, draw_colour, pixel


def watch(frames, **setup):
    scorer = Scorer(Setup(**{"corners": CORNERS} | setup))
    for number, frame in enumerate(frames):
        scorer.see(number / 5, frame)
    return scorer


def pushed(from_x, to_x, y=0.0):
    steps = round(abs(to_x - from_x) / 0.04) + 1
    return [(x, y) for x in np.linspace(from_x, to_x, steps)]


def test_a_box_counts_by_its_centre():
    short, over = pushed(-0.76, -0.52), pushed(0.72, 0.48)
    scorer = watch(map(draw, zip(short, over, strict=True)))
    assert scorer.delivery_times_s == [1.2]


def test_only_boxes_that_are_there_and_not_yet_on_a_goal_make_the_run():
    frames = [draw([(0.4, 0.4), box]) for box in pushed(-0.64, -0.4)]
    run = watch(frames).run("not reset")
    assert (run.boxes, run.delivery_times_s, run.cleared) == (2, (0.8,), False)


def test_touching_boxes_count_one_by_one():
    rows = ([(x - 0.08 * n, y) for n in range(3)] for x, y in pushed(-0.64, -0.32, 0.4))
    assert watch(map(draw, rows)).delivery_times_s == [0.8, 1.2, 1.6]


def test_a_box_that_leaves_and_returns_counts_once_and_stays_counted_in_the_hole():
    path = pushed(-0.6, -0.4) + pushed(-0.4, -0.7) + pushed(-0.7, -0.2)
    assert watch([draw([box]) for box in path] + 5 * [draw()]).delivered == 1


def test_a_hidden_box_is_not_delivered():
    frames = [draw([(-0.6, 0)])] + 35 * [draw(cover=(-0.55, 0, 0.35))]
    assert watch(frames).delivered == 0


def test_a_box_that_falls_into_the_hole_under_cover_counts_until_it_turns_up():
    frames = [draw([(-0.7, 0)])] + 10 * [draw(cover=(-0.55, 0, 0.35))] + 5 * [draw()]
    scorer = watch(frames)
    assert scorer.delivery_times_s == [pytest.approx(1, abs=0.1)]
    scorer.see(3.2, draw([(-0.7, 0.4)]))
    assert scorer.delivered == 0


def test_a_heap_that_jumps_does_not_bring_back_a_box_that_fell_in_under_cover():
    def row(x):
        return [(x + 0.09 * n, 1) for n in range(4)]

    frames = [draw([(-0.6, 0), *row(0)])] + 8 * [draw(row(0), cover=(-0.55, 0, 0.35))]
    scorer = watch(frames + 5 * [draw(row(0))] + 5 * [draw(row(0.09))])
    assert scorer.delivered == 1
    assert sum(bool(box.fit) for box in scorer.view.boxes[0].known) == 5


def test_a_shirt_of_the_boxes_colour_carries_no_box_onto_the_goal():
    boxes, walk = [(-0.9, 0.4), (-0.9, 0.2)], np.arange(-1.2, -0.3, 0.05)
    shirts = [draw(boxes, cover=(x, 0.3, 0.25), cover_colour=(120, 62, 14)) for x in walk]
    assert watch([draw(boxes), *shirts, draw(boxes)]).delivered == 0


def test_a_tight_heap_is_no_shirt():
    heaps = (
        [(x - 0.08 * column, 0.3 + 0.08 * row) for column in range(3) for row in (-1, 0, 1)]
        for x, _ in pushed(-0.6, -0.28)
    )
    assert watch(map(draw, heaps)).delivered == 9


@pytest.mark.parametrize(("corner", "delivered"), [(0.51, 1), (0.53, 0)])
def test_a_box_that_cuts_a_goals_corner_between_two_frames_counts(corner, delivered):
    path = [(corner - 0.04 * n, corner - 0.04 + 0.04 * n) for n in range(-2, 3)]
    assert watch(draw([box]) for box in path).delivered == delivered


def test_a_box_taken_away_far_from_the_goal_is_not_delivered():
    frames = [draw([(1.2, 1.2)])] + 5 * [draw(cover=(1.2, 1.2, 0.3))] + 35 * [draw()]
    assert watch(frames).delivered == 0


@pytest.mark.parametrize(("steady", "delivered"), [(True, 2), (False, 1)])
def test_a_box_put_back_counts_again_only_in_steady_state(tmp_path, steady, delivered):
    two = load_arena().model_dump_json().replace('"count":28', '"count":2')
    (tmp_path / "two.yaml").write_text(two)
    path = pushed(-0.6, -0.2) + 7 * [(0.7, 0)] + pushed(0.7, 0.4)
    scorer = watch((draw([box]) for box in path), steady=steady, task=str(tmp_path / "two.yaml"))
    assert scorer.delivered == delivered


def test_without_holes_a_box_counts_while_it_lies_at_a_block_of_its_colour():
    def frame(red_x, yellow_x):
        rgb = np.full((460, 460, 3), 240, np.uint8)
        rgb[30:430, 30:430] = 42
        red, yellow = (205, 35, 40), (245, 215, 40)
        # The camera sees the arena turned: the yellow block is at the top left.
        rgb[30:78, 30:62] = rgb[382:430, 398:430] = yellow
        rgb[30:78, 398:430] = rgb[382:430, 30:62] = red
        rgb[50:74, red_x - 8 : red_x + 8], rgb[390:406, yellow_x - 8 : yellow_x + 8] = red, yellow
        return rgb

    scorer = Scorer(Setup("colour", [(30, 30), (430, 30), (430, 430), (30, 430)]))
    counted = []
    for number, offset in enumerate([0, 8, 16, 24, 24, 16, 8, 0]):
        scorer.see(number / 5, frame(362 + offset, 98 - offset))
        counted.append(scorer.delivered)
    assert counted == [0, 0, 1, 1, 1, 1, 0, 0]


def test_a_box_that_rests_on_a_goals_edge_does_not_flicker():
    scorer, counted = Scorer(Setup("colour", COLOUR_CORNERS)), []
    frames = [draw_colour([(0.85, y)]) for y in np.linspace(0.713, 0.723, 13)]
    for number, frame in enumerate(frames + frames[::-1]):
        scorer.see(number / 5, frame)
        counted.append(scorer.delivered)
    inwards, outwards = counted[:13], counted[13:]
    assert 0 < sum(inwards) < sum(outwards) <= sum(inwards) + 3
    assert outwards[-1] == 0


def test_a_box_that_hides_the_side_of_another_is_found_in_a_dim_corner():
    frames = [draw_colour()] + 7 * [draw_colour([(0.7, 0.9), (0.66, 0.82)], light=0.55)]
    assert watch(frames, task="colour", corners=COLOUR_CORNERS).delivered == 2


def test_boxes_of_another_colour_need_one_pixel():
    frames = [draw([box], colour=(30, 160, 60)) for box in pushed(-0.6, -0.4)]
    with pytest.raises(UserError, match=r"no orange box is in view.*--colour orange=X,Y"):
        watch(frames)
    assert watch(frames, colours={"orange": pixel(*BYSTANDER)}).delivered == 1
    with pytest.raises(UserError, match="too grey"):
        watch(frames, colours={"orange": pixel(1, 1)})


def test_travel_and_time_stuck():
    def frame(number):
        angle = number / 10
        circling = 3, 1 + 0.4 * math.cos(angle), 1 + 0.4 * math.sin(angle), angle + math.pi / 2
        return draw(robots=[circling, (20, -1, 1, 0.3), (45, 1, -1, 3 * angle)])

    scorer = watch(map(frame, range(21)))
    circling, standing, spinning = scorer.robots
    assert (circling.marker, standing.marker, spinning.marker) == (3, 20, 45)
    assert circling.travel_m == pytest.approx(0.8, rel=0.04)
    assert (standing.x, standing.y) == pytest.approx((-1, 1), abs=0.03)
    assert standing.travel_m == 0
    assert spinning.travel_m < 0.03
    assert [robot.stuck_s for robot in scorer.robots] == pytest.approx([0, 4, 0])
    assert scorer.fleet.stuck_s[27, 7] == pytest.approx(4)


def test_a_robot_that_drives_into_the_hole_is_lost():
    frames = [draw(robots=[(1, x, 0, 0), (2, x - 0.3, 0, 0)]) for x, _ in pushed(-0.6, -0.2)]
    assert [robot.lost for robot in watch(frames).robots] == [True, False]


def test_a_marker_that_is_misread_for_a_moment_is_no_robot():
    frames = [draw(robots=[(30 if 5 <= n < 9 else 4, 1 + 0.02 * n, 1, 0)]) for n in range(14)]
    (robot,) = watch(frames).robots
    assert (robot.marker, robot.travel_m) == (4, pytest.approx(0.26, abs=0.02))


def test_a_knocked_camera_is_refused():
    still = draw([(-0.53, 0)])
    with pytest.raises(UserError, match="the camera moved at about 1 s"):
        watch(3 * [still] + 15 * [np.roll(still, 10, axis=1)])


def test_a_picture_of_something_else_is_refused():
    with pytest.raises(UserError, match="cannot see the arena's markers"):
        watch([draw()], corners=None)
    with pytest.raises(UserError, match="does not match the arena"):
        watch([draw()], corners=[(30, 30), (300, 30), (300, 300), (30, 300)])
    with pytest.raises(UserError, match="outside the 760x760 picture"):
        watch([draw()], corners=[(2 * x, 2 * y) for x, y in CORNERS])
