"""A valid model file in milliseconds, built without TensorFlow.

Its embedding is the frame's mean colour, 0 to 1. With `now` the newest embedding and `oldest` the
first of the history, in units of the limits:

    linear  = forward + 0.25 * (green now - green oldest)
    angular = red now - blue now

So it always drives, turns left at red, and shows whether its history is fresh.
"""

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema

from boxpush_policy.model_file import ModelInfo, write_model

_TYPES = {"uint8": schema.TensorType.UINT8, "int32": schema.TensorType.INT32, "float32": 0}


def _make(kind, **fields):
    made = getattr(schema, f"{kind}T")()
    vars(made).update(fields)
    return made


class _Graph:
    def __init__(self):
        self.tensors, self.operators, self.codes = [], [], []
        self.buffers = [_make("Buffer")]

    def tensor(self, shape, dtype="float32", buffer=0):
        name = f"tensor{len(self.tensors)}"
        self.tensors.append(
            _make("Tensor", shape=list(shape), type=_TYPES[dtype], buffer=buffer, name=name)
        )
        return len(self.tensors) - 1

    def constant(self, values, dtype="float32"):
        values = np.array(values, dtype)
        self.buffers.append(_make("Buffer", data=np.frombuffer(values.tobytes(), np.uint8)))
        return self.tensor(values.shape, dtype, len(self.buffers) - 1)

    def apply(self, name, inputs, shape, options=None, **fields):
        code, output = getattr(schema.BuiltinOperator, name), self.tensor(shape)
        operator = _make("Operator", opcodeIndex=len(self.codes), inputs=inputs, outputs=[output])
        if options:
            operator.builtinOptionsType = getattr(schema.BuiltinOptions, options)
            operator.builtinOptions = _make(options, **fields)
        self.codes.append(_make("OperatorCode", builtinCode=code, deprecatedBuiltinCode=code))
        self.operators.append(operator)
        return output

    def dense(self, source, weights, bias):
        inputs = [source, self.constant(weights), self.constant(bias)]
        return self.apply("FULLY_CONNECTED", inputs, [1, len(bias)], "FullyConnectedOptions")

    def serialise(self, inputs, outputs):
        def named(tensors):
            return [_make("TensorMap", name=n, tensorIndex=i) for n, i in tensors.items()]

        subgraph = _make("SubGraph", tensors=self.tensors, operators=self.operators)
        subgraph.inputs, subgraph.outputs = list(inputs.values()), list(outputs.values())
        signature = _make(
            "SignatureDef", signatureKey="step", inputs=named(inputs), outputs=named(outputs)
        )
        model = _make("Model", version=3, operatorCodes=self.codes, buffers=self.buffers)
        model.subgraphs, model.signatureDefs = [subgraph], [signature]
        builder = flatbuffers.Builder()
        builder.Finish(model.Pack(builder), file_identifier=b"TFL3")
        return bytes(builder.Output())


def tiny_graph(info, forward=0.5):
    graph, past = _Graph(), 3 * (info.history - 1)
    image = graph.tensor([1, info.height, info.width, 3], "uint8")
    history = graph.tensor([1, info.history - 1, 3])
    pixels = graph.apply("CAST", [image], [1, info.height, info.width, 3])
    mean = graph.apply("MEAN", [pixels, graph.constant([1, 2], "int32")], [1, 3], "ReducerOptions")
    embedding = graph.dense(mean, np.eye(3) / 255, [0, 0, 0])
    flat = graph.apply("RESHAPE", [history, graph.constant([1, past], "int32")], [1, past])
    window = graph.apply(
        "CONCATENATION", [flat, embedding], [1, past + 3], "ConcatenationOptions", axis=1
    )
    weights = np.zeros((2, past + 3))
    weights[0, [1, -2]] = -0.25, 0.25
    weights[1, [-3, -1]] = 1, -1
    command = graph.dense(window, weights, [forward, 0])
    scores = graph.dense(embedding, np.eye(info.experts, 3), np.zeros(info.experts))
    experts = graph.apply("SOFTMAX", [scores], [1, info.experts], "SoftmaxOptions", beta=1.0)
    return graph.serialise(
        {"image": image, "history": history},
        {"embedding": embedding, "expert_weights": experts, "command": command},
    )


def tiny_model(path, forward=0.5, **info_fields):
    """Writes the model and returns `path`. Other keywords are fields of ModelInfo."""
    info = ModelInfo(**{"experts": 3, **info_fields})
    write_model(path, tiny_graph(info, forward), info)
    return path
