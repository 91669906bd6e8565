"""The policy network: encoder, LSTM experts, router, head, and a predictor that only trains."""

from typing import NamedTuple

import numpy as np

from boxpush_training.backend import Tensor, keras, tf
from boxpush_training.heads import HeadMaker, Huber, Outputs
from boxpush_training.model.encoders import Encoder
from boxpush_training.recipe import NetworkSettings, Recipe

State = tuple[Tensor, Tensor]  # an LSTM's hidden and cell state


class Decision(NamedTuple):
    command: Tensor  # [windows, 2], in units of the limits, not yet clipped
    outputs: Outputs
    state: State  # the experts' last states, mixed by their weights


def _dense(inputs: int, outputs: int, **options: object) -> keras.Layer:
    layer = keras.layers.Dense(outputs, **options)
    layer.build((None, inputs))
    return layer


class Cell(keras.Layer):
    """An LSTM cell. Keras's own converts to operators that XNNPACK does not run."""

    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()
        # Two layers, not one on joined inputs: the int8 converter fails on some such joins.
        self.input_gates = _dense(inputs, 4 * hidden)
        self.state_gates = _dense(hidden, 4 * hidden, use_bias=False)
        self.input_gates.bias.assign(np.repeat([0.0, 0.0, 0.0, 1.0], hidden))  # remember, at first

    def step(self, x: Tensor, state: State | None) -> State:
        """No state stands for zeros, which leave nothing to multiply or to keep."""
        if state is None:
            used = 3 * self.input_gates.units // 4
            gates = x @ self.input_gates.kernel[:, :used] + self.input_gates.bias[:used]
            enter, new, show = tf.split(gates, 3, axis=1)
            cell = tf.sigmoid(enter) * tf.tanh(new)
        else:
            gates = self.input_gates(x) + self.state_gates(state[0])
            enter, new, show, keep = tf.split(gates, 4, axis=1)
            cell = tf.sigmoid(enter) * tf.tanh(new) + tf.sigmoid(keep) * state[1]
        return tf.sigmoid(show) * tf.tanh(cell), cell


class Experts(keras.Layer):
    """Embeddings, oldest first -> `size` numbers from each expert, and the router's weights."""

    def __init__(self, settings: NetworkSettings, size: int) -> None:
        super().__init__()
        self.cells = [Cell(settings.embedding, settings.hidden) for _ in range(settings.experts)]
        self.readouts = [_dense(settings.hidden, size) for _ in self.cells]
        self.router = _dense(settings.embedding, settings.router_hidden, activation="relu6")
        self.choice = _dense(settings.router_hidden, settings.experts)

    def consult(self, embeddings: list[Tensor]) -> tuple[Outputs, State]:
        mean = sum(embeddings[1:], embeddings[0]) / len(embeddings)
        weights = tf.nn.softmax(self.choice(self.router(mean)))
        shares = tf.split(weights, len(self.cells), axis=1)
        states = []
        for cell in self.cells:
            state = cell.step(embeddings[0], None)
            for embedding in embeddings[1:]:
                state = cell.step(embedding, state)
            states.append(state)
        hidden, cells = zip(*states, strict=True)
        each = [layer(last) for layer, last in zip(self.readouts, hidden, strict=True)]

        def mix(values: Tensor) -> Tensor:
            parts = [share * value for share, value in zip(shares, values, strict=True)]
            return sum(parts[1:], parts[0])

        return Outputs(mix(each), each, weights), (mix(hidden), mix(cells))


class Predictor(keras.Layer):
    """Rolls future embeddings out from the experts' state, each from the one before."""

    def __init__(self, settings: NetworkSettings) -> None:
        super().__init__()
        self.cell = Cell(settings.embedding, settings.hidden)
        self.embedding = _dense(settings.hidden, settings.embedding)

    def roll_out(self, newest: Tensor, state: State, steps: int) -> Tensor:
        future = [newest]
        for _ in range(steps):
            state = self.cell.step(future[-1], state)
            future.append(self.embedding(state[0]))
        return tf.stack(future[1:], axis=1)


class Network:
    def __init__(self, recipe: Recipe, encoder: Encoder, head: HeadMaker = Huber) -> None:
        self.recipe, self.settings = recipe, recipe.network
        image = keras.Input((recipe.input.height, recipe.input.width, 3))
        features = encoder(image, self.settings)
        # Bounded, so that the history that a robot keeps has one known int8 scale.
        embedding = keras.layers.Dense(self.settings.embedding, activation="tanh")(features)
        self.encoder = keras.Model(image, embedding)
        self.head = head(recipe)
        self.experts = Experts(self.settings, self.head.size)
        self.predictor = Predictor(self.settings)

    @property
    def variables(self) -> dict[str, keras.Variable]:
        """By part and position, as checkpoints name them: Keras's own names are not stable."""
        parts = {"encoder": self.encoder, "head": self.experts, "predictor": self.predictor}
        return {
            f"{name}/{number}": variable
            for name, part in parts.items()
            for number, variable in enumerate(part.weights)
        }

    def embed(self, frames: Tensor, training: bool = False) -> Tensor:
        return self.encoder(tf.cast(frames, tf.float32), training=training)

    def decide(self, embeddings: list[Tensor]) -> Decision:
        outputs, state = self.experts.consult(embeddings)
        return Decision(self.head.decode(outputs), outputs, state)

    def step(self, image: Tensor, history: Tensor) -> dict[str, Tensor]:
        """The graph that a robot runs: one new frame, and the embeddings of those before it."""
        embedding = self.embed(image)
        earlier = tf.split(tf.reshape(history, (1, -1)), self.settings.history - 1, axis=1)
        decision = self.decide([*earlier, embedding])
        return {
            "command": tf.clip_by_value(decision.command, -1.0, 1.0),
            "expert_weights": decision.outputs.expert_weights,
            "embedding": embedding,
        }
