"""A whole trial, from the checks to its files."""

import contextlib
import shutil
import signal
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from boxpush_core.bags.bag import find_bags
from boxpush_core.cli.tables import for_shell
from boxpush_core.errors import UserError
from boxpush_eval import results
from boxpush_eval.overhead import scoring
from boxpush_eval.overhead.footage import from_bag
from boxpush_eval.overhead.scorer import Scorer
from boxpush_eval.overhead.setup import Setup
from boxpush_eval.recording import recording_id
from boxpush_eval.results.charts import plot_progress
from boxpush_eval.trial import cameras
from boxpush_eval.trial.filming import FILM_RATE_HZ, Filming
from boxpush_eval.trial.participants import Participants
from boxpush_eval.trial.readiness import wait_until_ready
from boxpush_eval.trial.record import BAG_NAME, TIME_UP, Record
from boxpush_eval.trial.running import drive
from boxpush_policy.driving.timing import LEASE_S
from boxpush_ros.node.context import ros
from boxpush_ros.node.process import stop_requested

_DISK_MARGIN = 2


@dataclass(frozen=True)
class Arrangement:
    robots: Sequence[str]
    seconds: float
    condition: str
    camera: Path | str  # A device, or a topic.
    setup: Setup
    model_sha256: str | None  # None: whichever they all run.
    timeout_s: float


@contextlib.contextmanager
def _signals_deferred() -> Iterator[threading.Event]:
    """While robots may move, a signal only asks us to stop them."""
    before = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield stop_requested()
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def conduct(arrangement: Arrangement, out: Path) -> Record:
    """Leaves the bag and trial.json in `out`, unless the trial is refused."""
    scorer, camera = Scorer(arrangement.setup), arrangement.camera
    with _signals_deferred() as stop, ros(), contextlib.ExitStack() as stack:
        participants = stack.enter_context(contextlib.closing(Participants(arrangement.robots)))
        source = (
            cameras.from_webcam(camera) if isinstance(camera, Path) else cameras.from_topic(camera)
        )
        filming = stack.enter_context(contextlib.closing(Filming(source, str(camera))))
        model = wait_until_ready(
            participants, filming, scorer, arrangement.model_sha256, arrangement.timeout_s, stop
        )
        _check_disk(filming, arrangement.seconds, out)
        began = datetime.now().astimezone().isoformat(timespec="seconds")
        record = Record(
            arrangement.condition, list(arrangement.robots), model, arrangement.seconds, began
        )
        record.score_command = _score_command(arrangement, record, out)
        record.save(out)
        try:
            filming.record(out / BAG_NAME)
            drive(participants, filming, record, LEASE_S, stop)
            record.score_command = _score_command(
                arrangement, record, out
            )  # Now with the time driven.
        finally:
            # A full disk must not hide which robots may still be driving.
            try:
                filming.end_recording()
                record.save(out)
            except OSError as error:
                record.scoring_problem = f"cannot write to {out}: {error.strerror}."
    return record


def score(
    arrangement: Arrangement, record: Record, out: Path
) -> tuple[results.Run | None, list[str]]:
    """The run and the scorer's notes. A failure goes into the record."""
    if record.not_started or record.scoring_problem:
        return None, []
    run, notes = None, []
    try:
        footage = from_bag(next(iter(find_bags(out / BAG_NAME))))
        run = scoring.score(
            footage,
            arrangement.setup,
            out,
            condition=arrangement.condition,
            model_sha256=record.model_sha256,
            seconds=record.seconds,
        )
        # Labelled apart, or a report would count a mishap as a slow fleet.
        whole = (run.cleared or record.ending == TIME_UP) and not record.spoils(run.seconds)
        condition = arrangement.condition + ("" if whole else results.INCOMPLETE)
        recording, notes = recording_id(footage), footage.notes
        run = replace(run, robots=len(arrangement.robots), condition=condition, recording=recording)
        results.save([run], out)
        plot_progress([run], out / "progress.png")
    except (UserError, OSError) as error:
        record.scoring_problem = str(error)
    except (Exception, KeyboardInterrupt) as error:  # The report on the robots must still follow.
        record.scoring_problem = repr(error)
    with contextlib.suppress(OSError):
        record.save(out)
    return run, notes


def _check_disk(filming: Filming, seconds: float, out: Path) -> None:
    assert filming.latest is not None
    needed = _DISK_MARGIN * len(filming.latest.data) * FILM_RATE_HZ * seconds
    if shutil.disk_usage(out).free < needed:
        raise UserError(
            f"no robot was started: the film needs {needed / 1e9:.1f} GB in {out}. "
            "Make room, or choose another --out."
        )


def _score_command(arrangement: Arrangement, record: Record, out: Path) -> str:
    setup, seconds = arrangement.setup, record.seconds or arrangement.seconds
    words: list[str | Path] = [
        "boxpush",
        "score",
        "--bags",
        out / BAG_NAME,
        f"--condition={arrangement.condition}",
    ]
    words += ["--robots", str(len(arrangement.robots)), "--seconds", f"{seconds:g}"]
    words += ["--model-sha256", record.model_sha256, "--task", setup.task]
    words += ["--steady"] * setup.steady
    if setup.corners:
        words += ["--corners", " ".join(f"{x:g},{y:g}" for x, y in setup.corners)]
    for name, (x, y) in setup.colours.items():
        words += ["--colour", f"{name}={x:g},{y:g}"]
    for name in ("marker_height_m", "marker_behind_axle_m"):
        if getattr(setup, name) != getattr(Setup, name):
            words.append(f"--{name.replace('_', '-')}={getattr(setup, name)}")
    return " ".join(map(for_shell, words))
