"""What there is to do in an arena: how it is scored, how episodes start, and how it is driven."""

from boxpush_core.arena import Arena
from boxpush_sim.tasks.dropping import Dropping
from boxpush_sim.tasks.sorting import Sorting
from boxpush_sim.tasks.task import Task


def task_of(arena: Arena) -> Task:
    return Dropping(arena) if arena.deliveries_are_final else Sorting(arena)
