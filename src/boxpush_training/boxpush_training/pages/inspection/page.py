"""The page of `inspect`. Its plots are SVG, since a thousand Matplotlib figures take minutes."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from boxpush_core.labels.fates import REASONS, Fate, Indices, Times
from boxpush_training.data.dataset import Dataset
from boxpush_training.data.dataset_parts import Part
from boxpush_training.pages.html_page import write_page
from boxpush_training.pages.inspection import summary

# Together these keep the page near 15 MB for a dataset of any size.
MOST_PICTURES = 3000
MOST_POINTS = 200_000
_STRIP_PICTURES = 10
_PLOT_WIDTH = 1000
_BINS = 41
_AXES = ("forwards, m/s", "to the left, rad/s")


def write(path: Path, dataset: Dataset, document: summary.Document) -> None:
    actions = dataset.actions[dataset.labelled].astype(float)
    peaks = np.abs(actions).max(axis=0, initial=0.01)
    by_bag = summary.episodes_of(document)
    drawer = _Drawer(dataset, peaks, sum(map(len, by_bag)))
    bags = [
        {
            **bag,
            "description": summary.describe_bag(bag),
            "unlabelled": part.unlabelled(),
            "episodes": episodes,
            "drawings": drawer.drawings(part, episodes),
        }
        for part, bag, episodes in zip(dataset.parts, document["bags"], by_bag, strict=True)
    ]
    write_page(
        path,
        Path(__file__).with_name("inspect.html"),
        "What training will see",
        headline=summary.headline(document),
        skipped=document["skipped_bags"],
        histograms=[_histogram(*axis) for axis in zip(_AXES, actions.T, peaks, strict=True)],
        peaks=peaks,
        undrawn=max(0, sum(map(len, by_bag)) - MOST_PICTURES),
        bags=bags,
        columns=list(summary.COLUMNS),
        cells=summary.cells,
    )


def _histogram(name: str, values: Times, peak: float) -> dict[str, Any]:
    counts, _ = np.histogram(values, _BINS, (-peak, peak))
    return {"name": name, "peak": peak, "counts": counts.tolist(), "most": max(1, counts.max())}


class _Drawer:
    def __init__(self, dataset: Dataset, peaks: Times, episodes: int) -> None:
        self._shape = dataset.sampling.height, dataset.sampling.width, 3
        self._step_s = 1 / dataset.sampling.rate_hz
        self._peaks = peaks
        self._pictures = int(np.clip(MOST_PICTURES // max(1, episodes), 1, _STRIP_PICTURES))
        self._points = int(np.clip(MOST_POINTS // max(1, 2 * episodes), 10, _PLOT_WIDTH))
        self._drawings_left = MOST_PICTURES

    def drawings(self, part: Part, episodes: list[summary.Document]) -> Iterator[dict[str, Any]]:
        for episode, (_, frames) in zip(episodes, summary.episode_frames(part), strict=True):
            if self._drawings_left:
                self._drawings_left -= 1
                yield {**episode, "strip": self._strip(part, frames), **self._plot(part, frames)}

    def _strip(self, part: Part, frames: Indices) -> list[dict[str, Any]]:
        samples = frames[part.labels.fate[frames] == Fate.SAMPLE]
        strip = []
        for frame in _spread(samples if len(samples) else frames, self._pictures).tolist():
            pixels = np.empty(self._shape, np.uint8)
            part.read_into(frame, pixels)
            strip.append({"pixels": pixels, "time_s": part.cache.recording.frames_s[frame]})
        return strip

    def _plot(self, part: Part, frames: Indices) -> dict[str, Any]:
        recording, fates = part.cache.recording, part.labels.fate[frames]
        from_s = recording.frames_s[frames[0]]
        to_s = recording.frames_s[frames[-1]] + self._step_s
        scale = _PLOT_WIDTH / (to_s - from_s)
        lines, shades = ["", ""], []
        edges = np.flatnonzero((np.diff(fates) != 0) | recording.fresh[frames[1:]]) + 1
        for run in np.split(frames, edges):
            fate = Fate(part.labels.fate[run[0]])
            run = _spread(run, max(2, self._points * len(run) // len(frames)))
            x = (recording.frames_s[run] - from_s) * scale
            end = x[-1] + self._step_s * scale
            if fate != Fate.SAMPLE:
                shades.append({"x": x[0], "width": end - x[0], "why": REASONS[fate]})
                continue
            for axis, y in enumerate((-24 * part.labels.actions[run] / self._peaks).T):
                steps = "".join(f"H{a:.0f}V{b:.1f}" for a, b in zip(x[1:], y[1:], strict=True))
                lines[axis] += f"M{x[0]:.0f} {y[0]:.1f}{steps}H{end:.0f}"
        ticks = [(_PLOT_WIDTH * i / 5, from_s + (to_s - from_s) * i / 5) for i in range(6)]
        return {"lines": lines, "shades": shades, "ticks": ticks}


def _spread(frames: Indices, most: int) -> Indices:
    places = np.linspace(0, len(frames) - 1, min(most, len(frames))).round().astype(int)
    return np.asarray(frames[places])
