"""A run's whole state in one safetensors file: arrays and JSON, so that loading runs no code."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import Field
from safetensors import SafetensorError, safe_open
from safetensors.numpy import load_file, save

from boxpush_core.command import Limits
from boxpush_core.errors import UserError
from boxpush_core.outputs import atomic
from boxpush_core.settings import Settings, parse_settings
from boxpush_training.recipe import Recipe

FILE_NAME = "checkpoint.safetensors"
FORMAT_VERSION = 1


class Reading(Settings):
    """Which bags to read, and which of their topics."""

    bags: tuple[str, ...]
    directory: str = Field(default_factory=lambda: str(Path.cwd()))  # what `bags` are relative to
    namespace: str | None = None
    camera_topic: str | None = None
    command_topic: str | None = None


class RunState(Settings):
    """What a run was asked to do, and how far it is."""

    format_version: int = FORMAT_VERSION
    recipe: Recipe
    seed: int
    reading: Reading
    samples_sha256: str
    limits: Limits
    provenance: dict[str, Any]
    step: int = 0
    sums: dict[str, float] = Field(default_factory=dict)  # of the unfinished epoch's scores
    # One entry for each finished epoch: "training" or "validation" -> score -> value.
    epochs: tuple[dict[str, dict[str, float]], ...] = ()


def write(folder: Path, state: RunState, variables: Mapping[str, Any]) -> None:
    arrays = {name: np.array(variable.numpy()) for name, variable in variables.items()}
    with atomic(folder / FILE_NAME) as partial:
        partial.write_bytes(save(arrays, {"boxpush": json.dumps(state.model_dump())}))


def read_state(folder: Path) -> RunState:
    path = folder / FILE_NAME
    if not path.is_file():
        raise UserError(f"{folder} holds no {FILE_NAME}: give the --out folder of a training run.")
    try:
        with safe_open(path, "numpy") as file:
            values = json.loads(file.metadata()["boxpush"])
        newer = values["format_version"] > FORMAT_VERSION
    except (SafetensorError, LookupError, TypeError, ValueError):
        raise UserError(f"{path} is damaged, or is not from boxpush: copy it again.") from None
    if newer:
        raise UserError(f"{path} was written by a later boxpush: update this one.")
    return parse_settings(RunState, values, path)


def restore(folder: Path, variables: Mapping[str, Any]) -> None:
    arrays = load_file(folder / FILE_NAME)
    for name, variable in variables.items():
        if name not in arrays or arrays[name].shape != tuple(variable.shape):
            raise UserError(
                f"the network in {folder} is not this one (see '{name}'): use the same encoder."
            )
        variable.assign(arrays[name])
