"""Gathers the report's figures and frames."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from boxpush_training.data.windows import Indices, Windows
from boxpush_training.export.model_files import Agreement
from boxpush_training.fit.checkpoint import RunState
from boxpush_training.fit.trainer import Predictions
from boxpush_training.model.network import Network
from boxpush_training.pages.html_page import write_page
from boxpush_training.pages.report import plots
from boxpush_training.pages.report.saliency import saliency

FRAMES_IN_A_ROW = 7


def write_report(
    path: Path,
    state: RunState,
    network: Network,
    validation: Windows,
    predictions: Predictions,
    agreement: Agreement,
) -> None:
    limits, dataset = state.limits, validation.dataset
    losses = ["total", "cloning", "routing", "world", *state.recipe.loss.extra]
    titles = {name: name for name in losses if name in state.epochs[0]["training"]}
    entropies = {
        "entropy": "of each sample's weights",
        "batch_entropy": "of a batch's mean weights",
    }
    errors = np.abs(predictions.command - predictions.demonstrated)
    constant = np.median(dataset.actions[dataset.labelled], axis=0) / limits
    differences = np.abs(agreement.int8 - agreement.keras)
    looked_at = _spread(predictions.newest)
    write_page(
        path,
        Path(__file__).with_name("report.html"),
        f"Training report: {path.parent.resolve().name}",
        state=state,
        settings=json.dumps(state.provenance["recipe"], indent=1),
        held_out=len(validation),
        compared=len(differences),
        rows={
            "Keras against the demonstrations": errors.mean(axis=0) * limits,
            "One constant command against the demonstrations": (
                np.abs(constant - predictions.demonstrated).mean(axis=0) * limits
            ),
            "int8 against Keras": differences.mean(axis=0) * limits,
            "int8 against Keras, largest": differences.max(axis=0) * limits,
            "The model's limits": limits,
        },
        losses=plots.curves(state.epochs, titles),
        entropy=plots.curves(state.epochs, entropies),
        most_entropy=np.log(state.recipe.network.experts),
        timeline=plots.timeline(predictions, dataset.segment, limits),
        fit=plots.against(
            predictions.demonstrated, predictions.command, limits, ("demonstrated", "predicted")
        ),
        int8=plots.against(agreement.keras, agreement.int8, limits, ("Keras (float)", "int8")),
        experts=[
            _expert(number, validation, predictions)
            for number in range(state.recipe.network.experts)
        ],
        frames=dataset.read(looked_at),
        saliency=saliency(network, validation, np.searchsorted(validation.index, looked_at)),
    )


def _spread(items: Indices) -> Indices:
    return items.take(np.linspace(0, len(items) - 1, min(FRAMES_IN_A_ROW, len(items)), dtype=int))


def _expert(number: int, validation: Windows, predictions: Predictions) -> dict[str, Any]:
    """How often an expert leads, and frames from the tenth in which it weighs most."""
    weights = predictions.expert_weights[:, number]
    count = max(FRAMES_IN_A_ROW, len(weights) // 10)
    rows = _spread(np.sort(np.argsort(-weights)[:count]))
    frames = validation.dataset.read(predictions.newest[rows])
    return {
        "leads": (predictions.expert_weights.argmax(axis=1) == number).mean(),
        "weight": weights.mean(),
        "examples": list(
            zip(frames, weights[rows], predictions.command[rows] * validation.limits, strict=True)
        ),
    }
