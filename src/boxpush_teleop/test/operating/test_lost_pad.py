"""joy goes on repeating a wireless pad's last state when the pad is lost."""

import math

import pytest

from boxpush_core.command import Limits
from boxpush_core.labels.sample_counter import SampleCounter
from boxpush_teleop.devices.pad import Pad, load_layout
from boxpush_teleop.operating.episodes import Episodes
from boxpush_teleop.operating.station import Station
from joy_reports import DEAD_MAN, report


class Drive:
    def __init__(self):
        self.pad = Pad(load_layout("standard"), Limits())
        self.warnings, self.buzzes_s, self.sent, self.ticks = [], [], [], 0
        self.station = Station(self.pad, Limits(), Episodes("single", "direct"), self.say)
        self.counter = SampleCounter()

    def say(self, text, is_warning):
        self.warnings += [text] * is_warning

    @property
    def now_s(self):
        return self.ticks / 20

    @property
    def samples(self):
        return sum(self.counter.samples_by_kind().values())

    @property
    def moves(self):
        return self.sent[-1].command.is_finite and not self.sent[-1].command.is_stop

    def spend(self, seconds, *pressed, trembling=False, silent=False, spare=0.0, **sticks):
        for _ in range(round(20 * seconds)):
            axes, buttons = report(*pressed, **sticks)
            axes[3] = spare + trembling * self.ticks % 2 / 32767
            if not silent:
                self.pad.report(axes, buttons, self.now_s, self.now_s)
            if self.ticks % 4 == 0:
                self.counter.frame(self.now_s)
            self.send(self.station.message(self.now_s))
            self.buzzes_s += [self.now_s] * (self.station.rumble.due(self.now_s) == 1)
            self.ticks += 1

    def send(self, state):
        if state:
            self.sent.append(state)
            self.counter.operator(self.now_s, state)


@pytest.fixture
def drive():
    made = Drive()
    made.spend(4, DEAD_MAN, forwards=1, trembling=True)
    return made


@pytest.mark.parametrize(
    "sticks",
    [{"forwards": 1}, {"forwards": -1, "leftwards": 1}, {"leftwards": 0.1}, {"spare": math.nan}],
)
def test_it_stops_in_any_stick_position_and_leaves_no_label(drive, sticks):
    sticks = {"forwards": 0.4} | sticks
    drive.spend(4.4, DEAD_MAN, **sticks)
    assert drive.moves
    drive.spend(0.3, DEAD_MAN, **sticks)
    assert not drive.moves
    drive.spend(15, DEAD_MAN, **sticks)
    assert not drive.moves and all(state.driving for state in drive.sent)
    assert drive.samples in (19, 20)
    assert len(drive.warnings) == 1


@pytest.mark.parametrize("forwards", [0, 1])
@pytest.mark.parametrize("repeated_s", [2, 10])
def test_what_was_repeated_before_the_system_dropped_the_pad_is_no_label(
    drive, forwards, repeated_s
):
    drive.spend(repeated_s, DEAD_MAN, forwards=forwards)
    drive.spend(0.05, DEAD_MAN)  # SDL centres the sticks, and then lets go of the buttons
    drive.spend(0.05)
    drive.spend(3, silent=True)
    drive.spend(2, DEAD_MAN, forwards=1, trembling=True)
    assert 29 <= drive.samples <= 30
    assert all(state.driving for state in drive.sent)


def test_nor_is_it_if_the_person_quits_first(drive):
    drive.spend(3, DEAD_MAN, forwards=1)
    drive.send(drive.station.farewell(drive.now_s))
    assert drive.samples in (19, 20)


def test_a_receiver_that_lets_go_for_a_lost_pad_hands_nothing_to_the_policy(drive):
    drive.spend(5, DEAD_MAN, forwards=1)
    drive.spend(0.05, DEAD_MAN)
    drive.spend(5)
    assert all(state.driving for state in drive.sent)
    drive.spend(0.05, DEAD_MAN)
    drive.spend(0.2)
    assert not drive.sent[-1].driving


def test_a_stick_at_its_end_is_asked_for_a_touch_and_then_loses_nothing(drive):
    for touch in (0.01, 0.02, 0.01):
        drive.spend(4.4, DEAD_MAN, forwards=1, spare=touch)
    assert drive.buzzes_s == pytest.approx([7.5, 11.9, 16.3], abs=0.11)
    assert (drive.samples, drive.warnings) == (86, [])


def test_after_a_stop_a_touch_drives_on(drive):
    drive.spend(6, DEAD_MAN, forwards=1)
    drive.spend(0.2, DEAD_MAN, forwards=1, spare=0.01)
    assert drive.moves


def test_a_trembling_thumb_or_a_long_wait_is_left_alone(drive):
    drive.spend(20, DEAD_MAN, forwards=1, trembling=True)
    drive.spend(20, DEAD_MAN)
    drive.spend(1, DEAD_MAN, forwards=1)
    assert (drive.samples, drive.buzzes_s, drive.warnings) == (225, [], [])
