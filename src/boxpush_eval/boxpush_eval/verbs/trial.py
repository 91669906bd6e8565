"""`boxpush trial`: a timed experiment on a live fleet, filmed from above and scored."""

import argparse
import contextlib
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from boxpush_core.cli import Outcome
from boxpush_core.cli.arguments import between
from boxpush_core.cli.tables import printable
from boxpush_core.errors import UserError
from boxpush_core.files.outputs import claimed_folder, refuse_taken
from boxpush_eval import STEADY_S
from boxpush_eval.overhead import marker_id
from boxpush_eval.verbs.score import add_setup_arguments, runs_table, setup_from
from boxpush_ros.names import check_namespace, check_topic, natural_order

if TYPE_CHECKING:
    from boxpush_eval.trial.record import Record


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "robots",
        nargs="+",
        type=check_namespace,
        metavar="ROBOT",
        help="the namespaces that take part",
    )
    camera = parser.add_mutually_exclusive_group(required=True).add_argument
    camera("--webcam", type=Path, metavar="DEVICE", help="the overhead camera, as /dev/video0")
    camera("--camera-topic", type=check_topic, help="or its ROS topic, raw or compressed")
    add(
        "--seconds",
        type=between(1.0, 36_000.0),
        help=f"how long they drive (default: the task's limit; {STEADY_S:g} with --steady)",
    )
    add("--condition", default="real", help="a label for comparing runs (default real)")
    add("--model", type=Path, help="the policy.tflite that all must run (default: any one)")
    add_setup_arguments(parser)
    add(
        "--timeout",
        type=between(1.0, 3600.0),
        default=15.0,
        metavar="SECONDS",
        help="how long to wait for all to be ready (default 15)",
    )
    add("--out", type=Path, help="a new or empty folder (default runs/trial-N)")


def run(options: argparse.Namespace) -> Outcome:
    robots, setup = _robots(options.robots), setup_from(options)
    camera = options.camera_topic or _webcam(options.webcam)

    from boxpush_core.arena import load_arena
    from boxpush_policy.model_file import read_model

    usual_s = STEADY_S if options.steady else load_arena(setup.task).defaults.seconds
    model_sha256 = read_model(options.model).sha256 if options.model else None
    refuse_taken(options.out)

    from boxpush_eval import results
    from boxpush_eval.trial import experiment

    arrangement = experiment.Arrangement(
        robots=robots,
        seconds=options.seconds or usual_s,
        condition=options.condition,
        camera=camera,
        setup=setup,
        model_sha256=model_sha256,
        timeout_s=options.timeout,
    )
    with claimed_folder(options.out, "trial") as out:
        record = experiment.conduct(arrangement, out)
        if record.stop_unconfirmed:  # Said now as well, since scoring takes a while.
            with contextlib.suppress(OSError):
                print(_stop_warning(record), file=sys.stderr)
        scored, notes = experiment.score(arrangement, record, out)
    runs, mishaps = [scored] if scored else [], _mishaps(record)
    lines = [*notes, *mishaps]
    if scored and scored.condition != arrangement.condition:
        lines.append(f"So that reports keep it apart, its condition is '{scored.condition}'.")
    text = [*([runs_table(runs)] if runs else []), *map(printable, lines), f"Results are in {out}."]
    document = {"trial": record.as_document(), "notes": notes, "out": str(out)}
    is_whole = scored and scored.condition == arrangement.condition
    is_fine = is_whole and not (record.stop_unconfirmed or record.scoring_problem)
    return Outcome("\n".join(text), results.as_document(runs) | document, 0 if is_fine else 1)


def _robots(names: list[str]) -> list[str]:
    markers: dict[int, str] = {}
    for name in sorted(set(names), key=natural_order):
        if (other := markers.setdefault(marker_id(name), name)) != name:
            raise UserError(f"{other} and {name} would carry the same marker: renumber one.")
    return list(markers.values())


def _webcam(given: Path) -> Path:
    device = Path(f"/dev/video{given}") if str(given).isdecimal() else given
    if not str(device).isprintable():  # OpenCV crashes on a name that is not UTF-8.
        raise UserError(f"cannot open {device}: give the webcam a name in UTF-8.")
    if device.is_file():
        raise UserError(f"{device} is a file, not a webcam: score it with 'boxpush score --video'.")
    if not (device.is_char_device() or device.is_fifo()):
        raise UserError(f"there is no webcam {device}: plug it in, and see 'ls /dev/video*'.")
    return device


def _stop_warning(record: "Record") -> str:
    names = " ".join(record.stop_unconfirmed)
    return f"DID NOT CONFIRM THE STOP: {names}. Each should have stopped by itself: look."


def _mishaps(record: "Record") -> list[str]:
    from boxpush_eval.trial.record import TIME_UP

    lines = [f"{robot} did not start: {why}" for robot, why in record.not_started.items()]
    lines += [f"{it.robot} dropped out at {it.at_s:g} s: {it.reason}" for it in record.dropped_out]
    if record.ending != TIME_UP:
        lines.append(f"Ended after {record.seconds:.1f} of {record.planned_s:g} s: {record.ending}")
    if record.scoring_problem:
        lines.append(f"Scoring failed: {record.scoring_problem}")
        lines.append(f"The film is kept. To score it: {record.score_command}")
    return lines + [_stop_warning(record)] * bool(record.stop_unconfirmed)
