"""TensorFlow and Keras, imported without their start-up chatter. Import both from here."""

import contextlib
import os
from typing import Any

from boxpush_core.cli.quiet import quiet
from boxpush_training import gpu

type Tensor = Any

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

__all__ = ["Tensor", "device_name", "keras", "seed_everything", "tf"]


def device_name() -> str:
    if _GPUS:
        return f"GPU ({tf.config.experimental.get_device_details(_GPUS[0]).get('device_name')})"
    return f"CPU ({len(os.sched_getaffinity(0))} cores)"


def seed_everything(seed: int) -> None:
    # Layers are numbered as they are made, and their names end up in the model file.
    keras.backend.clear_session()
    keras.utils.set_random_seed(seed)
