"""Keras -> TFLite graphs with the signature that a robot's policy expects."""

import contextlib
import tempfile
from collections.abc import Iterable, Iterator

import numpy as np

from boxpush_core.cli.quiet import quiet
from boxpush_core.images import Pixels
from boxpush_training.backend import tf
from boxpush_training.data.windows import Floats
from boxpush_training.export.rewriting import for_xnnpack
from boxpush_training.model.network import Network


def float_graph(network: Network) -> bytes:
    with quiet(), _converter(network, tf.uint8) as converter:
        return bytes(converter.convert())


def int8_graph(network: Network, examples: Iterable[tuple[Pixels, Floats]]) -> bytes:
    """`examples` are real frames with their real histories, which set each tensor's range."""
    with quiet(), _converter(network, tf.float32) as converter:
        converter.optimizations = [tf.lite.Optimize.DEFAULT]
        converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS_INT8]
        converter.representative_dataset = lambda: (
            {"image": image[None].astype(np.float32), "history": history[None]}
            for image, history in examples
        )
        return for_xnnpack(converter.convert())


@contextlib.contextmanager
def _converter(network: Network, image_type: tf.DType) -> Iterator[tf.lite.TFLiteConverter]:
    settings = network.settings
    image = tf.TensorSpec((1, *network.encoder.input_shape[1:]), image_type, "image")
    history = tf.TensorSpec((1, settings.history - 1, settings.embedding), tf.float32, "history")
    owner = tf.Module()
    owner.weights = [variable.value for variable in network.variables.values()]
    step = tf.function(network.step, autograph=False).get_concrete_function(image, history)
    # The converter would save it too, but hides a failure and makes a graph with no signature.
    with tempfile.TemporaryDirectory() as scratch:
        try:
            tf.saved_model.save(owner, scratch, signatures=step)
        except tf.errors.OpError as error:
            raise OSError(
                f"the export cannot write to {tempfile.gettempdir()} ({type(error).__name__}): "
                "free some space, or set TMPDIR to another folder."
            ) from None
        yield tf.lite.TFLiteConverter.from_saved_model(scratch)
