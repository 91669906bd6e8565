"""Windows, and the split that feeds them."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from boxpush_core.command import Limits
from boxpush_core.errors import UserError
from boxpush_training.data.split import held_out
from boxpush_training.data.windows import Windows, limits_of


class Numbered:
    """A dataset whose every frame, and its turn rate, is its own index."""

    def __init__(self, lengths, kinds=None):
        self.episode = self.segment = np.repeat(np.arange(len(lengths)), lengths)
        self.kind = kinds or ["single"] * len(lengths)
        self.labelled = np.ones(len(self), bool)
        self.actions = np.arange(len(self))[:, None] * np.float32([0, 1])

    def __len__(self):
        return len(self.episode)

    def read(self, indices):
        return np.array(indices)


lengths = st.lists(st.integers(1, 30), min_size=1, max_size=8)


@given(lengths, st.integers(1, 12), st.integers(0, 2), st.integers(0, 999))
def test_an_epoch_holds_every_sample_with_its_own_history_and_future(lengths, run, horizon, seed):
    random = np.random.default_rng(seed)
    dataset = Numbered(lengths)
    dataset.labelled = random.random(len(dataset)) < 0.8
    dataset.labelled[0] = True
    chosen = np.isin(dataset.episode, [0, *random.choice(len(lengths), 5)])
    windows = Windows(dataset, chosen, Limits(1, 1000), 5, horizon)
    seen = set()
    epoch = windows.epoch(run, 24, random)
    assert len(epoch) == windows.steps_per_epoch(run, 24)
    for starts in epoch:
        batch = windows.batch(starts, run)
        frames = batch.frames.ravel()
        assert batch.counts.any()
        assert chosen[frames].all()
        for row in np.flatnonzero(batch.counts):
            now = batch.newest[row]
            own = np.flatnonzero(dataset.segment == dataset.segment[now])
            history = [max(own[0], now - back) for back in (4, 3, 2, 1, 0)]
            assert frames[batch.history[row]].tolist() == history
            future = frames[batch.future[row]][batch.future_exists[row] > 0]
            assert future.tolist() == own[own > now][:horizon].tolist()
            assert batch.demonstrated[row, 1] == pytest.approx(now / 1000)
            seen.add(now)
    assert seen == set(np.flatnonzero(chosen & dataset.labelled))


def test_limits_are_the_top_speeds_without_a_spike_and_never_zero():
    dataset = Numbered([5000])
    dataset.actions[:, 1] = -0.5
    dataset.actions[7, 1] = 90
    assert limits_of(dataset) == (0.001, 0.5)


def test_validation_takes_whole_episodes_of_each_kind():
    dataset = Numbered([50] * 40, ["single"] * 30 + ["recovery"] * 10)
    held = held_out(dataset, 0.1).reshape(40, 50)
    assert (held.all(axis=1) == held.any(axis=1)).all()
    assert (held[:30].sum(), held[30:].sum()) == (150, 50)


def test_of_three_episodes_the_shortest_validates():
    dataset = Numbered([50, 40, 60])
    assert (held_out(dataset, 0.1) == (dataset.episode == 1)).all()


def test_a_lone_episode_gives_its_tail():
    assert np.flatnonzero(held_out(Numbered([40]), 0.1)).tolist() == [36, 37, 38, 39]


@given(lengths.filter(lambda some: sum(some) >= 4), st.floats(0.01, 0.5), st.booleans())
def test_both_parts_always_have_samples(lengths, share, one_kind):
    kinds = None if one_kind else [str(number) for number in range(len(lengths))]
    held = held_out(Numbered(lengths, kinds), share)
    assert 0 < held.sum() < len(held)


def test_too_few_samples_are_refused():
    with pytest.raises(UserError, match="3 samples, too few"):
        held_out(Numbered([3]), 0.1)
