"""A run's whole state in one safetensors file: arrays and JSON, so that loading runs no code."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from pydantic import Field, field_serializer
from safetensors import SafetensorError
from safetensors.numpy import load, save

from boxpush_core.command import Limits
from boxpush_core.errors import UserError
from boxpush_core.files.outputs import atomic
from boxpush_core.files.settings import PathText, Settings, parse_settings
from boxpush_training.data.dataset_file import DatasetFile
from boxpush_training.model.damage import Arrays, checkpoint_looks_damaged
from boxpush_training.recipe import Recipe

FILE_NAME = "checkpoint.safetensors"
FORMAT_VERSION = 2  # Version 1 has no checksum.


class Reading(Settings):
    """Which bags to read, and which of their topics."""

    bags: tuple[PathText | DatasetFile, ...]
    directory: PathText = Field(default_factory=lambda: str(Path.cwd()))  # what `bags` count from
    namespace: str | None = None
    camera_topic: str | None = None
    command_topic: str | None = None

    @field_serializer("bags")
    def _as_written(self, bags: tuple[str | DatasetFile, ...]) -> list[object]:
        """Without defaults, since JSON has no infinity for a span's open end."""
        return [b if isinstance(b, str) else b.model_dump(exclude_defaults=True) for b in bags]


class RunState(Settings):
    """What a run was asked to do, and how far it is."""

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


class Checkpoint(NamedTuple):
    folder: Path
    state: RunState
    arrays: Arrays

    def restore(self, variables: Mapping[str, Any]) -> None:
        for name, variable in variables.items():
            if name not in self.arrays or self.arrays[name].shape != tuple(variable.shape):
                raise UserError(
                    f"the network in {self.folder} is not this one (see '{name}'): "
                    "use the same encoder and head."
                )
            variable.assign(self.arrays[name])


def write(folder: Path, state: RunState, variables: Mapping[str, Any]) -> None:
    # Jazzy's NumPy cannot make an array straight from a Keras variable.
    arrays = {
        name: np.array(each if isinstance(each, np.ndarray) else each.numpy())
        for name, each in variables.items()
    }
    text = json.dumps({"format_version": FORMAT_VERSION} | state.model_dump())
    with atomic(folder / FILE_NAME) as partial:
        partial.write_bytes(save(arrays, {"boxpush": text, "sha256": _sha256(text, arrays)}))


def read(folder: Path) -> Checkpoint:
    path = folder / FILE_NAME
    if not path.is_file():
        raise UserError(f"{folder} holds no {FILE_NAME}: give the --out folder of a training run.")
    damaged = UserError(f"{path} is damaged, or is not from boxpush: copy it again.")
    content = path.read_bytes()
    try:
        arrays = load(content)
        # The library gives the header's metadata only for a path, and only for one in UTF-8.
        header = json.loads(content[8 : 8 + int.from_bytes(content[:8], "little")])["__metadata__"]
        values = dict(json.loads(header["boxpush"]))
        version = int(values.pop("format_version"))
    except (SafetensorError, LookupError, TypeError, ValueError, RecursionError):
        raise damaged from None
    if version > FORMAT_VERSION:
        raise UserError(f"{path} was written by a later boxpush: update this one.")
    checked = version != 1 or "sha256" in header
    if checked and header.get("sha256") != _sha256(header["boxpush"], arrays):
        raise damaged
    state = parse_settings(RunState, values, path)
    if not checked and checkpoint_looks_damaged(arrays, state.step):
        raise damaged
    return Checkpoint(folder, state, arrays)


def read_state(folder: Path) -> RunState:
    return read(folder).state


def _sha256(text: str, arrays: Arrays) -> str:
    digest = hashlib.sha256(text.encode())
    for name, array in sorted(arrays.items()):
        digest.update(f"{name} {array.dtype} {array.shape}".encode())
        digest.update(array.tobytes())
    return digest.hexdigest()
