import math

from hypothesis import given
from hypothesis import strategies as st

from boxpush_core.command import STOP, Command, Limits


def test_each_speed_is_clamped_by_itself():
    assert Limits(0.25, 2.0).clamp(Command(-1.0, 0.5)) == Command(-0.25, 0.5)


def test_one_value_that_is_no_number_stops_both():
    assert Limits().clamp(Command(0.1, math.nan)) == Limits().clamp(Command(math.inf, 1)) == STOP
    assert Command(-0.0, 0.0).is_stop


@given(st.floats(), st.floats())
def test_any_command_ends_up_within_the_limits(linear, angular):
    command = Limits(0.25, 2.0).clamp(Command(linear, angular))
    assert abs(command.linear) <= 0.25
    assert abs(command.angular) <= 2.0
