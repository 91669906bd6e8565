"""The shipped encoders. Each turns images (RGB, 0 to 255) into one vector of features apiece."""

from collections.abc import Callable

from boxpush_training.backend import Tensor, keras
from boxpush_training.model.imagenet import Weights
from boxpush_training.model.mobilenet import backbone
from boxpush_training.recipe import NetworkSettings

Encoder = Callable[[Tensor, NetworkSettings], Tensor]


def _calmed(x: Tensor) -> Tensor:
    """Flattens, and scales down.

    Adam moves all weights about equally far. Over a thousand positive inputs that adds up to a
    jump that saturates the next layer.
    """
    return keras.layers.Flatten()(keras.layers.Rescaling(1 / 8)(x))


def compact(image: Tensor, settings: NetworkSettings) -> Tensor:
    x = keras.layers.Rescaling(1 / 64, -2)(image)
    options = {"activation": "relu6", "kernel_initializer": "he_uniform"}
    for number, layer in enumerate(settings.convolutions):
        # With no padding in the first layer, the converter folds the rescaling into it.
        padding = "same" if number else "valid"
        x = keras.layers.Conv2D(layer.filters, layer.kernel, layer.stride, padding, **options)(x)
    return keras.layers.Dense(settings.dense, **options)(_calmed(x))


def mobilenet(image: Tensor, settings: NetworkSettings, weights: Weights | None = None) -> Tensor:
    x = backbone(image.shape[1:], weights, settings)(image)
    if settings.pooling == "none":
        x = keras.layers.Flatten()(x)
        # As in _calmed, but there are many more inputs, and no ReLU6 bounds them.
        return keras.layers.Rescaling(x.shape[-1] ** -0.5 / 4)(x)
    if settings.pooling == "mean":
        return keras.layers.GlobalAveragePooling2D()(x)
    # Starts as the mean, but can learn where in the image a feature lies, which steering needs.
    height, width = x.shape[1:3]
    mean = keras.initializers.Constant(1 / (height * width))
    x = keras.layers.DepthwiseConv2D((height, width), depthwise_initializer=mean)(x)
    return _calmed(x)
