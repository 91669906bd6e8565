import ctypes
import json
import os
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from PyQt5.QtCore import Qt
from PyQt5.QtTest import QTest
from PyQt5.QtWidgets import QApplication

from boxpush_core.arena import load_arena
from boxpush_core.bag_writer import BagWriter
from boxpush_core.command import Limits
from boxpush_core.labels.marks import STATIC_MIX
from boxpush_policy.policy import Policy
from boxpush_rqt.drive.controls import Controls
from boxpush_rqt.drive.gamepad import Gamepad
from boxpush_rqt.drive.simulated_drive import TICKS_PER_STEP, Scenes, SimulatedDrive
from boxpush_rqt.drive.window import DriveWindow
from boxpush_sim.drivers import PolicyDriver
from boxpush_sim.tasks.dropping_stages import STAGES
from boxpush_teleop.devices.pad import load_layout
from boxpush_teleop.operating.episodes import Episodes
from boxpush_teleop.recording.tally import Tally
from boxpush_training.data.dataset import load_dataset
from joy_reports import DEAD_MAN, SAVE, START
from tiny_model import tiny_model


class Player:
    def __init__(self, folder, kind="single", view="onboard", policy=None):
        self.bag, self.tally = BagWriter(folder / "bag"), Tally(STATIC_MIX)
        controls = Controls(load_layout("standard"), Limits())
        scenes, episodes = Scenes(load_arena(), 4, 0, policy), Episodes(kind, view, erase_s=1.0)
        self.drive = SimulatedDrive(scenes, controls, episodes, self.tally, self.bag)
        self.window = DriveWindow(self.drive, controls, Gamepad())
        self.window.show()

    def play(self, steps, *keys):
        for key in keys:
            QTest.keyPress(self.window, key)
        for _ in range(steps * TICKS_PER_STEP):
            self.window.tick()
        for key in keys:
            QTest.keyRelease(self.window, key)

    def dataset(self):
        self.drive.finish()
        self.bag.close()
        return load_dataset([str(self.bag.path)])


def test_keys_record_exactly_the_kept_driving(tmp_path):
    player = Player(tmp_path)
    player.play(4, "1", Qt.Key_Left)
    player.play(5, "d")
    player.play(2)
    player.play(1, "4")
    player.play(3, Qt.Key_Up, Qt.Key_Right)
    player.play(1, "2", "5")
    player.play(3, "1", "s")
    player.play(1, "3")
    player.play(3, "1", "a")
    player.play(0, "2")
    data = player.dataset()
    labels = data.actions[data.labelled].tolist()
    assert labels == [[0, 2]] * 4 + [[0.25, -1]] * 3 + [[0, 2]] * 3
    assert data.kind == ["single", "static"]
    assert player.tally.samples_by_kind() == {"single": 7, "static": 3}


def test_one_erase_takes_a_fall_out_however_long_the_key_stays_down(tmp_path, monkeypatch):
    def facing_the_hole(layout):
        goal = layout.arena.goals[0]
        layout.poses[0] = (goal.centre_m[0] - goal.hole.size_m[0] / 2 - 0.45, goal.centre_m[1], 0)

    monkeypatch.setitem(STAGES, "single", facing_the_hole)
    player = Player(tmp_path)
    QTest.keyPress(player.window, "w")
    steps = 0
    while not player.drive.simulation.lost[0] and steps < 20:
        player.play(1)
        steps += 1
    player.play(8, "w")
    player.play(1, "4")
    assert player.drive.simulation.lost[0]
    assert steps - 6 <= player.dataset().labelled.sum() <= steps - 5


def test_a_kind_of_ones_own_is_recorded_and_counted(tmp_path):
    player = Player(tmp_path, "corner")
    player.play(3, "1", "a")
    assert player.dataset().kind == ["corner"]
    assert player.tally.samples_by_kind() == {"corner": 3}


def test_no_history_spans_two_scenes(tmp_path):
    player = Player(tmp_path)
    player.play(3, "a")
    player.play(3, "n", "a")
    assert np.bincount(player.dataset().segment).tolist() == [3, 3]


@pytest.mark.parametrize(("kind", "moving"), [("static", False), ("dynamic", True)])
def test_peers_are_parked_or_run_the_policy(tmp_path, kind, moving):
    tiny_model(tmp_path / "policy.tflite")
    player = Player(tmp_path, kind, policy=PolicyDriver(Policy.load(tmp_path / "policy.tflite")))
    player.play(5)
    travel_m = player.drive.simulation.travel_m
    assert travel_m[0] < 0.02
    assert (travel_m[1:].max() > 0.05) == moving


@pytest.mark.parametrize("view", ["direct", "onboard"])
def test_only_the_direct_view_shows_the_arena_and_the_bag_says_which(tmp_path, view, boxpush):
    player = Player(tmp_path, view=view)
    player.play(2, "w")
    assert player.window.camera.isVisible()
    assert player.window.arena.isVisible() == (view == "direct")
    player.dataset()
    assert boxpush.json("inspect", "--bags", "bag")["episodes"][0]["view"] == view


def test_a_key_does_not_stick_when_the_window_loses_focus(tmp_path):
    player = Player(tmp_path)
    QApplication.setActiveWindow(player.window)
    QTest.keyPress(player.window, "w")
    QApplication.setActiveWindow(None)
    player.play(2)
    assert not player.drive.was_driven


def test_a_pad_drives_and_marks_and_may_be_unplugged(tmp_path):
    player = Player(tmp_path)
    mapped = (line.split()[-1] for line in Path("/proc/self/maps").read_text().splitlines())
    sdl = ctypes.CDLL(next(path for path in mapped if "libSDL2-" in path))
    sdl.SDL_JoystickOpen.restype = ctypes.c_void_p
    index = sdl.SDL_JoystickAttachVirtual(1, 6, 15, 0)
    pad = ctypes.c_void_p(sdl.SDL_JoystickOpen(index))

    def play(steps, *pressed):
        for button in range(15):
            sdl.SDL_JoystickSetVirtualButton(pad, button, button in pressed)
        player.play(steps)

    play(1)
    for axis, tilt in ((1, -32768), (2, 32767)):  # SDL's up and right
        sdl.SDL_JoystickSetVirtualAxis(pad, axis, tilt)
    play(3, START, DEAD_MAN)
    play(1, SAVE)
    play(2, START, DEAD_MAN)
    play(4, DEAD_MAN)  # nothing changes after this, so the pad may be lost already
    sdl.SDL_JoystickDetachVirtual(index)
    player.play(5)
    data = player.dataset()
    assert np.unique(data.actions[data.labelled], axis=0).tolist() == [[0.25, -2]]
    assert np.bincount(data.episode[data.labelled]).tolist() == [3, 2]


def test_the_command_needs_no_ros_and_keeps_no_empty_bag(tmp_path):
    (tmp_path / "rclpy.py").write_text("raise ImportError")
    paths = os.pathsep.join([str(tmp_path), os.environ["PYTHONPATH"]])
    command = ["boxpush", "drive", "--out", tmp_path / "bags", "--json"]
    with subprocess.Popen(
        command, env=os.environ | {"PYTHONPATH": paths}, stdout=subprocess.PIPE
    ) as drive:
        while drive.poll() is None and not any(
            path.stat().st_size for path in tmp_path.glob("bags/*/*.mcap")
        ):
            time.sleep(0.1)
        drive.send_signal(signal.SIGINT)
        assert json.load(drive.stdout) == {"bag": None, "samples": 0}
    assert not any((tmp_path / "bags").iterdir())


def test_mistakes_are_refused_before_a_bag_is_made(boxpush, monkeypatch, tmp_path):
    assert "give --model" in boxpush.refusal("drive", "--kind", "dynamic")
    for name in ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    assert "no display" in boxpush.refusal("drive")
    assert not any(tmp_path.iterdir())
