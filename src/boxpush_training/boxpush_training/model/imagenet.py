"""MobileNetV2's ImageNet weights, as published with timm."""

import hashlib
import zlib
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load

from boxpush_core.errors import UserError
from boxpush_training.model.damage import is_absurd, zero_runs

REPOSITORY = "timm/mobilenetv2_100.ra_in1k"
FILE_NAME = "model.safetensors"
URL = f"https://huggingface.co/{REPOSITORY}/resolve/main/{FILE_NAME}"
_SHA256 = "55ea4fb3a96010b933710ebf44fc965b070d5cd054d3f35e44f2d1320b4a714e"
# Tells the published file, however damaged elsewhere, from other weights of the same network.
_CLASSIFIER_BIAS_CRC32 = 2896858184

Weights = dict[str, NDArray[np.float32]]


def load_weights(path: Path | None) -> Weights:
    """The weights in `path`; without one, those of the hub, which are downloaded once."""
    if path and not path.is_file():
        raise UserError(f"{path}: no such file. The ImageNet weights are at {URL}")
    weights = _whole(path) if path else _whole(_download()) or _whole(_download(again=True))
    if not weights:
        raise UserError(
            f"{path or 'the download'} is damaged, or is not a whole safetensors file: "
            f"download {URL}, and give it with --imagenet-weights."
        )
    return weights


def _whole(path: Path) -> Weights | None:
    content = path.read_bytes()
    try:
        weights = load(content)
    except (SafetensorError, LookupError, TypeError):
        return None
    if zlib.crc32(bytes(weights.get("classifier.bias", b""))) == _CLASSIFIER_BIAS_CRC32:
        return weights if hashlib.sha256(content).hexdigest() == _SHA256 else None
    damaged = any(is_absurd(array) or zero_runs(array).any() for array in weights.values())
    return None if damaged else weights


def _download(again: bool = False) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = try_to_load_from_cache(REPOSITORY, FILE_NAME)
    if isinstance(cached, str) and not again:
        return Path(cached)
    try:
        return Path(hf_hub_download(REPOSITORY, FILE_NAME, force_download=again))
    except Exception as error:  # the hub's client lets its HTTP library's own errors through
        raise UserError(
            f"could not download the ImageNet weights ({type(error).__name__}): fetch {URL} "
            "on another machine and give the file with --imagenet-weights."
        ) from None
