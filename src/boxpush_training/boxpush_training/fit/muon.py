"""Muon (Jordan and others, 2024): momentum, with each matrix's step made orthogonal.

A layer then learns in its weak directions as fast as in its strong ones. Keras's own Muon leaves
convolutions to Adam.
"""

import math

from boxpush_training.backend import Tensor, keras, tf

_MOMENTUM = 0.95
_POLYNOMIAL = 3.4445, -4.775, 2.0315  # Repeated, it takes every singular value to about 1.
_ADAMS_STEP = 0.2  # Its usual size for one weight, so that the two can share a learning rate.


def suits(variable: keras.Variable) -> bool:
    """Biases and narrow layers have too few directions to gain."""
    *inputs, outputs = variable.shape
    return min(math.prod(inputs), outputs) >= 16


def orthogonal(matrix: Tensor) -> Tensor:
    """By Newton-Schulz iteration, which is much quicker than a singular value decomposition."""
    if matrix.shape[0] > matrix.shape[1]:
        return tf.transpose(orthogonal(tf.transpose(matrix)))
    a, b, c = _POLYNOMIAL
    matrix /= tf.norm(matrix) + 1e-12
    for _ in range(5):
        square = tf.matmul(matrix, matrix, transpose_b=True)
        matrix = a * matrix + (b * square + c * square @ square) @ matrix
    return matrix


class Muon(keras.optimizers.Optimizer):
    def __init__(self, weight_decay: float) -> None:
        super().__init__(learning_rate=1e-3, weight_decay=weight_decay)

    def build(self, variables: list[keras.Variable]) -> None:
        super().build(variables)
        self._momenta = [self.add_variable_from_reference(each, "momentum") for each in variables]

    def update_step(
        self, gradient: Tensor, variable: keras.Variable, learning_rate: Tensor
    ) -> None:
        momentum = self._momenta[self._get_variable_index(variable)]
        carried = _MOMENTUM * momentum + gradient
        self.assign(momentum, carried)
        matrix = tf.reshape(gradient + _MOMENTUM * carried, (-1, variable.shape[-1]))
        size = learning_rate * _ADAMS_STEP * math.sqrt(max(matrix.shape))
        self.assign_sub(variable, size * tf.reshape(orthogonal(matrix), variable.shape))
