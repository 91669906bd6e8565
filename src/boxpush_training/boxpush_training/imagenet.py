"""MobileNetV2's ImageNet weights, as published with timm."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load_file

from boxpush_core.errors import UserError

REPOSITORY = "timm/mobilenetv2_100.ra_in1k"
FILE_NAME = "model.safetensors"
URL = f"https://huggingface.co/{REPOSITORY}/resolve/main/{FILE_NAME}"

Weights = dict[str, NDArray[np.float32]]


def load_weights(path: Path | None) -> Weights:
    """The weights in `path`; without one, those of the hub, which are downloaded once."""
    path = path or _download()
    if not path.is_file():
        raise UserError(f"{path}: no such file. The ImageNet weights are at {URL}")
    try:
        return load_file(path)
    except (SafetensorError, TypeError):
        raise UserError(f"{path} is not a whole safetensors file: download {URL}") from None


def _download() -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = try_to_load_from_cache(REPOSITORY, FILE_NAME)
    try:
        return Path(cached if isinstance(cached, str) else hf_hub_download(REPOSITORY, FILE_NAME))
    except Exception as error:  # the hub's client lets its HTTP library's own errors through
        raise UserError(
            f"could not download the ImageNet weights ({type(error).__name__}): fetch {URL} "
            "on another machine and give the file with --imagenet-weights."
        ) from None
