"""Waits until every robot is ready, seen and on the same model, and the boxes are laid out."""

import threading
import time
from collections import Counter
from collections.abc import Mapping, Sequence

from boxpush_core.cli.progress import progress
from boxpush_core.errors import UserError
from boxpush_eval.overhead import RATE_HZ, marker_id
from boxpush_eval.overhead.footage import to_rgb
from boxpush_eval.overhead.scorer import Scorer
from boxpush_eval.trial.filming import Filming
from boxpush_eval.trial.participants import Participants

_CAMERA = "overhead camera"
_LOOK_S = 1.0  # For a stray robot's marker to be believed too.


def wait_until_ready(
    participants: Participants,
    filming: Filming,
    scorer: Scorer,
    wanted_model: str | None,
    timeout_s: float,
    stop: threading.Event,
) -> str:
    """The hash of their model. Raises a UserError that names all that is wrong."""
    end_s, seen = time.monotonic() + timeout_s, None
    sight_problem = ""
    with progress("checking", len(participants.robots), "robots ready") as bar:
        while not stop.wait(1 / RATE_HZ):
            if filming.failure:
                raise UserError(filming.failure)
            if filming.latest is not seen:
                seen = filming.latest
                try:
                    scorer.see(time.monotonic(), to_rgb(seen))
                    sight_problem = "" if scorer.seconds >= _LOOK_S else "too few frames so far"
                except UserError as error:
                    sight_problem = str(error)
            participants.listen()
            models = Counter(filter(None, map(participants.model, participants.robots)))
            model = wanted_model or max(models, key=models.__getitem__, default="")
            camera_problem = filming.problem or sight_problem
            problems = {}
            if not camera_problem:
                problems = _out_of_sight(participants.robots, scorer) | _not_laid_out(scorer)
            for robot in participants.robots:
                if problem := participants.unreadiness(robot) or _other_model(
                    participants.model(robot), model
                ):
                    problems[robot] = problem
            bar.update(len(set(participants.robots) - problems.keys()) - bar.n)
            if camera_problem:
                problems[_CAMERA] = camera_problem
            if not problems:
                return model
            if time.monotonic() > end_s:
                raise UserError(f"no robot was started. {_grouped(problems)}")
    raise KeyboardInterrupt


def _other_model(running: str, wanted: str) -> str:
    if running == wanted:
        return ""
    return f"runs the model {running[:8]}, not {wanted[:8]}: give every robot the same file"


def _out_of_sight(robots: Sequence[str], scorer: Scorer) -> dict[str, str]:
    chosen = {marker_id(robot): robot for robot in robots}
    visible = {each.marker for each in scorer.robots if each.visible and not each.lost}
    unseen = "not seen from above: put it in the arena, with the marker of its number uncovered"
    stray = "in the arena but not in the trial: take that robot out, or name it"
    return {robot: unseen for marker, robot in chosen.items() if marker not in visible} | {
        f"marker {marker}": stray for marker in sorted(visible - chosen.keys())
    }


def _not_laid_out(scorer: Scorer) -> dict[str, str]:
    problems = {}
    for boxes in scorer.view.boxes if scorer.view else ():
        on_goals, wanted, faults = boxes.on_goals_now, boxes.kind.count, []
        if len(on_goals) != wanted:
            faults.append(f"{len(on_goals)} in view, but the arena has {wanted}")
        if any(on_goals):
            faults.append(f"{sum(on_goals)} already on a goal")
        if faults:
            problems[f"{boxes.kind.name} boxes"] = (
                f"{'; '.join(faults)}: lay them out again, each in plain view and off the goals, "
                "or give --task an arena file with your count"
            )
    return problems


def _grouped(problems: Mapping[str, str]) -> str:
    names: dict[str, list[str]] = {}
    for name, problem in problems.items():
        names.setdefault(problem.rstrip("."), []).append(name)
    return " ".join(f"{', '.join(each)}: {problem}." for problem, each in names.items())
