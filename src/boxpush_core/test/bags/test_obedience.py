"""A label is a command that a person gave and the robot obeyed, on a picture of something."""

import numpy as np
import pytest

from bag_scenes import (
    FORWARD,
    ZERO,
    beats,
    camera,
    fates,
    frame,
    new,
    operator,
    read_events,
    samples,
    sender,
    twist,
    view,
)
from boxpush_core.bags import message_types as types
from boxpush_core.command import POLICY_FRAME_ID
from boxpush_core.errors import NoDemonstration
from boxpush_core.labels.fates import Fate
from boxpush_core.labels.marks import OperatorState
from boxpush_core.labels.sample_counter import SampleCounter

NOBODY, POLICY, OPERATOR = range(3)


def test_a_freeze_is_left_out_from_its_first_repeat_until_it_ends(tmp_path):
    frames = [frame(t, view(2.0 if 2 <= t < 4 else t)) for t in np.arange(30) / 5]
    recording = read_events(tmp_path, frames + sender(beats(6)))
    assert samples(recording)[0] * 5 == pytest.approx([*range(11), *range(20, 30)], abs=1e-3)
    assert fates(recording)["frozen"] == 9


def test_a_camera_without_noise_is_not_frozen_while_the_robot_waits(tmp_path):
    frames = [frame(t, view(2.0 if 2 <= t < 4.3 else t)) for t in np.arange(30) / 5]
    commands = sender(beats(6), lambda t: ZERO if 2 <= t < 4 else FORWARD)
    assert fates(read_events(tmp_path, frames + commands)) == {"sample": 30}


def spoilt(change, spoils=lambda time_s: time_s >= 4):
    times_s = np.arange(45) / 5
    return [frame(t, change(view(t).copy(), t) if spoils(t) else view(t)) for t in times_s]


def grainy(levels, sigma, time_s):
    noise = np.random.default_rng(round(5 * time_s)).normal(0, sigma, view(0).shape)
    return np.clip(levels + noise, 0, 255).astype(np.uint8)


@pytest.mark.parametrize(("colour", "sigma"), [(128, 2), (55, 4), (228, 1), ((90, 60, 40), 2)])
def test_a_lit_cover_is_blank_but_a_glance_at_a_wall_is_not(tmp_path, colour, sigma):
    shading = 1 - np.linspace(-0.2, 0.2, 48)[:, None] ** 2
    frames = spoilt(lambda _, t: grainy(shading * colour, sigma, t), lambda t: 1 <= t < 2 or t >= 4)
    assert fates(read_events(tmp_path, frames + sender(beats(9)))) == {"sample": 20, "blank": 25}


@pytest.mark.parametrize("fill", [0, 128, (0, 135, 0)])
@pytest.mark.parametrize(("every", "torn"), [(5, 9), (1, 0)])
def test_a_filled_lower_part_is_a_tear_unless_it_is_always_there(tmp_path, fill, every, torn):
    def tear(pixels, _):
        pixels[24:] = fill
        return pixels

    frames = spoilt(tear, lambda t: round(5 * t) % every == 0)
    found = fates(read_events(tmp_path, frames + sender(beats(9))))
    assert (found["torn"], found["sample"]) == (torn, 45 - torn)


@pytest.mark.parametrize("sigma", [0, 2])
def test_a_frozen_picture_is_found_under_a_printed_clock_and_fresh_noise(tmp_path, sigma):
    def freeze(_, time_s):
        pixels = grainy(view(4), sigma, time_s)
        pixels[:2, :12] = round(time_s * 25)
        return pixels

    recording = read_events(tmp_path, spoilt(freeze) + sender(beats(9)))
    assert fates(recording) == {"sample": 21, "standing": 24}


def test_a_freeze_counts_at_a_crawl_too(tmp_path):
    events = spoilt(lambda *_: view(4)) + sender(beats(9), lambda _: (0.015, 0))
    assert fates(read_events(tmp_path, events)) == {"sample": 21, "frozen": 24}


def test_a_stick_that_only_sends_changes_may_be_held_still(tmp_path):
    times_s = [time_s for number, time_s in enumerate(beats(8)) if number % 6]
    recording = read_events(tmp_path, camera(14) + sender(times_s, wavy))
    assert fates(recording)["sample"] == 69


def test_a_key_that_was_held_for_long_holds_after_its_release(tmp_path):
    times_s = [time_s for at_s in (0, 10) for time_s in (at_s, *beats(at_s + 8, at_s + 0.4, 30))]
    recording = read_events(tmp_path, camera(20) + sender(times_s, lambda t: (0.2, t // 10)))
    assert fates(recording)["sample"] == 99


@pytest.mark.parametrize("rates_hz", [(1, 1), (2, 2), (3, 3), (1, 1.3), (1, 10)])
def test_two_slow_senders_are_refused(tmp_path, rates_hz):
    idle = sender(beats(20, 0.13, rates_hz[1]), lambda _: ZERO)
    with pytest.raises(NoDemonstration, match="two senders"):
        read_events(tmp_path, camera(20) + sender(beats(20, 0, rates_hz[0])) + idle)


@pytest.mark.parametrize("stops_s", [10.0, 10.5, np.inf])
@pytest.mark.parametrize("noise", [0.0, 0.01])
def test_nobody_drives_once_a_steady_sender_has_died(tmp_path, stops_s, noise):
    random = np.random.default_rng(0)
    commands = sender(beats(10), lambda _: random.normal(FORWARD, noise))
    recording = read_events(tmp_path, camera(20, lambda t: min(t, stops_s)) + commands)
    assert 9.7 < samples(recording)[0].max() < 10.3
    assert fates(recording)["silent"] >= 47


def test_a_restarted_sender_counts_again(tmp_path):
    recording = read_events(tmp_path, camera(15) + sender(beats(5) + beats(15, 10)))
    assert fates(recording) == {"sample": 52, "silent": 23}


def test_a_short_wait_with_the_dead_man_let_go_is_a_stop_but_a_long_break_is_not(tmp_path):
    commands = sender(beats(4) + beats(10, 6) + beats(32, 30)) + sender(
        [4.01, 10.01], lambda _: ZERO
    )
    assert fates(read_events(tmp_path, camera(32) + commands)) == {"sample": 110, "silent": 50}


@pytest.mark.parametrize("repeats", [[0.0], [0.0, *np.arange(0.5, 1.2, 1 / 30)]])
def test_a_keyboards_command_holds_while_the_view_moves(tmp_path, repeats):
    commands = [twist(t + 0.01 + late, (0.2, t / 10)) for t in (0, 4, 8) for late in repeats]
    assert fates(read_events(tmp_path, camera(14) + commands)) == {
        "sample": 69,
        "recording_ended": 1,
    }


@pytest.mark.parametrize(
    ("times_s", "turns"),
    [
        (range(8), range(8)),
        ([0, 0.4, 1.5, 2.1, 3, 3.3, 4.8], [0, 0, 1, 1, 1, 2, 2]),
        ([0, 1], [1, 1]),
    ],
)
def test_the_last_key_holds_to_the_end(tmp_path, times_s, turns):
    commands = [twist(t + 0.01, (0.2, turn / 10)) for t, turn in zip(times_s, turns, strict=True)]
    assert fates(read_events(tmp_path, camera(14) + commands))["sample"] == 69


def test_a_keyboards_command_ends_where_the_base_timed_out(tmp_path):
    def travelled_s(time_s):
        walked_past = 9 <= time_s < 9.5
        return time_s if walked_past else time_s // 5 * 5 + min(time_s % 5, 0.6)

    commands = [twist(0.01, FORWARD), twist(5.01, (0.2, -0.3))]
    recording = read_events(tmp_path, camera(10, travelled_s) + commands)
    assert samples(recording)[0] == pytest.approx([0, 0.2, 0.4, 5, 5.2, 5.4], abs=1e-3)
    assert fates(recording)["standing"] == 44


def test_a_short_stand_is_a_time_out_only_if_it_lasts_until_the_next_command(tmp_path):
    def travelled_s(time_s):
        return np.interp(time_s, [0, 1, 3, 6.4, 8, 10], [0, 1, 1, 4.4, 4.4, 6.4])

    commands = [twist(time_s + 0.01, (0.2, time_s / 10)) for time_s in (0, 6, 8)]
    recording = read_events(tmp_path, camera(10, travelled_s) + commands)
    standing_s = recording.frames_s[recording.labels.fate == Fate.STANDING]
    assert standing_s == pytest.approx(np.arange(6.4, 7.9, 0.2), abs=1e-3)


def test_a_person_who_keeps_pushing_a_stuck_robot_still_demonstrates(tmp_path):
    assert fates(read_events(tmp_path, camera(5, lambda _: 0) + sender(beats(5)))) == {"sample": 25}


def test_a_keyboard_that_an_idle_teleop_overrules_is_refused_with_the_cause(tmp_path):
    events = camera(12) + sender(beats(12), lambda _: ZERO) + sender([1.03, 7.53])
    with pytest.raises(NoDemonstration, match="two senders"):
        read_events(tmp_path, events)


def test_only_the_time_with_two_senders_is_lost(tmp_path):
    idle = sender(beats(8, 4.02, 10.4), lambda _: ZERO)
    recording = read_events(tmp_path, camera(12) + sender(beats(12)) + idle)
    np.testing.assert_allclose(samples(recording)[1], [FORWARD] * len(samples(recording)[1]))
    assert 20 <= fates(recording)["two_senders"] <= 27


@pytest.mark.parametrize(("sideways", "fate"), [(0.002, "sample"), (-0.05, "sideways")])
def test_a_sideways_part_counts_unless_it_is_noise(tmp_path, sideways, fate):
    assert fates(read_events(tmp_path, camera(2) + sender(beats(2), sideways=sideways))) == {
        fate: 10
    }


def gate(asked, until_s, stopped=lambda _: False, limit=lambda _: 0.25, driver=lambda _: OPERATOR):
    """The messages of a gate: cmd_vel for each command, and states at 5 Hz and on a change."""
    twists, states, told = [], [], None
    for number, time_s in enumerate(beats(until_s)):
        who = NOBODY if stopped(time_s) else driver(time_s)
        limits = np.array([limit(time_s), 2.0])
        passed = {
            NOBODY: ZERO,
            POLICY: (0.1, -1.0),
            OPERATOR: np.clip(asked(time_s), -limits, limits),
        }
        mark = POLICY_FRAME_ID if who == POLICY else ""
        twists.append(twist(time_s + 0.001, passed[who], stamp_s=0.0, frame_id=mark))
        if number % 4 == 0 or who != told:
            state = new(types.GATE_STATE, who, "", False, stopped(time_s), *passed[who])
            states.append((time_s + 0.002, "gate/state", state))
        told = who
    return {"cmd_vel": twists, "state": states}


def wavy(time_s):
    return 0.3 * np.sin(time_s) ** 2 + 0.1, np.cos(3 * time_s)


@pytest.mark.parametrize(("topic", "fate"), [("state", "emergency_stop"), ("cmd_vel", "blocked")])
@pytest.mark.parametrize("asked", [wavy, lambda _: (0.5, -3.0), lambda _: FORWARD])
def test_labels_are_what_the_gate_let_through(tmp_path, topic, fate, asked):
    messages = gate(asked, 12, stopped=lambda t: 4 <= t < 8)[topic]
    recording = read_events(tmp_path, camera(12) + operator(beats(12), asked) + messages)
    assert fates(recording) == {"sample": 40, fate: 20}
    times_s, labels = samples(recording)
    expected = np.clip([asked(time_s + 0.06) for time_s in times_s], (-0.25, -2), (0.25, 2))
    np.testing.assert_allclose(labels, expected, atol=1e-5)


def test_a_gate_that_is_restarted_with_a_higher_limit(tmp_path):
    states = gate(lambda _: (0.4, 0), 8, limit=lambda t: 0.25 if t < 4 else 0.5)["state"]
    recording = read_events(tmp_path, camera(8) + operator(beats(8), lambda _: (0.4, 0)) + states)
    assert samples(recording)[1][:, 0] == pytest.approx([0.25] * 20 + [0.4] * 20)


def test_driving_is_no_sample_while_the_gate_does_not_hear_it_or_is_gone(tmp_path):
    states = gate(lambda _: FORWARD, 8, driver=lambda t: POLICY if t < 4 else OPERATOR)["state"]
    times_s, _ = samples(read_events(tmp_path, camera(12) + operator(beats(12)) + states))
    assert (times_s.min(), times_s.max()) == pytest.approx((4.0, 8.6), abs=1e-3)


def test_a_tap_between_two_of_the_gates_states_is_kept(tmp_path):
    def asked(time_s):
        return FORWARD if 1.05 < time_s < 1.15 else ZERO

    events = camera(3) + operator(beats(3), asked) + gate(asked, 3)["state"]
    recording = read_events(tmp_path, events)
    assert fates(recording) == {"sample": 15}
    assert recording.labels.actions[5] == pytest.approx(FORWARD)


def test_the_pushes_that_collect_adds_are_no_gate(tmp_path):
    times_s = beats(6.2, rate_hz=5)
    pushed = sender(times_s, lambda t: ZERO if 2 < t < 3 else (0.1, 0.3) if t > 5.7 else FORWARD)
    _, labels = samples(read_events(tmp_path, camera(6) + operator(times_s) + pushed))
    np.testing.assert_allclose(labels, [FORWARD] * 30)


@pytest.mark.parametrize("topic", ["cmd_vel", "teleop/cmd_vel"])
def test_a_stock_teleop_that_drives_through_the_gate_needs_no_operator_topic(tmp_path, topic):
    messages = gate(lambda _: (0.5, 0.3), 9, lambda t: t > 7, driver=lambda t: POLICY + (t > 3))
    asked = sender(beats(9, 3), lambda _: (0.5, 0.3), topic=topic)
    recording = read_events(tmp_path, camera(9) + messages["state"] + messages.get(topic, asked))
    assert fates(recording) == {"not_driven": 15, "sample": 20, "emergency_stop": 10}
    np.testing.assert_allclose(samples(recording)[1], [(0.25, 0.3)] * 20)


def test_a_gate_that_no_person_drove_is_no_demonstration(tmp_path):
    messages = gate(lambda _: ZERO, 2, driver=lambda _: POLICY)
    with pytest.raises(NoDemonstration, match="the gate drove"):
        read_events(tmp_path, camera(2) + messages["state"] + messages["cmd_vel"])


def test_the_live_count_knows_of_the_gate_and_of_blindness(tmp_path):
    states = gate(lambda _: FORWARD, 8, stopped=lambda t: 1 <= t < 3)["state"]
    frames = [frame(t, view(t) * (not 5 <= t <= 6)) for t in np.arange(40) / 5]
    recording = read_events(tmp_path, frames + operator(beats(8)) + states)
    counter = SampleCounter()
    for time_s, _, _ in frames:
        counter.frame(time_s)
    for time_s in beats(8):
        counter.operator(time_s, OperatorState(1, time_s, True, *FORWARD))
    for time_s, _, state in states:
        counter.gate(time_s, state)
    for to_s in 5.4, 6.0:
        counter.blind(5.0, to_s)
    assert counter.samples_by_kind() == recording.labels.samples_by_kind() == {"unspecified": 24}
