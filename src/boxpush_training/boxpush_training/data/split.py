"""Which frames train and which validate."""

import numpy as np
from numpy.typing import NDArray

from boxpush_core.errors import UserError
from boxpush_training.data.dataset import Dataset

MIN_SAMPLES = 4
# An episode with more than this share of its kind's samples is too precious to hold out whole.
MAX_EPISODE_SHARE = 1 / 3


def held_out(dataset: Dataset, share: float) -> NDArray[np.bool_]:
    """Marks whole episodes of each kind, or the tail of one where a kind has too few.

    Neighbouring frames are nearly alike, so a split by frame would flatter the model. The choice
    does not depend on the training seed, so that runs on the same bags can be compared.
    """
    total = int(dataset.labelled.sum())
    if total < MIN_SAMPLES:
        raise UserError(f"the bags hold {total} samples, too few to train on: record more.")
    samples = np.bincount(dataset.episode, dataset.labelled, len(dataset.kind))
    kinds = np.array(dataset.kind)
    held = np.zeros(len(dataset), bool)
    for kind in np.unique(kinds):
        episodes = np.flatnonzero((kinds == kind) & (samples > 0))
        if len(episodes) == 0:
            continue
        if chosen := _whole_episodes(episodes, samples, share):
            held |= np.isin(dataset.episode, chosen)
        else:
            longest = dataset.episode == episodes[samples[episodes].argmax()]
            held |= _tail(longest, dataset.labelled, round(share * samples[episodes].sum()))
    if not (held & dataset.labelled).any():
        held = _tail(np.ones_like(held), dataset.labelled, 1)
    return held


def _whole_episodes(
    episodes: NDArray[np.intp], samples: NDArray[np.float64], share: float
) -> list[int]:
    total = samples[episodes].sum()
    chosen: list[int] = []
    missing = float(share * total)
    for episode in np.random.default_rng(0).permutation(episodes):
        if samples[episode] < 2 * missing and len(chosen) + 1 < len(episodes):
            chosen.append(episode)
            missing -= float(samples[episode])
    shortest = episodes[samples[episodes].argmin()]
    if not chosen and samples[shortest] <= MAX_EPISODE_SHARE * total:
        return [shortest]
    return chosen


def _tail(frames: NDArray[np.bool_], labelled: NDArray[np.bool_], count: int) -> NDArray[np.bool_]:
    """The end of `frames` that holds `count` samples, but never all of them."""
    later = np.cumsum((frames & labelled)[::-1])[::-1]
    tail: NDArray[np.bool_] = frames & (later <= min(count, later[0] - 1))
    return tail
