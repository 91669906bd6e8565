"""A model like `base`, for any arena and robot: the last policy of the shipped experiment."""

from pathlib import Path

from boxpush_core.arena import load_arena
from boxpush_core.description import Description, pimouse
from boxpush_core.errors import UserError
from boxpush_eval.study.planning.budgets import BUDGETS
from boxpush_eval.study.planning.jobs import Training
from boxpush_eval.study.planning.loading import load_experiments
from boxpush_eval.study.planning.plan import Choices, plan_training
from boxpush_eval.study.running.scheduling import run_all, workers_for
from boxpush_eval.study.storage.store import Store
from boxpush_policy.shipped import BY_TASK, MODEL_FILE
from boxpush_sim.simulation import Simulation
from boxpush_sim.tasks import task_of
from boxpush_training.export.starting_point import write_starting_point


def planned(task: str, robot: Description, seed: int, smoke: bool = False) -> Training:
    """With a shipped arena and robot, these are the very jobs of the experiment."""
    kind = task_of(load_arena(task)).name
    (experiment,) = load_experiments([BY_TASK[kind]])
    room = _most_robots(task, robot, max(it.robots or 1 for it in experiment.datasets.values()))
    datasets = {
        name: spec.model_copy(update={"task": task, "robots": min(spec.robots or 1, room)})
        for name, spec in experiment.datasets.items()
        if spec.task == kind
    }
    experiment = experiment.model_copy(update={"datasets": experiment.datasets | datasets})
    choices = Choices(
        BUDGETS["smoke" if smoke else "cpu"], robot=None if robot == pimouse() else robot
    )
    return plan_training(experiment, choices, BY_TASK[kind], seed)


def _most_robots(task: str, robot: Description, wanted: int) -> int:
    """A small arena is taught with smaller fleets, as crowded as the paper's is with 40."""
    arena = load_arena(task)
    width_m, length_m = arena.size_m
    robots = max(2, min(wanted, int(3.3 * width_m * length_m * (0.135 / robot.radius_m) ** 2)))
    Simulation(arena, robots, 0, description=robot)  # If they do not fit, before any work.
    return robots


def pretrain(training: Training, out: Path, scheduler: str | None, workers: int | None) -> Path:
    """Does what is left of the training and of all that it needs. Returns the model's file."""
    store = Store(out)
    with store.writing():
        if store.left([training]):
            with workers_for(scheduler, workers) as chosen:
                if failures := run_all([training], store, chosen, "pretraining"):
                    raise UserError(f"{failures[0]} The same command goes on from here.")
        folder = store.out / f"{training.name}-{training.id[-12:]}"
        if not (folder / MODEL_FILE).exists():
            write_starting_point(training.model(store.out).parent, folder)
    return folder / MODEL_FILE
