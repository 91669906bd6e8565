"""One step of training, and the scores of a network on held-out windows."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from boxpush_training import losses
from boxpush_training.backend import Tensor, keras, tf
from boxpush_training.data.windows import Batch, Floats, Indices, Windows
from boxpush_training.fit import muon, schedule
from boxpush_training.model.network import Network
from boxpush_training.recipe import Recipe

Scores = dict[str, float]

VALIDATION_RUN = 64
VALIDATION_RUNS_PER_BATCH = 2


class Predictions(NamedTuple):
    """Of every held-out sample, in order. Commands are in units of the limits."""

    newest: Indices  # each window's last frame, as a place in the dataset
    command: Floats
    demonstrated: Floats
    expert_weights: Floats


class Trainer:
    def __init__(self, network: Network, recipe: Recipe, extra: Mapping[str, losses.Loss]) -> None:
        self.network, self.recipe, self.extra = network, recipe, extra
        trainable = [variable for variable in network.variables.values() if variable.trainable]
        pretrained = {
            id(variable)
            for layer in network.encoder.layers
            if layer.name == "backbone"
            for variable in layer.weights
        }
        groups = {
            "backbone": [variable for variable in trainable if id(variable) in pretrained],
            "rest": [variable for variable in trainable if id(variable) not in pretrained],
        }
        if recipe.training.optimizer == "muon":
            groups["matrices"] = [each for each in groups["rest"] if muon.suits(each)]
            groups["rest"] = [each for each in groups["rest"] if not muon.suits(each)]
        self._groups = {name: group for name, group in groups.items() if group}
        self._optimizers = {}
        for name, group in self._groups.items():
            decay = recipe.training.weight_decay
            adamw = keras.optimizers.AdamW(weight_decay=decay, epsilon=1e-8)
            self._optimizers[name] = muon.Muon(decay) if name == "matrices" else adamw
            self._optimizers[name].build(group)
        # Sizes are left open, or each new one would be traced anew.
        frames = tf.TensorSpec((None, None, *network.encoder.input_shape[1:]), tf.uint8)
        places, floats = tf.TensorSpec((None, None), tf.int64), tf.TensorSpec((None, None))
        batch = Batch(
            frames,
            places,
            places,
            floats,
            floats,
            tf.TensorSpec([None]),
            tf.TensorSpec([None], tf.int64),
        )
        number = tf.TensorSpec(())
        self._learn = tf.function(self._learn_graph, [batch, number, number], autograph=False)
        self._judge = tf.function(self._forward, [batch, number], autograph=False)

    @property
    def variables(self) -> dict[str, keras.Variable]:
        """All that a resumed run needs."""
        return self.network.variables | {
            f"optimizer/{name}/{number}": variable
            for name, optimizer in self._optimizers.items()
            for number, variable in enumerate(optimizer.variables)
        }

    def learn(self, batch: Batch, done: float) -> Scores:
        """Takes a step. The scores are sums over the batch's samples."""
        rate = schedule.learning_rate(self.recipe.training, done)
        sums = self._learn(batch, schedule.world_weight(self.recipe.loss, done), rate)
        return {name: float(value) for name, value in sums.items()}

    def validate(self, windows: Windows, done: float) -> tuple[Scores, Predictions]:
        run = min(VALIDATION_RUN, len(windows.index))
        starts = windows.starts(run)
        sums: Scores = {}
        parts = []
        for at in range(0, len(starts), VALIDATION_RUNS_PER_BATCH):
            batch = windows.batch(starts[at : at + VALIDATION_RUNS_PER_BATCH], run)
            scores, step = self._judge(batch, schedule.world_weight(self.recipe.loss, done))
            sums = add_scores(sums, scores)
            command = step.command.numpy().clip(-1, 1)
            columns = batch.newest, command, batch.demonstrated, step.expert_weights.numpy()
            parts.append([column[batch.counts > 0] for column in columns])
        return mean_scores(sums), Predictions(*map(np.concatenate, zip(*parts, strict=True)))

    def _forward(
        self, batch: Batch, world_weight: Tensor, training: bool = False
    ) -> tuple[dict[str, Tensor], losses.Step]:
        network, settings = self.network, self.recipe.loss
        frames = tf.reshape(batch.frames, (-1, *batch.frames.shape[2:]))
        embeddings = network.embed(frames, training)
        history = tf.gather(embeddings, batch.history)
        steps = tf.unstack(history, network.settings.history, axis=1)
        decision = network.decide(steps)
        outputs = decision.outputs
        step = losses.Step(decision.command, batch.demonstrated, outputs.expert_weights, history)

        values = {
            "cloning": network.head.loss(outputs, batch.demonstrated),
            "routing": losses.routing(step.expert_weights),
        }
        if settings.world:
            predicted = network.predictor.roll_out(steps[-1], decision.state, settings.horizon)
            future = tf.gather(embeddings, batch.future)
            values["world"] = losses.world(predicted, future, batch.future_exists)
        values |= {name: self.extra[name](step) for name in settings.extra}
        weights = {"cloning": 1.0, "routing": settings.routing, "world": world_weight}
        weights |= settings.extra
        values["total"] = sum(weights[name] * value for name, value in values.items())

        errors = tf.abs(tf.clip_by_value(step.command, -1.0, 1.0) - step.demonstrated)
        values |= {"linear_error": errors[:, 0], "angular_error": errors[:, 1]}
        values["entropy"] = -values["routing"]
        samples = tf.reduce_sum(batch.counts)
        use = tf.reduce_sum(step.expert_weights * batch.counts[:, None], axis=0) / samples
        values["batch_entropy"] = -losses.routing(use)
        sums = {name: tf.reduce_sum(value * batch.counts) for name, value in values.items()}
        return sums | {"samples": samples}, step

    def _learn_graph(self, batch: Batch, world_weight: Tensor, rate: Tensor) -> dict[str, Tensor]:
        settings = self.recipe.training
        with tf.GradientTape() as tape:
            sums, _ = self._forward(batch, world_weight, training=True)
            loss = sums["total"] / sums["samples"]
        sources = tf.nest.map_structure(lambda variable: variable.value, self._groups)
        gradients = tape.gradient(loss, sources, unconnected_gradients="zero")
        if settings.clip_norm:
            clipped, _ = tf.clip_by_global_norm(tf.nest.flatten(gradients), settings.clip_norm)
            gradients = tf.nest.pack_sequence_as(gradients, clipped)
        for name, optimizer in self._optimizers.items():
            optimizer.learning_rate = rate * (settings.backbone_rate if name == "backbone" else 1)
            optimizer.apply(gradients[name])
        return sums


def add_scores(sums: Scores, more: Mapping[str, Tensor]) -> Scores:
    return {name: sums.get(name, 0.0) + float(value) for name, value in more.items()}


def mean_scores(sums: Scores) -> Scores:
    return {name: value / sums["samples"] for name, value in sums.items() if name != "samples"}
