import numpy as np
import pytest

from boxpush_training import losses
from boxpush_training.backend import tf
from boxpush_training.heads import Huber, Outputs
from boxpush_training.recipe import Recipe


def test_cloning_is_quadratic_near_the_target_and_linear_beyond_delta():
    command = tf.constant([[0.5, -1.0], [0.0, 0.05]])
    demonstrated = tf.constant([[0.0, 1.0], [0.0, 0.0]])

    def cloning(delta):
        head = Huber(Recipe().changed({"loss": {"huber_delta": delta}}))
        return head.loss(Outputs(command, [command], tf.ones((2, 1))), demonstrated)

    # delta 1: (0.5² / 2 + (2 - 0.5)) / 2. delta 0.1: (0.1 * 0.45 + 0.1 * 1.95) / 2.
    assert cloning(1.0).numpy() == pytest.approx([0.8125, 0.000625])
    assert cloning(0.1).numpy() == pytest.approx([0.12, 0.000625])


def test_routing_is_the_sum_of_w_log_w():
    weights = tf.constant([[0.5, 0.5], [0.25, 0.75], [1.0, 0.0]])
    # -ln 2; 0.25 ln 0.25 + 0.75 ln 0.75; and 0 ln 0 counts as 0.
    assert losses.routing(weights).numpy() == pytest.approx([-0.693147, -0.562335, 0], abs=1e-6)


def test_routing_has_a_finite_gradient_when_an_expert_is_unused():
    weights = tf.Variable([[1.0, 0.0]])
    with tf.GradientTape() as tape:
        loss = losses.routing(weights)
    assert np.isfinite(tape.gradient(loss, weights)).all()


def test_world_averages_over_the_future_that_exists_and_leaves_its_targets_alone():
    predicted = tf.Variable([[[1.0, 2.0], [3.0, 5.0]]] * 3)
    future = tf.Variable([[[0.0, 0.0], [1.0, 1.0]]] * 3)
    exists = tf.constant([[1.0, 1.0], [1.0, 0.0], [0.0, 0.0]])
    with tf.GradientTape() as tape:
        loss = losses.world(predicted, future, exists)
    # The first step's error is (1 + 4) / 2, and the second's (4 + 16) / 2.
    assert loss.numpy() == pytest.approx([6.25, 2.5, 0])
    to_prediction, to_target = tape.gradient(loss, [predicted, future])
    assert to_prediction[1].numpy().tolist() == [[1, 2], [0, 0]]
    assert to_target is None
