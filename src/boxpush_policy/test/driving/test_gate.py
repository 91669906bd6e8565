import math

import pytest
from boxpush_msgs.msg import GateDetail, GateState
from hypothesis import given
from hypothesis import strategies as st

from boxpush_core.command import STOP, Command, Limits
from boxpush_policy.driving.gate import HOLD, Authority, Cause, Gate
from boxpush_policy.driving.timing import LEASE_S, STUCK_STOP_S

POLICY, PERSON = Command(0.1, 0.0), Command(0.0, 1.0)


def command_at(gate, now_s):
    gate.heard_policy(POLICY, now_s)
    return gate.decide(now_s).command


def taken_over():
    gate = Gate(Limits(), started=True)
    gate.heard_operator(1, True, PERSON, 0)
    return gate


def test_only_an_operator_drives_until_it_is_started():
    gate = Gate(Limits())
    assert command_at(gate, 0) == STOP
    gate.heard_operator(1, True, PERSON, 0)
    assert command_at(gate, 0) == PERSON


def test_only_a_release_ends_a_take_over():
    gate = taken_over()
    assert [command_at(gate, now_s) for now_s in (0.1, 0.4, 99)] == [PERSON, STOP, STOP]
    gate.heard_operator(1, True, HOLD, 99)
    assert command_at(gate, 99) == STOP
    gate.heard_operator(1, False, STOP, 99)
    assert command_at(gate, 99) == POLICY


def test_a_second_teleop_neither_steers_nor_releases_a_held_robot():
    gate = taken_over()
    gate.heard_operator(2, True, Command(0.2, 0), 0.1)
    assert command_at(gate, 0.1) == PERSON
    gate.heard_operator(2, False, STOP, 9)
    assert command_at(gate, 9) == STOP
    gate.heard_operator(2, True, STOP, 9)
    gate.heard_operator(2, False, STOP, 9)
    assert command_at(gate, 9) == POLICY


def test_start_ends_a_take_over_only_if_its_teleop_is_gone():
    gate = taken_over()
    gate.start(0.1)
    assert command_at(gate, 0.1) == PERSON
    gate.start(9)
    assert command_at(gate, 9) == POLICY


def test_the_emergency_stop_beats_everyone_and_leaves_it_stopped():
    gate = taken_over()
    gate.emergency_stop()
    gate.start(0)
    assert command_at(gate, 0) == STOP
    gate.emergency_stopped = False
    gate.heard_operator(1, False, STOP, 0)
    assert command_at(gate, 0) == STOP


commands = st.builds(Command, st.floats(), st.floats())


@given(st.lists(st.tuples(st.floats(0, 1), st.integers(0, 2), st.booleans(), commands)))
def test_whatever_it_hears_it_keeps_to_the_limits_and_ends_stopped(events):
    gate, now_s = Gate(Limits(), started=True), 0.0
    for pause_s, session, driving, command in events:
        now_s += pause_s
        if session:
            gate.heard_operator(session, driving, command, now_s)
        else:
            gate.heard_policy(command, now_s)
        linear, angular = gate.decide(now_s).command
        assert math.fabs(linear) <= 0.25 and math.fabs(angular) <= 2
    assert gate.decide(now_s + 0.46).command == STOP


def test_drivers_are_numbered_as_in_the_message():
    assert [getattr(GateState, driver.name) for driver in Authority] == list(Authority)
    assert [getattr(GateDetail, cause.name) for cause in Cause] == list(Cause)


def test_a_leased_start_lasts_only_while_it_is_renewed():
    gate = Gate(Limits())
    gate.start(0)
    gate.renew(4)
    assert command_at(gate, 8.4) == POLICY
    gate.renew(8.5)  # too late, although nothing has asked the gate since
    assert command_at(gate, 9) == STOP
    assert not gate.started and "lease" in gate.decide(9).reason


def test_a_renewal_neither_starts_a_robot_nor_extends_a_timed_start():
    gate = Gate(Limits())
    gate.start(0)
    gate.stop()
    gate.renew(1)
    assert command_at(gate, 1) == STOP
    gate.start(2, for_s=100)
    gate.renew(101)
    assert command_at(gate, 101.9) == POLICY
    assert gate.decide(102) == (Cause.TIME_UP, STOP)


@pytest.mark.parametrize("freed_by", ["start", "operator"])
def test_a_stuck_robot_stands_until_a_person_sees_to_it(freed_by):
    gate = Gate(Limits(), started=True)
    gate.heard_unmoved(STUCK_STOP_S - 1)
    assert command_at(gate, 0) == POLICY
    gate.heard_unmoved(STUCK_STOP_S)
    gate.heard_unmoved(0)
    assert (command_at(gate, 99), gate.decide(99).cause) == (STOP, Cause.STUCK)
    if freed_by == "start":
        gate.start(99)
    else:
        gate.heard_operator(1, True, PERSON, 99)
        gate.heard_operator(1, False, STOP, 99)
    assert command_at(gate, 99) == POLICY


def test_a_stock_teleop_stops_the_policy_by_moving_and_must_keep_sending():
    gate = Gate(Limits(), started=True)
    gate.heard_twist(STOP, 0)
    assert command_at(gate, 0) == POLICY
    gate.heard_twist(Command(0.5, 0), 1)
    assert [command_at(gate, now_s) for now_s in (1.1, 1.5)] == [Command(0.25, 0), STOP]
    gate.heard_twist(STOP, 2)
    assert gate.decide(2) == (Cause.OPERATOR_DRIVES, STOP)
    gate.start(2)
    gate.heard_twist(STOP, 2)
    assert command_at(gate, 2) == POLICY


@pytest.mark.parametrize("stop", [Gate.stop, Gate.emergency_stop])
@pytest.mark.parametrize("lets_go", ["by a zero", "by a pause"])
def test_a_stop_holds_a_stock_teleop_until_it_lets_go(stop, lets_go):
    gate = Gate(Limits())
    gate.heard_twist(PERSON, 0)
    stop(gate)
    for now_s in (0.1, 4, 8, 12):  # Between these the Wi-Fi stalls.
        gate.heard_twist(PERSON, now_s)
        assert command_at(gate, now_s) == STOP
        gate.emergency_stopped = False
    if lets_go == "by a zero":
        gate.heard_twist(STOP, now_s)
    else:
        now_s += LEASE_S
    gate.heard_twist(PERSON, now_s)
    assert command_at(gate, now_s) == PERSON


def test_a_release_does_not_obey_a_stock_teleop_that_began_during_the_emergency_stop():
    gate = Gate(Limits(), emergency_stopped=True)
    gate.heard_twist(PERSON, 0)
    gate.emergency_stopped = False
    gate.heard_twist(PERSON, 0.1)
    assert command_at(gate, 0.1) == STOP


@given(st.lists(st.floats(0, 8), max_size=8))
def test_a_leased_robot_drives_exactly_until_the_first_long_silence(silences_s):
    gate, now_s, lapsed = Gate(Limits()), 0.0, False
    gate.start(now_s)
    for silence_s in silences_s:
        lapsed |= now_s + silence_s >= now_s + LEASE_S
        now_s += silence_s
        gate.renew(now_s)
        assert command_at(gate, now_s) == (STOP if lapsed else POLICY)
