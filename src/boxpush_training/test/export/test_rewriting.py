import numpy as np
import pytest
from ai_edge_litert.interpreter import Interpreter

from boxpush_training.backend import keras, seed_everything
from boxpush_training.export.conversion import int8_graph
from boxpush_training.model.network import Network
from boxpush_training.recipe import load_recipe
from graphs import float_operators, xnnpack_takes_all


def converted(scale, offset, experts=2, history=5):
    """A network that starts as MobileNetV2 does, its graph, and an input for both."""

    def encoder(image, _):
        x = keras.layers.Conv2D(4, 3, padding="same")(keras.layers.Rescaling(scale, offset)(image))
        x = keras.layers.DepthwiseConv2D(3, 2)(keras.layers.ZeroPadding2D()(x))
        return keras.layers.GlobalAveragePooling2D()(x)

    seed_everything(0)
    sizes = {"experts": experts, "history": history, "hidden": 4}
    network = Network(load_recipe("compact").changed({"network": sizes}), encoder)
    random = np.random.default_rng(0)
    images = [random.integers(0, top, (72, 96, 3), np.uint8) for top in (100, 256)]
    past = random.uniform(-1, 1, (history - 1, network.settings.embedding)).astype(np.float32)
    graph = int8_graph(network, [(image, past) for image in images])
    return network, graph, {"image": images[1][None], "history": past[None]}


@pytest.mark.parametrize(
    ("scale", "offset", "experts", "history"),
    [(1 / 58, -114 / 58, 1, 2), (1 / 128, 0.5, 5, 7)],
)
def test_xnnpack_runs_the_whole_graph_and_it_agrees_with_keras(scale, offset, experts, history):
    network, graph, inputs = converted(scale, offset, experts, history)
    assert xnnpack_takes_all(graph)
    assert float_operators(graph) == ["SOFTMAX"]
    outputs = Interpreter(model_content=graph).get_signature_runner()(**inputs)
    for name, wanted in network.step(**inputs).items():
        np.testing.assert_allclose(outputs[name], wanted, atol=0.03)


@pytest.mark.filterwarnings("ignore:.*experimental_preserve_all_tensors")
def test_every_grey_level_reaches_the_first_convolution():
    _, graph, inputs = converted(1 / 58, -114 / 58)
    interpreter = Interpreter(model_content=graph, experimental_preserve_all_tensors=True)
    interpreter.get_signature_runner()(**inputs)
    first = next(op for op in interpreter._get_ops_details() if op["op_name"] == "CONV_2D")
    levels = interpreter.get_tensor(first["inputs"][0]).astype(int)
    np.testing.assert_array_equal(levels + 128, inputs["image"])
