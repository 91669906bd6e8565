"""Runs a policy over recorded frames, as a robot would have met them."""

import io
from pathlib import Path
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from boxpush_core.cli.progress import progress
from boxpush_core.files.outputs import atomic
from boxpush_core.images import RawImage
from boxpush_policy.policy import Policy
from boxpush_training.data import trained_frames
from boxpush_training.data.dataset import Dataset

QUANTITIES = ("linear (m/s)", "angular (rad/s)")
_PLOTTED_SAMPLES = 500


class Replay(NamedTuple):
    """A row for each sample. Commands are in m/s and rad/s."""

    predicted: NDArray[np.float64]
    demonstrated: NDArray[np.float64]
    episode: NDArray[np.int64]
    trained_on: NDArray[np.bool_]  # Whether the model learned from this very frame.

    def only(self, rows: NDArray[np.bool_]) -> "Replay":
        return Replay(*(column[rows] for column in self))  # type: ignore[arg-type]

    @property
    def mean_error(self) -> NDArray[np.float64]:
        return np.asarray(np.abs(self.predicted - self.demonstrated).mean(axis=0))

    @property
    def constant_error(self) -> NDArray[np.float64]:
        """The least error of any fixed command: what a policy that learned nothing reaches."""
        best = np.median(self.demonstrated, axis=0)
        return np.asarray(np.abs(self.demonstrated - best).mean(axis=0))


def replay(policy: Policy, dataset: Dataset) -> Replay:
    trained_on = trained_frames.find(dataset, policy.info.provenance)
    predicted = np.zeros((len(dataset), 2))
    starts = np.diff(dataset.segment, prepend=-1) != 0
    with progress("replaying", len(dataset), "frames") as bar:
        for index, starts_segment in enumerate(starts):
            if starts_segment:
                policy.reset()
            predicted[index] = policy.step(RawImage.from_rgb(dataset.read(index)))
            bar.update()
    everything = Replay(predicted, dataset.actions.astype(float), dataset.episode, trained_on)
    return everything.only(dataset.labelled)


def plot_replay(result: Replay, path: Path) -> None:
    """Of the held-out samples, if there are any."""
    what = "training sample" if result.trained_on.all() else "held-out sample"
    result = result if result.trained_on.all() else result.only(~result.trained_on)
    predicted, demonstrated, episode, _ = (column[:_PLOTTED_SAMPLES] for column in result)
    figure = Figure(figsize=(12, 5), layout="constrained")
    rows = figure.subplots(2, sharex=True)
    for column, axes in enumerate(rows):
        axes.plot(demonstrated[:, column], color="0.3", linewidth=1, label="operator")
        axes.plot(predicted[:, column], color="tab:orange", linewidth=1, label="policy")
        for edge in np.flatnonzero(np.diff(episode)):
            axes.axvline(edge + 0.5, color="0.85", zorder=0)
        axes.set(ylabel=QUANTITIES[column])
    shown = f"the first {len(episode)} of {len(result.episode)}"
    rows[1].set(xlabel=f"{what} ({shown}; grey lines part episodes)")
    figure.legend(*rows[0].get_legend_handles_labels(), loc="outside upper center", ncols=2)
    content = io.BytesIO()  # Matplotlib hides a full disk behind an error of its own.
    figure.savefig(content, format=path.suffix[1:], dpi=110)
    with atomic(path) as partial:
        partial.write_bytes(content.getvalue())
