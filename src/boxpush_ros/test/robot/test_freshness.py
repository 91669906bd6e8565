import pytest

from boxpush_ros.robot.freshness import Freshness

EPOCH_S = 1.8e9


def judge(messages):
    """Each is (sent, received, our wall clock's step), in seconds from the start."""
    freshness = Freshness()
    return [
        freshness.is_fresh(EPOCH_S + sent_s, now_s, EPOCH_S + now_s + step_s)
        for sent_s, now_s, step_s in messages
    ]


@pytest.mark.parametrize("offset_s", [0, -3600, 3600, 1])
def test_a_held_up_message_is_stale_whatever_the_senders_clock(offset_s):
    times_s = [(0, 0.01), (0.2, 0.25), (0.4, 2.4), (2.5, 2.51)]
    verdicts = judge([(sent_s + offset_s, now_s, 0) for sent_s, now_s in times_s])
    assert verdicts == [True, True, False, True]


@pytest.mark.parametrize("step_s", [-3600, -0.5, 0.5, 3600])
@pytest.mark.parametrize(("theirs", "ours"), [(1, 1), (1, 0), (0, 1)])
def test_a_step_of_either_clock_makes_nothing_stale(step_s, theirs, ours):
    later = [(t + theirs * step_s, t + 0.01, ours * step_s) for t in (0.2, 0.4, 0.6)]
    assert all(judge([(0, 0.01, 0), *later]))


def test_a_step_back_during_a_pause_makes_nothing_stale():
    assert all(judge([(0, 0.01, 0), (55, 60.01, -5)]))


def test_clocks_that_drift_apart_for_an_hour_make_nothing_stale():
    assert all(judge([(500 + 0.2 * i * (1 - 500e-6), 0.2 * i, 0) for i in range(18000)]))
