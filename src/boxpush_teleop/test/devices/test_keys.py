import pytest
from hypothesis import given
from hypothesis import strategies as st

from boxpush_core.command import STOP, Command, Limits
from boxpush_teleop.devices.intent import HOLD, RELEASE, Intent, Press
from boxpush_teleop.devices.keys import TerminalKeys


@pytest.fixture
def keys():
    return TerminalKeys(Limits())


@pytest.mark.parametrize("key", ["w", "W", "\x1b[A", "\x1bOA"])
def test_one_press_drives_briefly_and_then_holds(keys, key):
    assert keys.intent(0.0) is None
    keys.typed(key, 0.0)
    assert keys.intent(0.45) == Intent(True, Command(0.25, 0.0))
    assert keys.intent(0.5) == keys.intent(1000.0) == HOLD


def test_a_held_key_stops_soon_after_its_last_repeat(keys):
    for now_s in (0.0, 0.45, 0.48, 0.51):
        keys.typed("a", now_s)
    assert keys.intent(0.7).command == Command(0.0, 2.0)
    assert keys.intent(0.72) == HOLD


def test_space_is_a_command_and_other_keys_just_stop(keys):
    keys.typed(" ", 0.0)
    assert keys.intent(0.0) == Intent(True, STOP)
    keys.typed("wx", 1.0)
    assert keys.intent(1.0) == HOLD
    keys.typed("r", 2.0)
    assert keys.intent(2.0) == RELEASE


def test_a_held_mark_key_counts_once(keys):
    presses = [keys.typed("4", now_s) for now_s in (0.0, 0.66, 0.7, 0.74, 2.0)]
    assert presses == [[Press.ERASE], [], [], [], [Press.ERASE]]


@pytest.mark.parametrize("text", ["ros2 run 3 w", "\x1b[3~", "\x1b[15~", "\x1b3", "\x1b"])
def test_pasted_text_and_function_keys_do_nothing(keys, text):
    assert keys.typed(text, 0.0) == []
    assert keys.intent(0.0) is None


@given(st.lists(st.text(st.characters(exclude_characters="rR"), max_size=5), max_size=20))
def test_whatever_is_typed_the_robot_stops_and_is_not_released(reads):
    keys = TerminalKeys(Limits())
    for text in reads:
        keys.typed(text, 0.0)
    assert keys.intent(0.5) in (None, HOLD)
