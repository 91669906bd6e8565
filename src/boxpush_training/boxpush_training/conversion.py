"""Keras -> TFLite graphs with the signature that a robot's policy expects."""

from collections.abc import Iterable

import numpy as np

from boxpush_core.images import Pixels
from boxpush_training.backend import quiet, tf
from boxpush_training.network import Network
from boxpush_training.rewriting import for_xnnpack
from boxpush_training.windows import Floats


def float_graph(network: Network) -> bytes:
    with quiet():
        return bytes(_converter(network, tf.uint8).convert())


def int8_graph(network: Network, examples: Iterable[tuple[Pixels, Floats]]) -> bytes:
    """`examples` are real frames with their real histories, which set each tensor's range."""
    with quiet():
        converter = _converter(network, tf.float32)
        converter.optimizations = [tf.lite.Optimize.DEFAULT]
        converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS_INT8]
        converter.representative_dataset = lambda: (
            {"image": image[None].astype(np.float32), "history": history[None]}
            for image, history in examples
        )
        return for_xnnpack(converter.convert())


def _converter(network: Network, image_type: tf.DType) -> tf.lite.TFLiteConverter:
    settings = network.settings
    image = tf.TensorSpec((1, *network.encoder.input_shape[1:]), image_type, "image")
    history = tf.TensorSpec((1, settings.history - 1, settings.embedding), tf.float32, "history")
    owner = tf.Module()
    owner.weights = [variable.value for variable in network.variables.values()]
    step = tf.function(network.step, autograph=False).get_concrete_function(image, history)
    return tf.lite.TFLiteConverter.from_concrete_functions([step], owner)
