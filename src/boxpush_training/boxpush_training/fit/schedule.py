"""What changes as training goes on. `done` is the share of the run that is over, 0 to 1."""

import math

from boxpush_training.recipe import LossSettings, TrainingSettings

WARM_UP = 0.04
MAX_STRETCH = 5


def epoch_count(settings: TrainingSettings, steps_per_epoch: int) -> int:
    """A small dataset gets more epochs, or it would get too few steps to learn from."""
    wanted = math.ceil(settings.min_steps / steps_per_epoch)
    return min(max(settings.epochs, wanted), MAX_STRETCH * settings.epochs)


def learning_rate(settings: TrainingSettings, done: float) -> float:
    if settings.schedule == "constant":
        return settings.learning_rate
    return settings.learning_rate * min(done / WARM_UP, 1) * (1 + math.cos(math.pi * done)) / 2


def world_weight(settings: LossSettings, done: float) -> float:
    """Zero during the warm-up, then a straight ramp to the recipe's weight."""
    if done >= settings.world_start + settings.world_ramp:
        return settings.world
    if done <= settings.world_start:
        return 0.0
    return settings.world * (done - settings.world_start) / settings.world_ramp
