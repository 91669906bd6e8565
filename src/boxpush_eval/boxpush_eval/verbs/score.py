"""`boxpush score`: a real run's throughput, from a camera above the arena."""

import argparse
import os
import re
from pathlib import Path
from typing import TYPE_CHECKING

from boxpush_core.cli import Outcome
from boxpush_core.cli.arguments import between
from boxpush_core.errors import UserError
from boxpush_core.files.outputs import atomic, claimed_file, claimed_folder, refuse_taken

if TYPE_CHECKING:
    from boxpush_eval.overhead.footage import Footage
    from boxpush_eval.overhead.setup import Setup
    from boxpush_eval.results import Run


def add_setup_arguments(parser: argparse.ArgumentParser) -> None:
    """What `setup_from` reads."""
    add = parser.add_argument
    add("--task", default="collection", help="a shipped arena or a YAML file (default collection)")
    add(
        "--corners",
        nargs="+",
        metavar="X,Y",
        help="the floor's four corners in pixels, clockwise from top left (default: find markers)",
    )
    add(
        "--colour",
        nargs="+",
        action="extend",
        default=[],
        metavar="NAME=X,Y",
        help="a pixel on a box in the first frame, if its colour is not the arena file's",
    )
    add("--steady", action="store_true", help="delivered boxes were put back, and count again")
    add(
        "--marker-height-m",
        type=between(0.0, 1.0),
        help="of the robots' markers above the floor (default: as printed)",
    )
    add(
        "--marker-behind-axle-m",
        type=between(-0.5, 0.5),
        help="to each marker's centre (default: as printed)",
    )


def setup_from(options: argparse.Namespace) -> "Setup":
    from boxpush_eval.overhead.setup import Setup, parse_colours, parse_corners

    marker = {name: vars(options)[name] for name in ("marker_height_m", "marker_behind_axle_m")}
    return Setup(
        task=options.task,
        corners=parse_corners(" ".join(options.corners)) if options.corners else None,
        colours=parse_colours(" ".join(options.colour)),
        steady=options.steady,
        **{name: value for name, value in marker.items() if value is not None},
    )


def _sha256(text: str) -> str:
    if not re.fullmatch(r"[0-9a-fA-F]{64}", text):
        raise argparse.ArgumentTypeError(f"'{text}' is not the 64 digits that sha256sum prints")
    return text.lower()


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    source = parser.add_mutually_exclusive_group().add_argument
    source("--video", nargs="+", type=Path, metavar="FILE", help="videos, a run each")
    source("--bags", nargs="+", type=Path, metavar="PATH", help="bags or folders of them, likewise")
    add("--camera-topic", help="the overhead camera, if a bag has several")
    add_setup_arguments(parser)
    add("--start", type=between(0.0, 86_400.0), default=0.0, help="seconds to skip (default 0)")
    add("--seconds", type=between(0.2, 86_400.0), help="the run's time limit (default: to the end)")
    add("--counts", type=Path, metavar="CSV", help="a person's counts, in place of the camera's")
    add("--robots", type=between(1, 1000), metavar="N", help="default: the markers that are seen")
    add("--condition", default="real", help="a label for comparing runs (default real)")
    add("--model-sha256", type=_sha256, metavar="HEX", help="the model that drove, for the record")
    add("--still", type=Path, metavar="PNG", help="only save the first frame, to pick pixels in")
    add("--out", type=Path, help="a new or empty folder (default runs/score-N)")


def run(options: argparse.Namespace) -> Outcome:
    # The matrices are small, and idle BLAS threads would spin on the cores that the video needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    setup = setup_from(options)
    if not (options.video or options.bags or (options.counts and not options.still)):
        raise UserError("there is nothing to score: give --video, --bags or --counts.")
    if not options.still:
        refuse_taken(options.out)
    footages = _footages(options)
    if len(footages) > 1 and (options.counts or options.still):
        raise UserError("--counts and --still go with one run: give one video or bag.")
    if options.still:
        return _save_still(footages[0], options)

    from boxpush_core.arena import load_arena

    load_arena(setup.task)

    from dataclasses import replace

    from boxpush_eval import results
    from boxpush_eval.overhead import scoring
    from boxpush_eval.overhead.output import counts
    from boxpush_eval.overhead.scorer import Scorer
    from boxpush_eval.recording import recording_id
    from boxpush_eval.results.charts import plot_progress

    idle = Scorer(setup)
    blank = replace(idle.run(options.condition, options.model_sha256), source=str(options.counts))
    corrected = (
        counts.read(options.counts, not idle.arena.deliveries_are_final) if options.counts else None
    )
    runs = []
    if corrected and not footages:
        if not options.robots:
            raise UserError("counts alone do not tell the fleet's size: give --robots.")
        runs.append(replace(corrected.applied_to(blank, options.seconds), robots=options.robots))
    with claimed_folder(options.out, "score") as out:
        try:
            for number, footage in enumerate(footages, 1):
                scored = scoring.score(
                    footage,
                    setup,
                    out / f"{number}-{footage.path.stem}" if footages[1:] else out,
                    condition=options.condition,
                    model_sha256=options.model_sha256,
                    start_s=options.start,
                    seconds=options.seconds,
                    corrected=corrected,
                )
                recording = recording_id(footage, options.start)
                runs.append(
                    replace(scored, robots=options.robots or scored.robots, recording=recording)
                )
                results.save(runs, out)
        except UserError as error:
            kept = f" Earlier runs are in {out}." if runs else ""
            named = "" if str(footage.path) in str(error) else f"{footage.path}: "
            raise UserError(f"{named}{error}{kept}") from None
        results.save(runs, out)
        plot_progress(runs, out / "progress.png")
    notes = [f"{footage.path}: {note}" for footage in footages for note in footage.notes]
    notes += [
        f"{r.source}: no robot's marker was seen; give --robots" for r in runs if not r.robots
    ]
    return Outcome(
        "\n".join([runs_table(runs), *notes, "", f"Results are in {out}."]),
        results.as_document(runs) | {"notes": notes, "out": str(out)},
    )


def _footages(options: argparse.Namespace) -> "list[Footage]":
    from boxpush_core.bags.bag import find_bags

    bags = {bag.path.resolve(): bag for path in options.bags or () for bag in find_bags(path)}

    from boxpush_eval.overhead.footage import from_bags, from_video  # OpenCV loads slowly.

    videos = {path.resolve(): path for path in options.video or ()}
    return [*map(from_video, videos.values()), *from_bags([*bags.values()], options.camera_topic)]


def _save_still(footage: "Footage", options: argparse.Namespace) -> Outcome:
    import cv2

    from boxpush_eval.overhead.scoring import trimmed

    if options.still.suffix.lower() != ".png":
        raise UserError(f"the still is a PNG: end --still in .png, as in {options.still.stem}.png.")
    _, rgb = next(trimmed(footage, options.start))
    with claimed_file(options.still) as path, atomic(path) as partial:
        partial.write_bytes(cv2.imencode(".png", rgb[..., ::-1])[1].tobytes())
    return Outcome(f"Wrote {options.still}.", {"still": str(options.still)})


def runs_table(runs: "list[Run]") -> str:
    from boxpush_core.cli.tables import table

    header = ["run", "robots", "delivered", "seconds", "boxes/min", "m/robot", "stuck s", "lost"]
    rows = []
    for each in runs:
        figures = each.seconds, each.boxes_per_minute, each.travel_m, each.stuck_s
        shown = ["-" if figure is None else f"{figure:.1f}" for figure in figures]
        rows.append([each.source, each.robots, each.delivered, *shown, each.robots_lost])
    return table(header, rows)
