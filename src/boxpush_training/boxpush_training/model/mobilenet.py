"""MobileNetV2 as timm defines it. keras.applications pads otherwise, which spoils its weights."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from boxpush_core.errors import UserError
from boxpush_training.backend import Tensor, keras, tf
from boxpush_training.model.imagenet import URL, Weights
from boxpush_training.recipe import NetworkSettings

MEAN = 255 * np.array([0.485, 0.456, 0.406])
DEVIATION = 255 * np.array([0.229, 0.224, 0.225])
# Pixels are rescaled by one pair of numbers, which int8 does without loss. What is left of
# ImageNet's pair for each colour goes into the first layer's weights.
GREY, SPREAD = 114, 58
EPSILON = 1e-5
# Channels, blocks and first stride of each stage after the first.
STAGES = [(24, 2, 2), (32, 3, 2), (64, 4, 2), (96, 3, 1), (160, 3, 2), (320, 1, 1)]
NORM_PARTS = ("weight", "bias", "running_mean", "running_var")


class Unit(NamedTuple):
    """A convolution and its batch norm, by their names in the weights file."""

    convolution: str
    norm: str
    filters: int | None  # None: depthwise
    kernel: int = 1
    stride: int = 1
    linear: bool = False


def blocks() -> Iterator[list[Unit]]:
    """The 17 blocks, the first with the stem, and then the last convolution."""
    yield [
        Unit("conv_stem", "bn1", 32, 3, 2),
        Unit("blocks.0.0.conv_dw", "blocks.0.0.bn1", None, 3),
        Unit("blocks.0.0.conv_pw", "blocks.0.0.bn2", 16, linear=True),
    ]
    before = 16
    for stage, (channels, count, stride) in enumerate(STAGES, 1):
        for number in range(count):
            name = f"blocks.{stage}.{number}"
            yield [
                Unit(f"{name}.conv_pw", f"{name}.bn1", 6 * before),
                Unit(f"{name}.conv_dw", f"{name}.bn2", None, 3, 1 if number else stride),
                Unit(f"{name}.conv_pwl", f"{name}.bn3", channels, linear=True),
            ]
            before = channels
    yield [Unit("conv_head", "bn2", 1280)]


class Convolution(keras.Layer):
    """Computes with its kernel rounded as int8 will round it, and learns as if it were not.

    Rounding only after training moves this network's features by a quarter of their spread.
    """

    def __init__(self, unit: Unit, inputs: int, use_bias: bool, trainable: bool) -> None:
        super().__init__(trainable=trainable)
        self.unit = unit
        shape = unit.kernel, unit.kernel, inputs, unit.filters or 1
        self.kernel = self.add_weight(shape, "he_uniform")
        self.bias = self.add_weight((unit.filters or inputs,), "zeros") if use_bias else None

    def call(self, x: Tensor) -> Tensor:
        unit, kernel = self.unit, tf.convert_to_tensor(self.kernel)
        largest = tf.reduce_max(tf.abs(kernel), (0, 1, 2 if unit.filters else 3), keepdims=True)
        level = tf.maximum(largest, 1e-12) / 127
        kernel += tf.stop_gradient(tf.round(kernel / level) * level - kernel)
        if unit.stride > 1:
            x = tf.pad(x, [(0, 0), (1, 1), (1, 1), (0, 0)])
        convolve = tf.nn.conv2d if unit.filters else tf.nn.depthwise_conv2d
        padding = "VALID" if unit.stride > 1 else "SAME"
        x = convolve(x, kernel, (1, unit.stride, unit.stride, 1), padding)
        return x if self.bias is None else tf.nn.bias_add(x, self.bias)


def backbone(
    shape: tuple[int, int, int], weights: Weights | None, settings: NetworkSettings
) -> keras.Model:
    """RGB from 0 to 255 -> 1280 channels at 1/32 of the size, or the last kept block's output."""
    image = keras.Input(shape)
    x = keras.layers.Rescaling(1 / SPREAD, -GREY / SPREAD)(image)
    # After the rescaling, which the export can fold away only if it comes first.
    if rows := round(settings.crop_top * shape[0]):
        x = keras.layers.Cropping2D(((rows, 0), (0, 0)))(x)
    for number, block in enumerate(islice(blocks(), settings.blocks)):
        trainable, shortcut = number >= settings.frozen_blocks, x
        for unit in block:
            x = _apply(unit, x, weights, trainable, folded=settings.frozen_norm or not trainable)
        if x.shape == shortcut.shape:
            x = keras.layers.Add()([x, shortcut])
    return keras.Model(image, x, name="backbone")


def _apply(unit: Unit, x: Tensor, weights: Weights | None, trainable: bool, folded: bool) -> Tensor:
    """A frozen batch norm is folded into its convolution, which halves the time of a step."""
    convolution = Convolution(unit, x.shape[-1], folded, trainable)
    x = convolution(x)
    norm = None if folded else keras.layers.BatchNormalization(momentum=0.9, epsilon=EPSILON)
    x = norm(x) if norm else x
    if weights is not None:
        try:
            _load(unit, weights, convolution, norm)
        except (KeyError, ValueError):
            raise UserError(
                f"the weights file is not timm's MobileNetV2 (see its '{unit.convolution}'): "
                f"download {URL}"
            ) from None
    return x if unit.linear else keras.layers.Activation("relu6")(x)


def _load(unit: Unit, weights: Weights, convolution: keras.Layer, norm: keras.Layer | None) -> None:
    kernel = weights[f"{unit.convolution}.weight"]
    gain, bias, mean, variance = (weights[f"{unit.norm}.{part}"] for part in NORM_PARTS)
    if unit.convolution == "conv_stem":
        mean = mean - kernel.sum(axis=(2, 3)) @ ((GREY - MEAN) / DEVIATION)
        kernel = kernel * (SPREAD / DEVIATION)[:, None, None]
    # PyTorch's order is (out, in, y, x); a depthwise kernel's channels count as inputs in Keras.
    order = (2, 3, 1, 0) if unit.filters else (2, 3, 0, 1)
    if norm:
        convolution.set_weights([kernel.transpose(order)])
        norm.set_weights([gain, bias, mean, variance])
    else:
        scale = gain / np.sqrt(variance + EPSILON)
        scaled = kernel * scale[:, None, None, None]
        convolution.set_weights([scaled.transpose(order), bias - mean * scale])
