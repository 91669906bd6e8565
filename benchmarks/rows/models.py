"""Our models and the peers', from the same weights. Only their shapes matter for the time."""

import functools
from pathlib import Path
from typing import Any

from rows import VGA, scenes
from rows.timing import own_process

DONKEYCAR_INPUT = (160, 120)


def models(folder: Path) -> Path:
    """The folder that holds them, which is filled once."""
    out = folder / "models"
    if not out.exists():
        out.mkdir()
        with own_process() as worker:
            worker.submit(_write, out, scenes.pictures(folder, VGA)).result()
    return out


def _write(out: Path, pictures: Path) -> None:
    from boxpush_core.cli.quiet import quiet
    from boxpush_training.backend import seed_everything
    from boxpush_training.export.conversion import float_graph
    from boxpush_training.model import encoders, imagenet
    from boxpush_training.model.network import Network
    from boxpush_training.recipe import load_recipe

    seed_everything(0)
    _write_ours(out / "compact.tflite", Network(load_recipe("compact"), encoders.compact), pictures)
    # Real weights: random ones can fade to denormal numbers, which would slow the float side.
    encoder = functools.partial(encoders.mobilenet, weights=imagenet.load_weights(None))
    network = Network(load_recipe("mobilenet"), encoder)
    _write_ours(out / "mobilenet.tflite", network, pictures)
    (out / "float.tflite").write_bytes(float_graph(network))
    with quiet():
        import tf2onnx

        tf2onnx.convert.from_tflite(str(out / "float.tflite"), output_path=str(out / "float.onnx"))
        (out / "five_frames.tflite").write_bytes(_five_frames(network))
        (out / "donkeycar.tflite").write_bytes(_donkeycar())


def _write_ours(path: Path, network: Any, pictures: Path) -> None:
    import numpy as np

    from boxpush_core.images import RawImage
    from boxpush_policy.frames import to_input
    from boxpush_policy.model_file import ModelInfo, write_model
    from boxpush_training.export.conversion import int8_graph

    small = np.array([to_input(RawImage.from_rgb(frame)) for frame in scenes.load(pictures)])
    small[:, 0, :2] = [[0], [255]]  # As export does.
    embeddings, settings = network.embed(small).numpy(), network.settings
    past = settings.history - 1
    examples = [(small[i], embeddings[i - past : i]) for i in range(past, len(small))]
    info = ModelInfo(experts=settings.experts, history=settings.history)
    write_model(path, int8_graph(network, examples), info)


def _five_frames(network: Any) -> bytes:
    from boxpush_training.backend import tf

    length = network.settings.history

    def whole(window: Any) -> Any:
        return network.decide(tf.split(network.embed(window), length)).command

    shape = (length, *network.encoder.input_shape[1:])
    return _convert(whole, shape, network.variables.values())


def _donkeycar() -> bytes:
    """The layers of Donkeycar's default model, `linear`. Dropout does nothing when driving."""
    from boxpush_training.backend import keras

    shape = (1, *DONKEYCAR_INPUT[::-1], 3)
    convolutions = (24, 5, 2), (32, 5, 2), (64, 5, 2), (64, 3, 1), (64, 3, 1)
    model = keras.Sequential(
        [
            keras.Input(shape[1:]),
            *(keras.layers.Conv2D(*sizes, activation="relu") for sizes in convolutions),
            keras.layers.Flatten(),
            *(keras.layers.Dense(units, activation="relu") for units in (100, 50)),
            keras.layers.Dense(2),
        ]
    )
    return _convert(model, shape, model.weights)


def _convert(function: Any, shape: tuple[int, ...], variables: Any) -> bytes:
    from boxpush_training.backend import tf

    owner = tf.Module()
    owner.weights = [variable.value for variable in variables]
    traced = tf.function(function, autograph=False).get_concrete_function(tf.TensorSpec(shape))
    return tf.lite.TFLiteConverter.from_concrete_functions([traced], owner).convert()
