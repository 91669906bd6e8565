"""policy.tflite: a standard TFLite graph, then a zip that says how to use it."""

import hashlib
import io
import json
import zipfile
from pathlib import Path
from typing import Any, NamedTuple

import pydantic

from boxpush_core.camera.mount import UpsideDown
from boxpush_core.camera.yuv import YuvRule
from boxpush_core.command import CONTROL_RATE_HZ, Limits
from boxpush_core.errors import UserError
from boxpush_core.files.outputs import atomic
from boxpush_core.files.settings import Settings, parse_settings
from boxpush_policy.shipped import model_path

FORMAT_VERSION = 1
MAX_FILE_BYTES = 256_000_000
MAX_DESCRIPTION_BYTES = 8_000_000
MAX_DESCRIPTION_DEPTH = 128  # Each fine-tuning adds a level.
_ENTRY = "boxpush.json"
_TFLITE_MARK = b"TFL3"


class ModelInfo(Settings):
    format_version: int = FORMAT_VERSION
    width: int = pydantic.Field(96, ge=1, le=4096)
    height: int = pydantic.Field(72, ge=1, le=4096)
    rate_hz: float = pydantic.Field(CONTROL_RATE_HZ, gt=0)
    yuv_range: YuvRule = "limited"
    limits: Limits = Limits()  # What a command of +-1 stands for.
    history: int = pydantic.Field(5, ge=1)  # Frames that a command depends on, with the newest.
    experts: int = pydantic.Field(ge=1)
    camera_sizes: tuple[tuple[int, int], ...] = ()  # Width and height of the training cameras.
    upside_down: UpsideDown = None  # Any of them. Its frames were then turned upright.
    provenance: dict[str, Any] = pydantic.Field(default_factory=dict)  # Anything JSON can hold.

    @pydantic.field_validator("limits")
    @classmethod
    def _positive(cls, limits: Limits) -> Limits:
        if not all(0 < limit < float("inf") for limit in limits):
            raise ValueError("both limits must be above zero")
        return limits


class Model(NamedTuple):
    graph: bytes
    info: ModelInfo
    sha256: str  # Of the whole file, as sha256sum gives it.


def write_model(path: Path | str, graph: bytes, info: ModelInfo) -> None:
    """Writes the whole file or none. The same graph and info give the same bytes."""
    document = info.model_dump(mode="json") | {"graph_sha256": hashlib.sha256(graph).hexdigest()}
    if info.yuv_range == "limited":
        del document["yuv_range"]  # So that robots which do not know the key still load the model.
    if info.upside_down is None:
        del document["upside_down"]  # Likewise.
    content = io.BytesIO(graph)
    content.seek(0, io.SEEK_END)
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr(zipfile.ZipInfo(_ENTRY), json.dumps(document, indent=1))
    with atomic(Path(path)) as partial:
        partial.write_bytes(content.getvalue())


def read_model(path: Path | str) -> Model:
    """Checks the file first: the interpreter can crash on a damaged graph."""
    path = model_path(path)
    content = _read_tflite(path)
    graph, document = _split(path, content)
    version = document.get("format_version")
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise UserError(
            f"{path} has model format {version}, and this boxpush reads up to {FORMAT_VERSION}: "
            "update boxpush."
        )
    if document.pop("graph_sha256", None) != hashlib.sha256(graph).hexdigest():
        raise UserError(f"{path} is damaged (its checksum is wrong): copy it again.")
    info = parse_settings(ModelInfo, document, path)
    return Model(graph, info, hashlib.sha256(content).hexdigest())


def _read_tflite(path: Path) -> bytes:
    fix = "give the policy.tflite that 'boxpush train' wrote."
    try:
        if not path.is_file():
            raise UserError(f"{path} {'is no file' if path.exists() else 'does not exist'}: {fix}")
        with path.open("rb") as file:
            if file.read(8)[4:] != _TFLITE_MARK:
                raise UserError(f"{path} is not a TFLite model: {fix}")
        if path.stat().st_size > MAX_FILE_BYTES:
            raise UserError(f"{path} is too large for a model (over {MAX_FILE_BYTES} bytes): {fix}")
        return path.read_bytes()
    except OSError as error:
        raise UserError(f"{path} cannot be read ({error.strerror}): {fix}") from None


def _split(path: Path, content: bytes) -> tuple[bytes, dict[str, Any]]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            entry = archive.getinfo(_ENTRY)
            # zipfile unpacks bzip2 and LZMA whole, however little is asked for.
            if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise ValueError
            with archive.open(entry) as file:
                text = file.read(MAX_DESCRIPTION_BYTES + 1)
        if len(text) > MAX_DESCRIPTION_BYTES or _is_too_deep(document := json.loads(text)):
            raise RecursionError
        return content[: entry.header_offset], dict(document)
    except RecursionError:
        raise UserError(
            f"{path} has a description of over {MAX_DESCRIPTION_BYTES} bytes or "
            f"{MAX_DESCRIPTION_DEPTH} levels: give the policy.tflite that 'boxpush train' wrote."
        ) from None
    except Exception:  # zipfile raises a dozen kinds on damaged input.
        raise UserError(
            f"{path} is cut short, or is a TFLite model that boxpush did not write: "
            "copy the policy.tflite from 'boxpush train' again."
        ) from None


def _is_too_deep(document: Any) -> bool:
    level = [document]
    for _ in range(MAX_DESCRIPTION_DEPTH):
        level = [
            child
            for value in level
            if isinstance(value, dict | list)
            for child in (value.values() if isinstance(value, dict) else value)
        ]
    return bool(level)
