"""The test labs: their bodies, their camera, and that they stay as they are."""

import hashlib
import json
import math
import subprocess

import cv2
import numpy as np
import pytest
from pytest import approx

from boxpush_core.arena import Arena, load_arena
from boxpush_core.command import STOP, Command
from boxpush_core.description import pimouse
from boxpush_core.errors import UserError
from boxpush_sim.drivers import OnboardOperator, TrafficOperator, fleet_commands
from boxpush_sim.labs import robot, shapes
from boxpush_sim.labs.lab import lab_names, load_lab
from boxpush_sim.labs.simulation import LabSimulation
from programs import ROOT, needs

LAB = load_lab("practice-1")


def alone(pose, box_pose=(1.5, 1.5, 0), lab=LAB, box_size_m=(0.08, 0.08, 0.1)):
    """One robot and one box, in the collection task's arena."""
    values = load_arena().model_dump(mode="json")
    values["boxes"][0] |= {"count": 1, "size_m": box_size_m}
    simulation = LabSimulation(lab, Arena(**values), 1, seed=0)
    simulation.bodies.place(0, np.array(pose))
    simulation.bodies.place(1, np.array(box_pose))
    return simulation


def drive(simulation, command, seconds):
    for _ in range(round(5 * seconds)):
        simulation.step([command])


def test_the_labs_for_reporting_never_change():
    labs = {name: load_lab(name).model_dump() for name in lab_names(["all"])}
    assert len(labs) == 8
    assert not labs.keys() & lab_names(["practice"])
    assert hashlib.sha256(json.dumps(labs).encode()).hexdigest()[:16] == "0b91ca15b1548aba"


def test_an_unknown_lab_is_refused_with_the_known_ones():
    with pytest.raises(UserError, match=r"no lab 'tidy': use tidy-1, .*practice-3"):
        lab_names(["all", "tidy"])


@needs("openscad")
def test_the_meshes_are_the_printed_parts(tmp_path):
    subprocess.run([ROOT / "hardware/export_meshes", tmp_path], check=True)
    for fresh in tmp_path.iterdir():
        # By their corners, since another OpenSCAD may cut a face into other triangles.
        kept, made = (
            robot.read_mesh(path).reshape(-1, 3) for path in (robot.MESHES / fresh.name, fresh)
        )
        apart_m = np.linalg.norm(kept[:, None] - made, axis=2)
        assert max(apart_m.min(axis=0).max(), apart_m.min(axis=1).max()) < 1e-5
    assert {path.name for path in tmp_path.iterdir()} == {it.name for it in robot.MESHES.iterdir()}


@pytest.mark.parametrize("name", ["practice-1", "practice-3"])
def test_wheels_drive_a_robot_at_the_labs_speed_and_after_its_delay(name):
    mechanics = load_lab(name).mechanics
    simulation = alone((-1, 1, 0), lab=load_lab(name))
    drive(simulation, Command(0.25, 0), 2)
    driven_s = 2 - mechanics.delay_s - mechanics.motor_lag_s
    assert simulation.robot_poses[0, 0] + 1 == approx(0.25 * mechanics.speed * driven_s, rel=0.04)
    drive(simulation, Command(0, 2), 4)
    assert simulation.robot_poses[0, 2] == approx(2 * mechanics.speed * (driven_s + 2), rel=0.07)


def test_a_box_is_pushed_into_the_hole_and_a_robot_that_follows_is_lost():
    simulation = alone((-0.75, 0, 0), (-0.6, 0, 0))
    drive(simulation, Command(0.2, 0), 2.4)
    assert (simulation.delivered, simulation.on_floor[0], simulation.lost[0]) == (1, False, False)
    drive(simulation, Command(0.2, 0), 2)
    assert simulation.lost[0]


def test_a_robot_with_a_wheel_in_the_hole_tips_and_is_soon_counted_as_lost():
    simulation = alone((0, 0.265, 0))
    drive(simulation, STOP, 1)
    assert simulation.bodies.placements[1][0, 2, 2] < math.cos(math.radians(5))
    assert not simulation.lost[0]
    drive(simulation, Command(0.2, 0), 4.4)
    assert simulation.lost[0]


def test_a_tall_thin_box_tips_over():
    simulation = alone((-1, 1, 0), (-0.8, 1, 0), box_size_m=(0.015, 0.08, 0.15))
    drive(simulation, Command(0.3, 0), 1)
    drive(simulation, STOP, 1)
    assert abs(simulation.bodies.placements[1][1, 2, 2]) < 0.1


def test_the_marker_plate_touches_a_wall_first():
    simulation = alone((-1.5, 1, 0))
    drive(simulation, Command(-0.1, 0), 2)
    marker = pimouse().marker
    tail_m = marker.behind_axle_m + marker.card_m / 2
    assert simulation.robot_poses[0, 0] == approx(-1.75 + tail_m, abs=0.01)


@pytest.mark.parametrize(
    ("task", "operator"), [("collection", TrafficOperator), ("colour", OnboardOperator)]
)
def test_operators_deliver_with_nothing_drawn(task, operator):
    simulation = LabSimulation(LAB, load_arena(task), 4, seed=0, steady=True)
    while simulation.time_s < 20:
        simulation.step(fleet_commands(operator(), simulation))
    assert simulation.delivered >= 3
    assert not simulation.lost.any()
    assert "scenery" not in vars(simulation)


def test_the_floor_leaves_out_every_hole():
    values = load_arena().model_dump(mode="json")
    values["goals"] = [values["goals"][0] | {"centre_m": at} for at in ((0, 1), (0.2, -1))]
    arena = Arena(**values)
    points_m = np.random.default_rng(0).uniform(-1.75, 1.75, (2000, 2))
    pieces = np.array(shapes.floor_pieces(arena))[:, None]
    layers = ((pieces[..., :2] < points_m) & (points_m < pieces[..., 2:])).all(axis=2).sum(axis=0)
    assert (layers + sum(goal.over_hole(points_m) for goal in arena.goals) == 1).all()


def test_a_box_shows_where_the_lens_puts_it_and_frames_repeat():
    optics = LAB.optics.model_copy(update={"scatter_deg": 0.0})
    bare = LAB.room.model_copy(update={"people": 0, "furniture": 0, "lookalikes": 0})
    lab = LAB.model_copy(update={"optics": optics, "room": bare})
    simulation = alone((0.6, 1, 0), (1.2, 1.3, 0), lab)
    frame = simulation.pixels(0, 384, 216)
    rows, columns = np.nonzero(frame[..., 0] > 3 * frame[..., 2].astype(int))
    ahead_m, _, up_m = shapes.about(1, math.radians(18)).T @ (0.6, 0.3, 0.05 - 0.17)
    pinhole_px = 192 / math.tan(math.radians(51)) * np.array([0.3, up_m]) / ahead_m
    # Barrel distortion enlarges the middle of the frame.
    assert (191.5 - columns.mean(), 107.5 - rows.mean()) == approx(1.06 * pinhole_px, abs=2.5)
    assert np.array_equal(frame, simulation.pixels(0, 384, 216))


def test_from_above_a_robot_shows_its_marker_and_casts_a_shadow():
    simulation = LabSimulation(load_lab("practice-3"), load_arena(), 8, seed=0)
    positions_m, rotations = np.full((36, 3), -9.0), np.tile(np.eye(3), (36, 1, 1))

    def from_above():
        simulation.scenery.arrange(positions_m, rotations, 0)
        down = shapes.about(1, math.pi / 2)
        return simulation.scenery.draw(np.array([1.0, 1, 0.7]), down, 400, (320, 320))[..., 1]

    empty = from_above()
    positions_m[7] = 1, 1, 0
    picture = from_above()
    detector = cv2.aruco.ArucoDetector(cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50))
    corners, ids, _ = detector.detectMarkers(picture)
    assert ids.ravel().tolist() == [7]
    assert corners[0][0, 0] == approx(corners[0][0].min(axis=0), abs=2)  # Its top is forwards.
    beside = np.s_[:, :100]  # To its left, away from the lamp.
    assert (picture[beside] < 0.9 * empty[beside]).sum() > 300
