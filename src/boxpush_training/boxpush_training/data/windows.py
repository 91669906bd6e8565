"""Frames -> batches of windows. A batch is a few runs of consecutive windows that share frames."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from boxpush_core.command import Limits
from boxpush_core.images import Pixels
from boxpush_training.data.dataset import Dataset

Indices = NDArray[np.intp]
Floats = NDArray[np.float32]


class Batch(NamedTuple):
    frames: Pixels  # [runs, frames, height, width, 3]
    history: Indices  # [windows, history]: places among all the batch's frames, oldest first
    future: Indices  # [windows, horizon], likewise
    future_exists: Floats  # [windows, horizon]: 1 or 0
    demonstrated: Floats  # [windows, 2], in units of the limits
    counts: Floats  # [windows]: 1 for a sample, 0 for a window that only fills its run
    newest: Indices  # [windows]: the newest frame's place in the dataset


def limits_of(dataset: Dataset) -> Limits:
    """The fastest that the operator drove, but for the odd spike: a policy never goes faster."""
    speeds = np.abs(dataset.actions[dataset.labelled])
    top = np.quantile(speeds, 0.999, axis=0, method="higher")
    top = np.where(top > 0, top, speeds.max(axis=0))
    return Limits(*(max(round(float(value), 6), 1e-3) for value in top))


class Windows:
    """The windows that end at the `chosen` frames of a dataset, and use no other frames."""

    def __init__(
        self,
        dataset: Dataset,
        chosen: NDArray[np.bool_],
        limits: Limits,
        history: int,
        horizon: int,
    ) -> None:
        self.dataset, self.limits = dataset, limits
        self.history, self.horizon = history, horizon
        self.index = np.flatnonzero(chosen)
        self.labelled = dataset.labelled[self.index]
        segment = dataset.segment[self.index]
        self.first = np.searchsorted(segment, segment, "left")
        self.last = np.searchsorted(segment, segment, "right") - 1

    def __len__(self) -> int:
        return int(self.labelled.sum())

    def starts(self, run: int, offset: int = 0) -> Indices:
        """Where the runs begin that hold every sample once."""
        runs: Indices = np.unique((np.flatnonzero(self.labelled) + offset) // run)
        return runs * run - offset

    def spread(self, run: int, count: int) -> Indices:
        """The starts of at most `count` runs, from all over the data."""
        starts = self.starts(run)
        return starts.take(np.linspace(0, len(starts) - 1, min(count, len(starts)), dtype=int))

    def steps_per_epoch(self, run: int, batch: int) -> int:
        return math.ceil(len(self.starts(run)) / (batch // run))

    def epoch(self, run: int, batch: int, random: np.random.Generator) -> list[Indices]:
        """Each batch's starts, shuffled. Runs begin elsewhere in every epoch."""
        starts = random.permutation(self.starts(run, int(random.integers(run))))
        steps = self.steps_per_epoch(run, batch)
        return np.array_split(np.resize(starts, max(len(starts), steps)), steps)

    def batch(self, starts: Indices, run: int) -> Batch:
        def inside(places: Indices) -> Indices:
            return places.clip(0, len(self.index) - 1)

        reach = np.arange(1 - self.history, run + self.horizon)
        frames = self.dataset.read(self.index[inside(starts[:, None] + reach)])
        places = (starts[:, None] + np.arange(run)).ravel()
        newest = inside(places)
        first, last = self.first[newest, None], self.last[newest, None]
        # Clamping to the segment pads a short history with its first frame, as the robot does.
        history = np.maximum(newest[:, None] + np.arange(1 - self.history, 1), first)
        future = newest[:, None] + np.arange(1, self.horizon + 1)
        to_batch = np.repeat(np.arange(len(starts)) * len(reach) - starts - reach[0], run)[:, None]
        counts = (places == newest) & self.labelled[newest]
        scaled = (self.dataset.actions[self.index[newest]] / self.limits).clip(-1, 1)
        return Batch(
            frames=frames,
            history=history + to_batch,
            future=np.minimum(future, last) + to_batch,
            future_exists=(future <= last).astype(np.float32),
            demonstrated=np.where(counts[:, None], scaled, 0).astype(np.float32),
            counts=counts.astype(np.float32),
            newest=self.index[newest],
        )
