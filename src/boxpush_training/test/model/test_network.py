import functools
import hashlib
import zlib

import numpy as np
import pytest
from safetensors.numpy import save

from boxpush_core.errors import UserError
from boxpush_training.backend import keras, seed_everything, tf
from boxpush_training.data.windows import Batch
from boxpush_training.export.conversion import int8_graph
from boxpush_training.fit.trainer import Trainer
from boxpush_training.model import encoders, imagenet, mobilenet
from boxpush_training.model.network import Cell, Experts, Network
from boxpush_training.recipe import NetworkSettings, load_recipe
from graphs import xnnpack_takes_all
from training_inputs import timm_layers, write_random_weights


@pytest.fixture(scope="module")
def weights(tmp_path_factory):
    return imagenet.load_weights(write_random_weights(tmp_path_factory.mktemp("timm") / "weights"))


def timm_forward(image, weights, blocks=None):
    """timm's forward pass in NumPy, but with our first layer's grey border."""
    x = np.pad(image, [(1, 1), (1, 1), (0, 0)], constant_values=114) / 255
    x = (x - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]
    for block in list(timm_layers())[:blocks]:
        shortcut = x
        for convolution, norm, shape, stride in block:
            if shape[1:] == (1, 3, 3):
                x = np.pad(x, [(1, 1), (1, 1), (0, 0)])
            patches = np.lib.stride_tricks.sliding_window_view(x, shape[2:], (0, 1))
            rule = "hwcyx,ciyx->hwc" if shape[1] == 1 else "hwcyx,ocyx->hwo"
            kernel = weights[f"{convolution}.weight"]
            x = np.einsum(rule, patches[::stride, ::stride], kernel, optimize=True)
            x = (x - weights[f"{norm}.running_mean"]) / (
                weights[f"{norm}.running_var"] + 1e-5
            ) ** 0.5
            x = x * weights[f"{norm}.weight"] + weights[f"{norm}.bias"]
            if len(block) == 1 or convolution != block[-1][0]:
                x = x.clip(0, 6)
        if x.shape == shortcut.shape:
            x = x + shortcut
    return x


@pytest.mark.parametrize("frozen_norm", [True, False])
def test_the_backbone_computes_what_timm_does(weights, frozen_norm):
    images = np.random.default_rng(0).integers(0, 256, (2, 72, 96, 3)).astype(np.float32)
    settings = NetworkSettings(frozen_norm=frozen_norm)
    ours = mobilenet.backbone((72, 96, 3), weights, settings)(images).numpy()
    wanted = np.array([timm_forward(image, weights) for image in images])
    assert np.abs(wanted[0] - wanted[1]).mean() > 0.1
    np.testing.assert_allclose(ours, wanted, atol=0.002)


def test_a_cut_backbone_keeps_its_first_blocks_and_sees_only_the_lower_rows(weights):
    settings = {"blocks": 3, "crop_top": 0.33, "pooling": "none", "history": 2}
    recipe = load_recipe("mobilenet").changed({"network": settings})
    network = Network(recipe, functools.partial(encoders.mobilenet, weights=weights))
    image = np.random.default_rng(0).integers(0, 256, (72, 96, 3), np.uint8)
    ours = network.encoder.get_layer("backbone")(image[None].astype(np.float32))
    wanted = timm_forward(image[24:], weights, 4)  # there, the stem counts as a block
    np.testing.assert_allclose(ours[0], wanted, atol=0.002)
    assert network.encoder.layers[-1].kernel.shape[0] == 12 * 24 * 24
    assert xnnpack_takes_all(int8_graph(network, [(image, network.embed(image[None]).numpy())]))


def test_the_paper_recipe_has_the_papers_size_and_learns_all_of_it(weights):
    recipe = load_recipe("paper")
    network = Network(recipe, functools.partial(encoders.mobilenet, weights=weights))

    def millions(*parts):
        return sum(np.prod(v.shape) for part in parts for v in part.trainable_weights) / 1e6

    assert millions(network.encoder.get_layer("backbone")) == 2.223872
    assert round(millions(network.encoder, network.experts), 1) == 2.4
    places, ones = np.arange(14).reshape(2, 7), np.ones((2, 2), np.float32)
    frames = np.random.default_rng(0).integers(0, 256, (2, 7, 72, 96, 3), np.uint8)
    batch = Batch(frames, places[:, :5], places[:, 5:], ones, ones, ones[0], places[:, 4])
    before = {name: variable.numpy() for name, variable in network.variables.items()}
    sums = Trainer(network, recipe, {}).learn(batch, 1.0)
    weighted = sums["cloning"] + 0.005 * sums["routing"] + 0.0005 * sums["world"]
    assert sums["total"] == pytest.approx(weighted, rel=1e-5)
    assert [n for n, v in network.variables.items() if (v.numpy() == before[n]).all()] == []


def test_other_weights_are_refused(weights, tmp_path):
    with pytest.raises(UserError, match="not timm's MobileNetV2"):
        mobilenet.backbone(
            (72, 96, 3), weights | {"conv_stem.weight": np.ones((8, 3, 3, 3))}, NetworkSettings()
        )
    (tmp_path / "page.html").write_text("<html>Not found</html>")
    with pytest.raises(UserError, match="not a whole safetensors file"):
        imagenet.load_weights(tmp_path / "page.html")


@pytest.mark.parametrize("published", [True, False])
def test_damaged_weights_are_refused(weights, tmp_path, monkeypatch, published):
    bias, path = np.ones(1000, np.float32), tmp_path / "weights"
    content = bytearray(save(weights | {"classifier.bias": bias}))
    if published:  # of which any flipped bit shows
        monkeypatch.setattr(imagenet, "_SHA256", hashlib.sha256(content).hexdigest())
        monkeypatch.setattr(imagenet, "_CLASSIFIER_BIAS_CRC32", zlib.crc32(bias))
    path.write_bytes(content)
    assert imagenet.load_weights(path).keys() > weights.keys()
    content[10**6 : 10**6 + 512] = (
        [content[10**6] ^ 1, *content[10**6 :][1:512]] if published else bytes(512)
    )
    path.write_bytes(content)
    with pytest.raises(UserError, match="damaged"):
        imagenet.load_weights(path)


def test_with_no_network_the_message_says_how_to_give_the_weights(monkeypatch, tmp_path):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    with pytest.raises(UserError, match=r"model\.safetensors .* --imagenet-weights"):
        imagenet.load_weights(None)


def test_our_cell_is_keras_lstm():
    seed_everything(0)
    cell, reference = Cell(3, 4), keras.layers.LSTM(4, return_state=True)
    inputs = np.random.default_rng(0).normal(size=(2, 5, 3)).astype(np.float32)
    reference.build(inputs.shape)
    order = np.arange(16).reshape(4, 4)[[0, 3, 1, 2]].ravel()
    ours = cell.input_gates.kernel, cell.state_gates.kernel, cell.input_gates.bias
    reference.set_weights([variable.numpy()[..., order] for variable in ours])
    state = None
    for step in inputs.swapaxes(0, 1):
        state = cell.step(tf.constant(step), state)
    np.testing.assert_allclose(state, reference(inputs)[1:], atol=1e-6)


@pytest.mark.parametrize("experts", [1, 3])
def test_the_command_mixes_the_experts_by_a_router_that_sees_only_the_mean(experts):
    seed_everything(0)
    layer = Experts(NetworkSettings(experts=experts, embedding=4, hidden=8), 2)
    for number, readout in enumerate(layer.readouts):
        readout.set_weights([np.zeros((8, 2)), np.array([number, 1.0])])
    history = list(tf.random.normal((5, 6, 4)))
    outputs, _ = layer.consult(history)
    weights = outputs.expert_weights.numpy()
    np.testing.assert_allclose(outputs.mixed[:, 0], weights @ np.arange(experts), atol=1e-6)
    np.testing.assert_allclose(outputs.mixed[:, 1], 1, atol=1e-6)
    np.testing.assert_allclose(layer.consult(history[::-1])[0].expert_weights, weights, atol=1e-6)
