import numpy as np
import pytest

from boxpush_core.labels.senders import find_intrusions

SECONDS = 30


def stream(random, rate_hz, command, from_s=0.0, to_s=SECONDS, jitter_s=0.002):
    times_s = np.arange(from_s + random.uniform(0, 1 / rate_hz), to_s, 1 / rate_hz)
    commands = np.array([command(time_s) for time_s in times_s], float)
    return np.column_stack([times_s + random.normal(0, jitter_s, len(times_s)), commands])


def judge(*streams):
    """Each message's time and stream, and whether it was found contested or stray."""
    rows = np.concatenate([np.insert(s, 3, number, axis=1) for number, s in enumerate(streams)])
    rows = rows[np.argsort(rows[:, 0])]
    return rows[:, 0], rows[:, 3], *find_intrusions(rows[:, 1:3], rows[:, 0])


def steering(time_s):
    return 0.2, np.sin(time_s)


@pytest.mark.parametrize("other", [(0.0, 0.0), (0.1, -0.5)])
@pytest.mark.parametrize(
    ("driver_hz", "other_hz"),
    [
        (20, 10.4),
        (20, 10),
        (20, 20),
        (20, 19),
        (20, 1),
        (10, 50),
        (10, 10),
        (5, 5),
        (5, 20),
        (50, 3),
    ],
)
def test_a_second_sender_is_found_while_it_runs(driver_hz, other_hz, other):
    for seed in range(5):
        random = np.random.default_rng(seed)
        times_s, sent_by, contested, stray = judge(
            stream(random, driver_hz, steering), stream(random, other_hz, lambda _: other, 10, 20)
        )
        passed = (sent_by == 1) & ~(contested | stray)
        assert not passed[(times_s > 10.1) & (times_s < 19.9)].any()
        assert not (contested | stray)[(times_s < 9) | (times_s > 21)].any()


def test_three_senders():
    random = np.random.default_rng(0)
    idle = (stream(random, 20, lambda _: (0, 0)) for _ in range(2))
    assert judge(stream(random, 20, steering), *idle)[2].all()


def test_a_rare_second_sender_costs_only_its_own_messages():
    random = np.random.default_rng(0)
    streams = stream(random, 20, steering), stream(random, 0.3, lambda _: (0, 0), 1, 29)
    _, sent_by, contested, stray = judge(*streams)
    assert not contested.any() and np.array_equal(stray, sent_by == 1)


@pytest.mark.parametrize("rate_hz", [None, 5, 10, 20, 50])
@pytest.mark.parametrize("holds_s", [(0.08, 0.25), (0.15, 0.15), (0.2, 0.6)])
def test_tapping_a_key_is_one_sender(rate_hz, holds_s):
    random = np.random.default_rng(0)
    changes_s = np.cumsum(random.uniform(*holds_s, 400))

    def command(time_s):
        return (0.2, 0.0) if np.searchsorted(changes_s, time_s, "right") % 2 else (0.0, 0.0)

    only_changes = np.array([(time_s, *command(time_s)) for time_s in changes_s])
    _, _, contested, stray = judge(stream(random, rate_hz, command) if rate_hz else only_changes)
    assert not contested.any() and not stray.any()


@pytest.mark.parametrize("rate_hz", [5, 20, 100])
@pytest.mark.parametrize("deviation", [0.02, 0.1, 0.4])
@pytest.mark.parametrize("forward", [0.0, 0.2])
def test_a_noisy_stick_is_one_sender(rate_hz, deviation, forward):
    random = np.random.default_rng(0)

    def command(_):
        stick = random.normal(0, deviation, 2) * (0.1, 1)
        return np.add(stick * (abs(stick) > (0.01, 0.1)), (forward, 0))  # With a dead zone.

    _, _, contested, stray = judge(stream(random, rate_hz, command))
    assert (contested | stray).mean() < 0.005
