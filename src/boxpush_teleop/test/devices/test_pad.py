import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from boxpush_core.command import Command, Limits
from boxpush_core.errors import UserError
from boxpush_teleop.devices.intent import HOLD, RELEASE, Intent, Press
from boxpush_teleop.devices.pad import PADS, Pad, load_layout
from joy_reports import DEAD_MAN, report


class Hand:
    """Reports to a pad at joy's rate."""

    def __init__(self, layout="standard"):
        self.pad = Pad(load_layout(layout), Limits())
        self.now_s = 100.0

    def hold(self, *buttons, reports=1, every_s=0.05, **sticks):
        presses = []
        for _ in range(reports):
            self.now_s += every_s
            presses += self.pad.report(*report(*buttons, **sticks), self.now_s, self.now_s)
        return presses

    def intent(self, later_s=0.0):
        return self.pad.intent(self.now_s + later_s)


@pytest.mark.parametrize("layout", [path.stem for path in PADS.glob("*.yaml")])
def test_every_shipped_layout_drives_forwards_and_left(layout):
    hand = Hand(layout)
    hand.hold(DEAD_MAN, forwards=1, leftwards=1)
    assert hand.intent() == Intent(True, Command(0.25, 2.0))


def test_sticks_do_nothing_without_the_dead_man():
    hand = Hand()
    hand.hold(forwards=1, reports=5)
    assert hand.intent() == RELEASE


def test_a_resting_stick_is_exactly_zero():
    hand = Hand()
    hand.hold(DEAD_MAN, forwards=0.07, leftwards=-0.07)
    assert hand.intent().command.is_stop


def test_letting_go_stops_at_once_and_releases_a_moment_later():
    hand = Hand()
    hand.hold(DEAD_MAN, forwards=1)
    hand.hold()
    assert hand.intent() == HOLD
    hand.hold(reports=3)
    assert hand.intent() == RELEASE


@pytest.mark.parametrize("last_reports", [0, 1, 6])
def test_an_unplugged_pad_never_releases(last_reports):
    hand = Hand()
    hand.hold(DEAD_MAN, forwards=1)
    hand.hold(reports=last_reports, every_s=0.001)  # SDL lets go of everything first
    assert [hand.intent(later_s) for later_s in (0.31, 1.0, 2.0)] == [HOLD, HOLD, None]
    hand.hold(every_s=5.0)  # nor does plugging it in again
    hand.hold(reports=20)
    assert hand.intent() == HOLD
    hand.hold(DEAD_MAN)
    hand.hold(reports=4)
    assert hand.intent() == RELEASE


def test_a_pad_that_was_not_driving_does_not_take_the_robot_when_it_returns():
    hand = Hand()
    hand.hold(reports=4)
    hand.hold(every_s=5.0)
    assert hand.intent() == RELEASE


def test_after_a_restart_nothing_is_said_until_the_pad_has_lived_a_while():
    hand = Hand()
    assert hand.intent() is None
    hand.hold()
    assert hand.intent() is None


def test_a_button_counts_once_and_not_if_held_from_before():
    hand = Hand()
    assert hand.hold(1, reports=3) == []
    assert hand.hold(0, reports=3) == [Press.SAVE]


@given(st.floats(), st.floats())
def test_any_axes_stay_within_the_limits(forwards, leftwards):
    hand = Hand()
    hand.hold(DEAD_MAN, forwards=forwards, leftwards=leftwards)
    command = hand.intent().command
    if math.isfinite(forwards) and math.isfinite(leftwards):
        assert abs(command.linear) <= 0.25 and abs(command.angular) <= 2.0
        assert command.linear * forwards >= 0
    else:
        assert hand.intent() == HOLD


def test_a_pad_with_too_few_buttons_is_refused():
    with pytest.raises(UserError, match="game_controller_node"):
        Hand().pad.report([0.0] * 6, [1] * 4, 0.0, 0.0)


def test_own_layout_can_invert_and_cannot_share_a_button(tmp_path):
    path = tmp_path / "mine.yaml"
    axes = "axis_linear: {x: 1, invert: true}\naxis_angular: {yaw: 0}\nenable_button: 9\n"
    path.write_text(axes)
    hand = Hand(str(path))
    hand.hold(DEAD_MAN, forwards=1)
    assert hand.intent().command == Command(-0.25, 0.0)
    path.write_text(axes + "buttons: {discard: 9}")
    with pytest.raises(UserError, match="button 9 has two jobs"):
        load_layout(str(path))
