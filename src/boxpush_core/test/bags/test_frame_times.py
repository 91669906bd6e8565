"""Late frames and simulated time. The turn changes sides each second, and frames tell their age."""

import numpy as np
import pytest

from bag_scenes import (
    START_S,
    beats,
    fates,
    frame,
    new,
    operator,
    read_events,
    samples,
    sender,
    stamp,
    twist,
    view,
)
from boxpush_core.bags import message_types as types

TAKEN_S = np.arange(60) / 5


def turn(time_s):
    return 0.2, 1.0 - 2 * (int(time_s + 1e-6) % 2)


def assert_right(recording, least):
    """`frames_s` must be the true times, and each label the turn of its time."""
    times_s, labels = samples(recording)
    assert len(times_s) >= least
    np.testing.assert_allclose(times_s * 5, np.round(times_s * 5), atol=0.45)
    np.testing.assert_allclose(labels, [turn(np.round(time_s * 5) / 5) for time_s in times_s])


def late_frames(delay, clock=lambda t: START_S + t):
    return [frame(t + delay(t), view(t), clock(t)) for t in TAKEN_S]


def taken_times(recording):
    return samples(recording)[0]


@pytest.mark.parametrize("commands", [sender, operator])
@pytest.mark.parametrize(
    ("delay", "least"),
    [
        (lambda _: 0.6, 60),
        (lambda _: 2.0, 60),
        (lambda t: t / 3, 60),
        (lambda t: 0.5 + 0.4 * np.sin(t), 50),
        (lambda t: 7 + t / 1000 - t if 4 <= t < 7 else 0.01, 45),  # A stall, and then a burst.
    ],
)
def test_a_late_frame_is_labelled_by_its_stamp(tmp_path, commands, delay, least):
    recording = read_events(tmp_path, late_frames(delay) + commands(beats(16, -0.01), turn))
    assert_right(recording, least)
    assert taken_times(recording)[[0, -1]] == pytest.approx([0, 11.8], abs=0.21)


def test_a_frame_that_was_overtaken_is_left_out(tmp_path):
    frames = late_frames(lambda t: {3.0: 0.5, 3.2: 0.1}.get(t, 0.3))
    recording = read_events(tmp_path, frames + sender(beats(13, -0.01), turn))
    assert_right(recording, 58)
    assert fates(recording)["late"] == 1


@pytest.mark.parametrize(
    "clock",
    [
        lambda _: 0.0,
        lambda _: START_S,
        lambda t: START_S + int(t),
        lambda t: 300 + t,
        lambda t: START_S + t - 37,
        lambda t: START_S + t + 0.7,
        lambda t: 1 + t / 2,
        lambda t: 1 + t * 2,
        lambda t: t + (300 if t < 6 else START_S),
        lambda t: START_S + t - 0.05,
    ],
)
def test_stamps_that_show_no_delay_change_nothing(tmp_path, clock):
    recording = read_events(tmp_path, late_frames(lambda _: 0, clock) + sender(beats(12), turn))
    assert taken_times(recording) == pytest.approx(TAKEN_S, abs=1e-3)


def test_a_delay_that_passes_shows_on_any_clock(tmp_path):
    frames = late_frames(lambda t: max(0, 0.8 - abs(t - 6) / 4), lambda t: 300 + t)
    assert_right(read_events(tmp_path, frames + sender(beats(12), turn)), 55)


@pytest.mark.parametrize(("behind_s", "delay_s"), [(0.6, 0.0), (500, 0.6)])
def test_stamped_commands_show_the_robots_own_clock(tmp_path, behind_s, delay_s):
    frames = late_frames(lambda _: delay_s, lambda t: START_S + t - behind_s)
    commands = [twist(t, turn(t), stamp_s=START_S + t - behind_s) for t in beats(13, -0.01)]
    recording = read_events(tmp_path, frames + commands)
    assert taken_times(recording) == pytest.approx(TAKEN_S, abs=1e-3)


def ticks(wall, until_s=12.3, rate_hz=50, shown=lambda t: 7 + t):
    times_s = np.arange(0, until_s, 1 / rate_hz)
    return [(wall(t), "clock", new(types.CLOCK, stamp(shown(t)))) for t in times_s]


@pytest.mark.parametrize("commands", [sender, operator])
@pytest.mark.parametrize("clock_hz", [5, 100])
@pytest.mark.parametrize(
    "wall",
    [lambda t: t / 3, lambda t: t * 2.5, lambda t: t + 4 * (t > 6.19), lambda t: t + t * t / 8],
    ids=["fast", "slow", "paused", "slowing"],
)
def test_a_simulator_is_read_at_its_own_speed(tmp_path, commands, clock_hz, wall):
    frames = [frame(wall(t) + 1e-3, view(t), 7 + t) for t in np.arange(120) / 10]
    driven = [(wall(t), topic, message) for t, topic, message in commands(beats(12.2), turn)]
    recording = read_events(tmp_path, ticks(wall, rate_hz=clock_hz) + frames + driven)
    assert_right(recording, 60)
    assert taken_times(recording) == pytest.approx(TAKEN_S, abs=0.11)
    assert recording.fresh.sum() == 1
    assert recording.facts.camera_hz == pytest.approx(10, abs=0.1)


def test_a_simulator_that_is_reset_starts_a_new_history(tmp_path):
    frames = [frame(2 * t + 1e-3, view(t), 1 + t % 6) for t in TAKEN_S]
    driven = [(2 * t, topic, message) for t, topic, message in sender(beats(12))]
    clock = ticks(lambda t: 2 * t, 12, shown=lambda t: 1 + t % 6)
    recording = read_events(tmp_path, clock + frames + driven)
    assert fates(recording) == {"sample": 60}
    assert np.flatnonzero(recording.fresh).tolist() == [0, 30]


def test_the_clock_of_somebody_elses_simulator_is_ignored(tmp_path):
    events = late_frames(lambda _: 0) + sender(beats(12), turn) + ticks(lambda t: t * 4, 3)
    assert taken_times(read_events(tmp_path, events)) == pytest.approx(TAKEN_S, abs=1e-3)


@pytest.mark.parametrize("way_up", [1, -1])
@pytest.mark.parametrize(("behind_s", "delay_s"), [(0.6, 0), (2, 0), (4, 0), (0, 0.6), (0, 4)])
def test_the_view_tells_a_steady_delay_from_a_clock_that_is_behind(
    tmp_path, behind_s, delay_s, way_up
):
    turns = np.random.default_rng(0).uniform(-1, 1, 30).repeat(3)
    headings = 20 + way_up * np.cumsum(np.append(0, turns)) / 2
    frames = [
        frame(t + delay_s, view(heading), START_S + t - behind_s)
        for t, heading in zip(TAKEN_S, headings, strict=False)
    ]
    commands = sender(beats(17, -0.01), lambda t: (0.2, turns[int(5 * t)]))
    _, labels = samples(read_events(tmp_path, frames + commands))
    assert labels[:, 1] == pytest.approx(turns[:60])
