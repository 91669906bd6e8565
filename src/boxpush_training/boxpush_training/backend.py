"""TensorFlow and Keras, imported without their start-up chatter. Import both from here."""

import contextlib
import os
import sys
import warnings
from collections.abc import Iterator
from typing import Any, TypeAlias

from boxpush_training import gpu

Tensor: TypeAlias = Any


@contextlib.contextmanager
def quiet() -> Iterator[None]:
    """Drops what is printed meanwhile; errors still raise. By descriptor, as C++ prints too."""
    sys.stdout.flush()
    sys.stderr.flush()
    saved = {descriptor: os.dup(descriptor) for descriptor in (1, 2)}
    with open(os.devnull, "w") as nowhere, warnings.catch_warnings(action="ignore"):  # noqa: PTH123
        try:
            for descriptor in saved:
                os.dup2(nowhere.fileno(), descriptor)
            with contextlib.redirect_stdout(nowhere):
                yield
        finally:
            for descriptor, copy in saved.items():
                os.dup2(copy, descriptor)
                os.close(copy)


os.environ["KERAS_BACKEND"] = "tensorflow"
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("TF_FORCE_GPU_ALLOW_GROWTH", "true")
gpu.prepare()
# Whoever lowers the log level wants to read what TensorFlow says as it starts.
with quiet() if os.environ["TF_CPP_MIN_LOG_LEVEL"] == "3" else contextlib.nullcontext():
    import keras
    import tensorflow as tf

    _GPUS = tf.config.list_physical_devices("GPU")
gpu.confirm(len(_GPUS))

__all__ = ["Tensor", "device_name", "keras", "quiet", "seed_everything", "tf"]


def device_name() -> str:
    if _GPUS:
        return f"GPU ({tf.config.experimental.get_device_details(_GPUS[0]).get('device_name')})"
    return f"CPU ({len(os.sched_getaffinity(0))} cores)"


def seed_everything(seed: int) -> None:
    # Layers are numbered as they are made, and their names end up in the model file.
    keras.backend.clear_session()
    keras.utils.set_random_seed(seed)
