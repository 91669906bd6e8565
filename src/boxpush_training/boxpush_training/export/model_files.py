"""Writes the model files, but only after the int8 model has agreed with Keras."""

import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np

from boxpush_core.cli.tables import for_shell
from boxpush_core.errors import UserError
from boxpush_core.images import Pixels, RawImage
from boxpush_policy.model_file import ModelInfo, write_model
from boxpush_policy.policy import Policy
from boxpush_training.data.augmentation import augment
from boxpush_training.data.windows import Floats, Windows
from boxpush_training.export.conversion import float_graph, int8_graph
from boxpush_training.fit.trainer import Predictions
from boxpush_training.model.network import Network

CALIBRATION_RUNS = 64
CALIBRATION_RUN = 4
COMPARED_RUNS = 40
COMPARED_RUN = 25


class Agreement(NamedTuple):
    """Commands for the same held-out frames, in units of the limits."""

    keras: Floats
    int8: Floats

    @property
    def difference(self) -> float:
        """The mean absolute difference, on the worse of the two axes."""
        return float(np.abs(self.int8 - self.keras).mean(axis=0).max())


def export(
    network: Network,
    info: ModelInfo,
    training: Windows,
    validation: Windows,
    predictions: Predictions,
    folder: Path,
    tolerance: float,
) -> Agreement:
    """Writes policy.tflite and float.tflite. `predictions` are Keras's, of `validation`."""
    graph = int8_graph(network, _examples(network, training))
    with tempfile.TemporaryDirectory() as scratch:
        write_model(Path(scratch, "candidate"), graph, info)
        policy = Policy.load(Path(scratch, "candidate"), upside_down=False)  # Samples are upright.
        agreement = compare(policy, validation, predictions)
    if not agreement.difference <= tolerance:
        raise UserError(
            f"no model was written: int8 commands differ from Keras's by {agreement.difference:.3g}"
            f" of the limits, and {tolerance:g} is allowed. The training is kept: go on with more "
            f"data or epochs by --from {for_shell(folder)}, or accept it by "
            f"--resume {for_shell(folder)} --tolerance {agreement.difference + 0.01:.2f}"
        )
    write_model(folder / "float.tflite", float_graph(network), info)
    write_model(folder / "policy.tflite", graph, info)
    return agreement


def compare(policy: Policy, windows: Windows, predictions: Predictions) -> Agreement:
    """Streams held-out frames through the robot's own code, so its history is tested too."""
    commands = {}
    for start in windows.spread(COMPARED_RUN, COMPARED_RUNS):
        lead_in = max(start - windows.history + 1, windows.first[start])
        places = np.arange(lead_in, min(start + COMPARED_RUN, len(windows.index)))
        for place, frame in zip(places, windows.dataset.read(windows.index[places]), strict=True):
            if place in (lead_in, windows.first[place]):
                policy.reset()
            command = policy.step(RawImage.from_rgb(frame))
            if place >= start and windows.labelled[place]:
                commands[windows.index[place]] = np.divide(command, windows.limits)
    rows = np.searchsorted(predictions.newest, list(commands))
    return Agreement(predictions.command[rows], np.array(list(commands.values()), np.float32))


def _examples(network: Network, windows: Windows) -> list[tuple[Pixels, Floats]]:
    """Half are augmented: int8 clips whatever lies outside the ranges that it has seen."""
    random = np.random.default_rng(0)
    starts = windows.spread(CALIBRATION_RUN, CALIBRATION_RUNS)
    examples: list[tuple[Pixels, Floats]] = []
    for some in np.array_split(starts, max(1, len(starts) // 16)):
        batch = windows.batch(some, CALIBRATION_RUN)
        for run in batch.frames[1::2]:
            augment(run, network.recipe.augmentation, random)
        frames = batch.frames.reshape(-1, *batch.frames.shape[2:])
        histories = network.embed(frames).numpy()[batch.history[:, :-1]]
        examples += zip(frames[batch.history[:, -1]], histories, strict=True)
    # However dim the bags, the input itself must span every grey level.
    examples[0][0][0, :2] = [[0], [255]]
    return examples
