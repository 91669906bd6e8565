"""A dataset in figures: the JSON document of `inspect`, and its text."""

import dataclasses
from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np

from boxpush_core.cli.tables import printable, table
from boxpush_core.labels.fates import REASONS, Fate, Indices, is_still
from boxpush_training.data.dataset import Dataset
from boxpush_training.data.dataset_parts import Part

Document = dict[str, Any]


def summarise(dataset: Dataset) -> Document:
    """`episodes` is indexed by the dataset's episode numbers; `empty_episodes` has the others."""
    bags = [_bag(part) for part in dataset.parts]
    episodes = [
        _episode(bag, part, index, frames, dataset.sampling.rate_hz)
        for bag, part in enumerate(dataset.parts)
        for index, frames in episode_frames(part)
    ]
    kinds = sum((Counter(part.labels.samples_by_kind()) for part in dataset.parts), Counter[str]())
    return {
        "samples": kinds.total(),
        "rate_hz": dataset.sampling.rate_hz,
        "kinds": dict(kinds),
        "episodes": [episode for episode in episodes if episode["samples"]],
        "empty_episodes": [episode for episode in episodes if not episode["samples"]],
        "bags": bags,
        "skipped_bags": list(dataset.skipped),
    }


def episode_frames(part: Part) -> Iterator[tuple[int, Indices]]:
    """Each episode that has frames, with those from where a person began to drive to the end."""
    for index, frames in enumerate(part.labels.frames_by_episode()):
        undriven = np.isin(part.labels.fate[frames], (Fate.NO_COMMAND, Fate.NOT_DRIVEN))
        if len(frames):
            yield index, frames[undriven.argmin() : len(frames) - undriven[::-1].argmin()]


def episodes_of(document: Document) -> list[list[Document]]:
    """For each bag, its episodes in order, the empty ones too."""
    by_bag: list[list[Document]] = [[] for _ in document["bags"]]
    everything = document["episodes"] + document["empty_episodes"]
    for episode in sorted(everything, key=lambda episode: episode["number"]):
        by_bag[episode["bag"]].append(episode)
    return by_bag


def _bag(part: Part) -> Document:
    fates = np.bincount(part.labels.fate, minlength=len(Fate)).tolist()
    return {
        "path": str(part.path),
        "samples": fates[Fate.SAMPLE],
        **dataclasses.asdict(part.cache.recording.facts),
        "upside_down": part.upside_down,
        "camera_sizes": part.cache.camera_sizes,
        "other_frames": {fate.name.lower(): fates[fate] for fate in REASONS if fates[fate]},
    }


def _episode(bag: int, part: Part, index: int, frames: Indices, rate_hz: float) -> Document:
    recording, labels = part.cache.recording, part.labels
    fates = labels.fate[frames]
    samples = frames[fates == Fate.SAMPLE]
    breaks = np.flatnonzero((np.diff(samples) > 1) | recording.fresh[samples[1:]]) + 1
    spans = [recording.frames_s[run[[0, -1]]] for run in np.split(samples, breaks) if len(run)]
    from_s, to_s = recording.frames_s[frames[[0, -1]]].round(3).tolist()
    return {
        "bag": bag,
        "number": index + 1,
        **labels.episodes[index]._asdict(),
        "from_s": from_s,
        "to_s": to_s,
        "samples": len(samples),
        "spans_s": np.round(spans, 3).tolist(),
        "gaps": int(recording.fresh[frames[1:]].sum()),
        "waiting_s": int(is_still(labels.actions[samples]).sum()) / rate_hz,
        "idle_s": int((fates == Fate.IDLE).sum()) / rate_hz,
        "why_empty": None if len(samples) else REASONS[Fate(int(np.bincount(fates).argmax()))],
    }


def headline(document: Document) -> str:
    minutes = document["samples"] / document["rate_hz"] / 60
    kinds = ", ".join(f"{count} {kind}" for kind, count in document["kinds"].items())
    counts = f"{_count(document['samples'], 'sample')} ({minutes:.1f} min)"
    text = f"{counts} in {_count(len(document['episodes']), 'episode')}{kinds and f': {kinds}'}"
    skipped = len(document["skipped_bags"])
    return f"{text}; {_count(skipped, 'bag')} skipped" if skipped else text


def describe_bag(bag: Document) -> str:
    sizes = " and ".join(f"{width}x{height}" for width, height in bag["camera_sizes"])
    sizes += " turned upright" if bag["upside_down"] else ""
    gaps = _count(len(bag["gaps"]), "gap")
    if bag["gaps"]:
        from_s, to_s = max(bag["gaps"], key=lambda gap: gap[1] - gap[0])
        gaps += f" (longest {to_s - from_s:.1f} s, from {from_s:.1f} s)"
    return (
        f"{bag['duration_s']:.1f} s of {bag['camera_topic']}, {sizes} at {bag['camera_hz']:.1f} Hz "
        f"with {gaps}; labels from {bag['command_topic']}"
    )


COLUMNS = {
    "episode": "{number}",
    "kind": "{kind}",
    "view": "{view}",
    "marked": "{ending}",
    "from s": "{from_s:.1f}",
    "to s": "{to_s:.1f}",
    "samples": "{samples}",
    "gaps": "{gaps}",
    "waiting s": "{waiting_s:.1f}",
    "trimmed idle s": "{idle_s:.1f}",
}


def cells(episode: Document) -> list[str]:
    return [cell.format(**episode) for cell in COLUMNS.values()]


def as_text(document: Document) -> str:
    blocks = [
        f"{printable(bag['path'])}\n{printable(describe_bag(bag))}\n"
        + table(list(COLUMNS), map(cells, episodes))
        for bag, episodes in zip(document["bags"], episodes_of(document), strict=True)
    ]
    return "\n\n".join([*blocks, printable(headline(document))])


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
