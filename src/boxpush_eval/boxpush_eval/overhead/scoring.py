"""Scores a recording, and leaves what a person needs to check the score."""

import contextlib
import csv
import itertools
import math
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from boxpush_core.cli.progress import progress
from boxpush_core.errors import UserError
from boxpush_core.files.outputs import atomic
from boxpush_eval.overhead import RATE_HZ
from boxpush_eval.overhead.footage import Footage, Frames
from boxpush_eval.overhead.output import counts
from boxpush_eval.overhead.output.annotation import annotated
from boxpush_eval.overhead.output.congestion import plot_congestion
from boxpush_eval.overhead.scorer import Scorer
from boxpush_eval.overhead.setup import Setup
from boxpush_eval.results import Run
from boxpush_eval.results.video import video_writer

_PATIENCE_S = 5.0  # For the exposure to settle, or someone to step out of the picture.
_GAP_S = 1.0
_FRAMES_AHEAD = 4


def trimmed(footage: Footage, start_s: float = 0.0, seconds: float | None = None) -> Frames:
    """The run's frames, timed from its start."""
    slack_s, found = 0.25 / RATE_HZ, False
    for time_s, rgb in footage.read():
        if time_s - start_s > (seconds or math.inf) + slack_s:
            break
        if time_s >= start_s - slack_s:
            found = True
            yield max(time_s - start_s, 0), rgb
    if not found:
        cause = footage.notes[-1] if footage.notes else "check --start"
        raise UserError(f"{footage.path} has no frame from {start_s:g} s on: {cause}.")


def _read_ahead(frames: Frames, reader: ThreadPoolExecutor) -> Frames:
    """The same frames, decoded by the reader's one thread while earlier ones are scored."""
    coming = deque(reader.submit(next, frames, None) for _ in range(_FRAMES_AHEAD))
    while frame := coming.popleft().result():
        coming.append(reader.submit(next, frames, None))
        yield frame


def _located(scorer: Scorer, frames: Frames) -> Frames:
    """The frames from the first that shows the arena. That is looked for once a second."""
    problems: list[UserError] = []
    for time_s, rgb in frames:
        if time_s > _PATIENCE_S and problems:
            break
        if time_s >= len(problems):
            try:
                scorer.see(time_s, rgb, began_s=0.0)
            except UserError as error:
                problems.append(error)
            else:
                return itertools.chain([(time_s, rgb)], frames)
    raise problems[-1]


def score(
    footage: Footage,
    setup: Setup,
    out: Path,
    *,
    condition: str = "real",
    model_sha256: str | None = None,
    start_s: float = 0.0,
    seconds: float | None = None,
    corrected: counts.Counts | None = None,
) -> Run:
    """Writes annotated.mp4 and counts.csv; with marked robots, robots.csv and congestion.png."""
    scorer = Scorer(setup)
    frames = _located(scorer, trimmed(footage, start_s, seconds))
    out.mkdir(parents=True, exist_ok=True)
    total_s = seconds or (footage.seconds and max(footage.seconds - start_s, 0))
    with contextlib.ExitStack() as stack:
        bar = stack.enter_context(progress("scoring", total_s and math.ceil(total_s), "s"))
        write, before_s, gaps_s = None, 0.0, []
        for time_s, rgb in _read_ahead(frames, stack.enter_context(ThreadPoolExecutor(1))):
            scorer.see(time_s, rgb)
            picture = annotated(scorer, rgb)
            size = picture.shape[1], picture.shape[0]
            write = write or stack.enter_context(
                video_writer(out / "annotated.mp4", size, RATE_HZ, preset="ultrafast")
            )
            write(picture)
            bar.update(int(time_s) - bar.n)
            gaps_s += [time_s - before_s] if time_s - before_s >= _GAP_S else []
            before_s = time_s
        if scorer.seconds < 1 / RATE_HZ / 2:
            raise UserError(f"{footage.path} has only one frame to score: give a whole run.")
    if not (scorer.boxes or setup.steady):
        raise UserError(
            f"in {footage.path} every box lies on a goal from the start: check --start."
        )
    if scorer.boxes != scorer.arena.box_count:
        footage.notes.append(
            f"the run has {scorer.boxes} boxes, not the arena's {scorer.arena.box_count}: "
            "only those count that were seen, and were not on a goal at the start"
        )
    if gaps_s:
        footage.notes.append(f"the arena is not seen for {sum(gaps_s):.1f} s in all")
    run = replace(scorer.run(condition, model_sha256), source=str(footage.path))
    if corrected:
        # The person may have seen boxes that the camera did not.
        counted = min(max(row.delivered for row in corrected.rows), scorer.arena.box_count)
        run = corrected.applied_to(
            replace(run, boxes=max(run.boxes, counted)), filmed_s=scorer.seconds
        )
    counts.write(run, out / "counts.csv")
    if scorer.robots:
        _write_robots(scorer, out / "robots.csv")
        plot_congestion(scorer.fleet, out / "congestion.png")
    return run


def _write_robots(scorer: Scorer, path: Path) -> None:
    with atomic(path) as partial, partial.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["marker", "travel_m", "stuck_s", "lost"])
        for robot in scorer.robots:
            travel, stuck = f"{robot.travel_m:.2f}", f"{robot.stuck_s:.1f}"
            writer.writerow([robot.marker, travel, stuck, int(robot.lost)])
