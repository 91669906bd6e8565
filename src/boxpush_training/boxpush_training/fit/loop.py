"""The epochs of a run. Each step's randomness comes from its number, so a run resumes exactly."""

import math
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from boxpush_core.cli.progress import progress
from boxpush_core.errors import UserError
from boxpush_training.data.augmentation import augment
from boxpush_training.data.windows import Batch, Windows
from boxpush_training.fit import checkpoint
from boxpush_training.fit.board import Board
from boxpush_training.fit.checkpoint import RunState
from boxpush_training.fit.trainer import Scores, Trainer, add_scores, mean_scores

CHECKPOINT_INTERVAL_S = 20.0


def fit(
    trainer: Trainer, training: Windows, validation: Windows, state: RunState, folder: Path
) -> RunState:
    """Trains from `state` to the last epoch, with checkpoints on the way and at the end."""
    settings = state.recipe.training
    per_epoch = training.steps_per_epoch(settings.run, settings.batch)
    total = settings.epochs * per_epoch
    board = Board(folder / "tensorboard", state.epochs)
    saved_s = time.monotonic()
    with progress("training", total - state.step, "steps") as bar:
        for batch in _batches(training, state, per_epoch):
            sums = add_scores(state.sums, trainer.learn(batch, (state.step + 0.5) / total))
            _refuse_divergence(sums)
            state = state.model_copy(update={"step": state.step + 1, "sums": sums})
            bar.update()
            if state.step % per_epoch == 0:
                held_out, _ = trainer.validate(validation, state.step / total)
                _refuse_divergence(held_out)
                scores = {"training": mean_scores(sums), "validation": held_out}
                state = state.model_copy(update={"sums": {}, "epochs": (*state.epochs, scores)})
                board.add(len(state.epochs), scores)
                bar.set_postfix_str(_epoch_line(state), refresh=False)
            if state.step == total or time.monotonic() - saved_s > CHECKPOINT_INTERVAL_S:
                checkpoint.write(folder, state, trainer.variables)
                saved_s = time.monotonic()
    return state


def _batches(windows: Windows, state: RunState, per_epoch: int) -> Iterator[Batch]:
    """The batches that are left. Each is made while the one before it trains."""
    settings = state.recipe.training

    def make() -> Iterator[Batch]:
        for epoch in range(state.step // per_epoch, settings.epochs):
            random = np.random.default_rng([state.seed, 0, epoch])
            order = windows.epoch(settings.run, settings.batch, random)
            for step, starts in enumerate(order, epoch * per_epoch):
                if step >= state.step:
                    batch = windows.batch(starts, settings.run)
                    random = np.random.default_rng([state.seed, 1, step])
                    for frames in batch.frames:
                        augment(frames, state.recipe.augmentation, random)
                    yield batch

    batches = make()
    with ThreadPoolExecutor(1) as worker:
        coming = worker.submit(next, batches, None)
        while (batch := coming.result()) is not None:
            coming = worker.submit(next, batches, None)
            yield batch


def _refuse_divergence(scores: Scores) -> None:
    if not all(map(math.isfinite, scores.values())):
        raise UserError("a loss is no longer finite: lower the recipe's learning_rate.")


def _epoch_line(state: RunState) -> str:
    training, held_out = state.epochs[-1]["training"], state.epochs[-1]["validation"]
    return (
        f"epoch {len(state.epochs)}: "
        f"loss {training['cloning']:.4f}, held out {held_out['cloning']:.4f}"
    )
