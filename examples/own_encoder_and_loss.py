"""Trains with an encoder and a loss of your own.

./run exec python examples/own_encoder_and_loss.py BAG OUT
"""

import sys
from pathlib import Path

from boxpush_training.backend import Tensor, keras, tf
from boxpush_training.losses import Step
from boxpush_training.pipeline import Extensions, train
from boxpush_training.recipe import NetworkSettings, load_recipe


def pooled(image: Tensor, settings: NetworkSettings) -> Tensor:
    """Images (RGB, 0 to 255) -> features. Use layers that TFLite can run in int8."""
    x = keras.layers.AveragePooling2D(4)(keras.layers.Rescaling(1 / 255)(image))
    x = keras.layers.Conv2D(16, 3, strides=2, activation="relu6")(x)
    return keras.layers.Flatten()(x)


def hurry(step: Step) -> Tensor:
    """One value for each window: by how much the policy is faster than the operator."""
    return tf.nn.relu(step.command[:, 0] - step.demonstrated[:, 0])


if __name__ == "__main__":
    bag, out = sys.argv[1:]
    recipe = load_recipe("compact").changed(
        {"network": {"encoder": "pooled"}, "loss": {"extra": {"hurry": 0.05}}}
    )
    extensions = Extensions(encoders={"pooled": pooled}, losses={"hurry": hurry})
    print(train([bag], Path(out), recipe=recipe, extensions=extensions).model)
