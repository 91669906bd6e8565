"""The time in which the robots move. However it ends, they are stopped first."""

import threading
import time
from collections.abc import Mapping

from boxpush_core.cli.progress import progress
from boxpush_eval.trial.filming import Filming
from boxpush_eval.trial.participants import Participants
from boxpush_eval.trial.record import TIME_UP, Dropout, Record
from boxpush_ros.fleet.client import Answer

ROUND_S = 0.25
GRACE_S = 2.0  # A hiccup of a camera or the Wi-Fi is no dropping out.
_INTERRUPTED = "interrupted"


def drive(
    participants: Participants,
    filming: Filming,
    record: Record,
    stop_within_s: float,
    stop: threading.Event,
) -> None:
    """Fills in the record."""
    began_s = time.monotonic()
    # On a thread, since even a write to the terminal can block, and the stop must not.
    ended = threading.Event()
    ticker = threading.Thread(target=_show_time, args=[record, began_s, ended], daemon=True)
    try:
        record.not_started = _unconfirmed(participants.start(stop.is_set))
        if record.not_started:
            record.ending = _INTERRUPTED if stop.is_set() else "not every robot started"
        else:
            ticker.start()
            record.ending = _watch(participants, filming, record, began_s, stop)
    except BaseException as error:
        record.ending = f"an error: {error!r}"
        raise
    finally:
        record.seconds = round(min(time.monotonic() - began_s, record.planned_s), 3)
        record.stop_unconfirmed = dict.fromkeys(participants.robots, "it could not be asked")
        record.stop_unconfirmed = _unconfirmed(participants.stop(stop_within_s))
        ended.set()
    if ticker.is_alive():
        ticker.join(ROUND_S)


def _watch(
    participants: Participants,
    filming: Filming,
    record: Record,
    began_s: float,
    stop: threading.Event,
) -> str:
    """Returns why it ended."""
    since_s: dict[str, float] = {}
    active = list(participants.robots)
    while (left_s := began_s + record.planned_s - time.monotonic()) > 0:
        participants.listen()
        now_s = time.monotonic() - began_s
        for robot in list(active):
            if not (trouble := participants.trouble(robot, record.model_sha256)):
                since_s.pop(robot, None)
            elif now_s - since_s.setdefault(robot, now_s) >= GRACE_S:
                record.dropped_out.append(Dropout(robot, round(since_s[robot], 1), trouble))
                active.remove(robot)
        if filming.problem:
            return filming.problem
        if not active and all(
            participants.trouble(each, record.model_sha256) for each in participants.robots
        ):
            return "every robot dropped out"
        if stop.wait(min(left_s, ROUND_S)):
            return _INTERRUPTED
    return TIME_UP


def _show_time(record: Record, began_s: float, ended: threading.Event) -> None:
    with progress("driving (Ctrl-C stops)", round(record.planned_s), "s") as bar:
        while not ended.wait(ROUND_S):
            if record.dropped_out:
                names = " ".join(dropout.robot for dropout in record.dropped_out)
                bar.set_postfix_str(f"dropped out: {names}", refresh=False)
            bar.update(int(min(time.monotonic() - began_s, record.planned_s)) - bar.n)


def _unconfirmed(answers: Mapping[str, Answer]) -> dict[str, str]:
    return {robot: answer.message for robot, answer in answers.items() if not answer.confirmed}
