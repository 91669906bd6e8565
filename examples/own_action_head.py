"""Trains with an action head of your own: one that votes among speeds, as a classifier does.

./run exec python examples/own_action_head.py BAG OUT
"""

import sys
from pathlib import Path

import numpy as np

from boxpush_training.backend import Tensor, tf
from boxpush_training.heads import Outputs
from boxpush_training.pipeline import Extensions, train
from boxpush_training.recipe import Recipe, load_recipe

LEVELS = np.linspace(-1, 1, 3, dtype=np.float32)


class Levels:
    """Each expert scores backwards, still and forwards; and right, straight and left."""

    size = 2 * len(LEVELS)

    def __init__(self, recipe: Recipe) -> None:
        """A head can read its settings from the recipe. This one needs none."""

    def loss(self, outputs: Outputs, demonstrated: Tensor) -> Tensor:
        """The cross-entropy. A command between two levels is shared between them."""
        shares = tf.nn.relu(1 - tf.abs(demonstrated[..., None] - LEVELS) / (LEVELS[1] - LEVELS[0]))
        scores = tf.reshape(outputs.mixed, (-1, 2, len(LEVELS)))
        return tf.reduce_mean(tf.nn.softmax_cross_entropy_with_logits(shares, scores), axis=1)

    def decode(self, outputs: Outputs) -> Tensor:
        """The mean of the levels, by their probabilities."""
        axes = tf.split(outputs.mixed, 2, axis=1)
        return tf.concat([tf.nn.softmax(scores) @ LEVELS[:, None] for scores in axes], axis=1)


if __name__ == "__main__":
    bag, out = sys.argv[1:]
    recipe = load_recipe("compact").changed({"network": {"head": "levels"}})
    extensions = Extensions(heads={"levels": Levels})
    print(train([bag], Path(out), recipe=recipe, extensions=extensions).model)
