"""What TensorFlow needs to find an NVIDIA GPU, and the refusal to train without one."""

import ctypes
import os
import sys
from pathlib import Path

from boxpush_core.errors import UserError


def _cusolver() -> Path | None:
    found = (Path(folder).glob("nvidia/cusolver/lib/libcusolver.so.*") for folder in sys.path)
    return next((path for paths in found for path in paths), None)


def _obstacle() -> str:
    if (visible := os.environ.get("CUDA_VISIBLE_DEVICES")) in ("", "-1"):
        return f"CUDA_VISIBLE_DEVICES={visible} hides every card: unset it"
    try:
        driver = ctypes.CDLL("libcuda.so.1")
    except OSError:
        return "there is no NVIDIA driver (libcuda.so.1): install it"
    if code := driver.cuInit(0):
        return f"the driver offers no card (CUDA error {code}): see what 'nvidia-smi' says"
    if not _cusolver():
        return "the CUDA libraries are missing: install the extra 'gpu'"
    return ""


def _is_asked_for() -> bool:
    return os.environ.get("BOXPUSH_GPU", "") not in ("", "0")


def _refuse(cause: str) -> None:
    raise UserError(f"BOXPUSH_GPU asks for a GPU, but {cause}. Without BOXPUSH_GPU the CPU trains.")


def prepare() -> None:
    """Call it before TensorFlow is imported."""
    if _is_asked_for() and (cause := _obstacle()):
        _refuse(cause)
    # TensorFlow 2.21 gives up on a GPU without this library, yet does not look where pip puts it.
    if library := _cusolver():
        ctypes.CDLL(str(library))


def confirm(found: int) -> None:
    if _is_asked_for() and not found:
        _refuse("TensorFlow turned the card down: read why with TF_CPP_MIN_LOG_LEVEL=0")
