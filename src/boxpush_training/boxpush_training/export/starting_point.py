"""A finished run on simulated frames, cut down to what driving and fine-tuning need."""

from pathlib import Path
from typing import Any

from boxpush_policy.model_file import read_model, write_model
from boxpush_policy.shipped import MODEL_FILE
from boxpush_training.data import trained_frames
from boxpush_training.fit import checkpoint

# What `train --from` then goes by. Steps as large as pretraining's would undo it on a few bags.
_FINE_TUNING = {
    "optimizer": "adamw",
    "learning_rate": 3e-4,
    "epochs": 10,
    "min_steps": 0,
    "batch": 128,
    "run": 8,
    "validation": 0.1,
}


def write_starting_point(run: Path, folder: Path) -> None:
    """Leaves out the optimiser, this machine's paths, and the long list of frames trained on."""
    folder.mkdir(exist_ok=True)
    _, state, arrays = checkpoint.read(run)
    provenance = _without_frames(state.provenance)
    changes = {
        "provenance": provenance,
        "reading": checkpoint.Reading(bags=(), directory="."),
        "recipe": state.recipe.changed({"training": _FINE_TUNING}),
    }
    weights = {name: array for name, array in arrays.items() if not name.startswith("optimizer/")}
    checkpoint.write(folder, state.model_copy(update=changes), weights)
    graph, info, _ = read_model(run / MODEL_FILE)
    # A simulated camera is upright, so a robot whose camera is not may turn its frames.
    info = info.model_copy(update={"provenance": provenance, "upside_down": False})
    write_model(folder / MODEL_FILE, graph, info)


def _without_frames(provenance: dict[str, Any]) -> dict[str, Any]:
    earlier = provenance["started_from"]
    return provenance | {
        trained_frames.KEY: "",
        "started_from": earlier and _without_frames(earlier),
    }
