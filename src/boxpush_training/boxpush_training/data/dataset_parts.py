"""Reads the bags of a dataset, and applies its kinds, what it leaves out, and its mix."""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from boxpush_core.bags.bag import Bag, find_bags
from boxpush_core.bags.copies import copy_note, find_copies
from boxpush_core.bags.topics import TopicChoice
from boxpush_core.camera.mount import UpsideDown, upright
from boxpush_core.cli.tables import printable
from boxpush_core.errors import NoDemonstration, UserError
from boxpush_core.images import Pixels
from boxpush_core.labels.fates import REASONS, UNSPECIFIED, Fate, Labels
from boxpush_training.data.dataset_file import DatasetFile, Entry, LeaveOut, Source, parse_argument
from boxpush_training.data.sample_cache import CachedBag, Sampling, cached


@dataclass
class Part:
    """One robot's frames from one bag."""

    bag: Bag
    cache: CachedBag
    upside_down: UpsideDown = None

    @property
    def path(self) -> Path:
        return self.bag.path

    @property
    def labels(self) -> Labels:
        return self.cache.recording.labels

    def read_into(self, frame: int, out: Pixels) -> None:
        self.cache.read_into(frame, out)
        if self.upside_down:
            out[:] = upright(out, self.upside_down)

    def unlabelled(self) -> str:
        """The frames that are no samples, counted by reason."""
        counts = np.bincount(self.labels.fate, minlength=len(Fate))
        return ", ".join(f"{counts[fate]} {why}" for fate, why in REASONS.items() if counts[fate])


def read_parts(
    arguments: Sequence[Source], choice: TopicChoice, sampling: Sampling
) -> tuple[list[Part], list[str]]:
    """The bags that were read, and why each of the others was not."""
    # Every path is checked before any long work.
    datasets = [(argument, parse_argument(argument)) for argument in arguments]
    found = {e.path: find_bags(Path(e.path)) for _, dataset in datasets for e in dataset.bags}
    parts: list[Part] = []
    skipped: list[str] = []
    # Of copies that the user treats differently, it is not for us to choose one.
    alike: dict[str, list[Bag]] = defaultdict(list)
    for _, dataset in datasets:
        for entry in dataset.bags:
            alike[_treatment(entry, dataset.mix)] += found[entry.path]
    copies = {treatment: find_copies(bags) for treatment, bags in alike.items()}
    for argument, dataset in datasets:
        own: list[Part] = []
        for entry in dataset.bags:
            originals = copies[_treatment(entry, dataset.mix)]
            bags = found[entry.path]
            skipped += [copy_note(b.path, originals[b.path]) for b in bags if b.path in originals]
            if bags := [bag for bag in bags if bag.path not in originals]:
                own += _read_entry(entry, bags, choice, sampling, skipped)
        name = dataset.bags[0].path if isinstance(argument, DatasetFile) else str(argument)
        _apply_mix(own, dataset.mix, name)
        parts += own
    _refuse_repeats(parts)
    return parts, skipped


def print_skipped(parts: Sequence[Part], skipped: Sequence[str]) -> None:
    lines = []
    for part in parts:
        lines += [f"{part.path}: {note}" for note in part.cache.recording.facts.notes]
        if unlabelled := part.unlabelled():
            samples = part.labels.is_sample.sum()
            lines.append(f"{part.path}: {samples} samples; other frames: {unlabelled}")
            if part.labels.is_driven.sum() > 2 * samples:
                lines.append(
                    f"{part.path}: most of the driving had no episode open; to train on it too, "
                    "give the bag 'keep_outside_episodes: true' in a dataset file"
                )
    lines += [f"skipped: {reason}" for reason in skipped]  # Last, where it is seen.
    print("".join(f"{printable(line)}\n" for line in lines), end="", file=sys.stderr)


def _treatment(entry: Entry, mix: Mapping[str, int]) -> str:
    return repr([entry.model_dump(exclude={"path"}), mix])


def _read_entry(
    entry: Entry, bags: list[Bag], choice: TopicChoice, sampling: Sampling, skipped: list[str]
) -> Iterator[Part]:
    """Of a folder's many bags, only those with no demonstration to lose are passed over."""
    if len(bags) > 1 and entry.leave_out != LeaveOut():
        raise UserError(f"{entry.path} holds {len(bags)} bags, and leave_out is for one: name it.")
    choice = choice._replace(**entry.model_dump(include={*choice._fields}, exclude_none=True))
    refusals = []
    for bag in bags:
        try:
            part = Part(bag, cached(bag, choice, sampling))
        except NoDemonstration as refusal:
            refusals.append(str(refusal))
            continue
        except UserError as refusal:
            if len(bags) == 1:
                raise
            raise UserError(
                f"{refusal} Or move it out of {entry.path}, or list that folder's bags in a "
                "dataset file, where each has its own choices."
            ) from None
        part.upside_down = _mount(part) if entry.upside_down is None else entry.upside_down
        if entry.keep_outside_episodes:
            part.labels.keep_outside_episodes()
        if entry.kind:
            part.labels.episodes = [e._replace(kind=entry.kind) for e in part.labels.episodes]
        _leave_out(part, entry.leave_out)
        part.labels.trim_idle(sampling.rate_hz)
        yield part
    if len(refusals) == len(bags):
        raise UserError(refusals[0])
    skipped += refusals


def _mount(part: Part) -> UpsideDown:
    said = part.cache.recording.facts.said_upside_down
    if len(said) > 1:
        raise UserError(
            f"{part.path} does not say clearly which way up its camera was: give it "
            "'upside_down: true' or 'upside_down: false' in a dataset file."
        )
    return said[0] if said else None


def _leave_out(part: Part, leave_out: LeaveOut) -> None:
    recording, episodes = part.cache.recording, len(part.labels.episodes)
    if (number := max(leave_out.episodes, default=0)) > episodes:
        raise UserError(
            f"{part.path} has no episode {number} to leave out: 'boxpush inspect' "
            f"lists its {episodes}."
        )
    unwanted = np.isin(part.labels.episode + 1, leave_out.episodes)
    for span in leave_out.spans:
        if span.from_s > recording.facts.duration_s:
            raise UserError(
                f"{part.path} has no span from {span.from_s:g} s to leave out: it lasts "
                f"{recording.facts.duration_s:.1f} s, counted from its start."
            )
        # As finely as `inspect` shows times, so that one copied from there takes its frame in.
        shown_s = recording.frames_s.round(1)
        unwanted |= (shown_s >= span.from_s) & (shown_s <= span.to_s)
    part.labels.fate[unwanted & (part.labels.fate < Fate.OUTSIDE)] = Fate.LEFT_OUT


def _apply_mix(parts: list[Part], mix: Mapping[str, int], source: str) -> None:
    """Takes each kind's samples in the order of recording, as if collection had stopped there."""
    if not mix:
        return
    present = sum((Counter(part.labels.samples_by_kind()) for part in parts), Counter[str]())
    for kind, samples in mix.items():
        if samples > present[kind]:
            unnamed = present[UNSPECIFIED]
            fix = f"say which kind the {unnamed} without one are" if unnamed else "add bags"
            if present and not (present[kind] or unnamed):
                fix = f"name a kind that they do hold ({', '.join(present)})"
            raise UserError(
                f"{source}: the mix asks for {samples} {kind} samples, but its bags hold "
                f"{present[kind]}: ask for fewer, or {fix}."
            )
    remaining = Counter(mix)
    for labels in (part.labels for part in parts):
        by_episode = labels.frames_by_episode(labels.is_sample)
        for episode, frames in zip(labels.episodes, by_episode, strict=True):
            taken = min(len(frames), remaining[episode.kind])
            labels.fate[frames[taken:]] = Fate.BEYOND_MIX
            remaining[episode.kind] -= taken


def _refuse_repeats(parts: list[Part]) -> None:
    """The same samples twice would count double, and could land in validation and training."""
    users: dict[object, list[Part]] = defaultdict(list)
    originals = find_copies([part.bag for part in parts])
    for part in parts:
        samples, camera = part.labels.is_sample, part.cache.recording.facts.camera_topic
        places = [(file.resolve(), camera) for file in part.bag.files]
        original = originals.get(part.path, part.bag).path, camera, "or its copy"
        # A copy that was damaged or edited still has the same file name and frames.
        content = part.bag.files[0].name, camera, part.cache.frames_sha256
        for key in (*places, original, content):
            for other in users[key]:
                taken = other.labels.is_sample
                # A bag may be named once for each of its parts, with the others left out.
                if len(taken) != len(samples) or (taken & samples).any():
                    cause = "is named twice, perhaps by its folder: name it once"
                    if key not in places:
                        cause = f"is a copy of {other.path}: keep one of them"
                    raise UserError(f"{part.path} {cause}.")
            users[key].append(part)
