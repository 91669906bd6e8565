"""Edits the converter's int8 graph, so that it takes uint8 pixels and XNNPACK runs all of it."""

from collections.abc import Iterable
from typing import Any

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema
from numpy.typing import ArrayLike

Op = schema.BuiltinOperator


def for_xnnpack(converted: bytes) -> bytes:
    """`converted` takes its image as float32, since the converter gives all inputs one type."""
    graph = _Graph(converted)
    _take_uint8_image(graph)
    for operator in list(graph.operators):
        if graph.code(operator) == Op.SOFTMAX:  # XNNPACK has it in float only.
            _run_in_float(graph, operator)
        elif graph.code(operator) == Op.SPLIT and len(operator.outputs) not in (2, 3, 4):
            _slice_instead(graph, operator)
    return graph.serialise()


class _Graph:
    def __init__(self, content: bytes) -> None:
        self.model = schema.ModelT.InitFromPackedBuf(content)
        self.tensors = self.model.subgraphs[0].tensors
        self.operators = self.model.subgraphs[0].operators

    def code(self, operator: schema.OperatorT) -> int:
        return int(self.model.operatorCodes[operator.opcodeIndex].builtinCode)

    def readers(self, tensor: int) -> list[schema.OperatorT]:
        return [operator for operator in self.operators if tensor in operator.inputs]

    def levels(self, tensor: int) -> tuple[float, int]:
        """The scale and the zero point."""
        quantization = self.tensors[tensor].quantization
        return float(quantization.scale[0]), int(quantization.zeroPoint[0])

    def data(self, tensor: int) -> Any:
        """A constant's bytes, or None."""
        return self.model.buffers[self.tensors[tensor].buffer].data

    def scalar(self, tensor: int) -> float | None:
        """Its value, if it is one constant int8 number."""
        data = self.data(tensor)
        if data is None or len(data) != 1:
            return None
        scale, zero_point = self.levels(tensor)
        return scale * (int(data.view(np.int8)[0]) - zero_point)

    def float_twin(self, tensor: int) -> int:
        return self._add_tensor(schema.TensorType.FLOAT32, self.tensors[tensor].shape, buffer=0)

    def integers(self, values: ArrayLike) -> int:
        buffer = schema.BufferT()
        buffer.data = np.array(values, np.int32).view(np.uint8)
        self.model.buffers.append(buffer)
        shape = np.shape(values)
        return self._add_tensor(schema.TensorType.INT32, shape, len(self.model.buffers) - 1)

    def _add_tensor(self, kind: int, shape: Iterable[int], buffer: int) -> int:
        tensor = schema.TensorT()
        tensor.type, tensor.shape, tensor.buffer = kind, list(shape), buffer
        tensor.name = f"boxpush_{len(self.tensors)}"
        self.tensors.append(tensor)
        return len(self.tensors) - 1

    def insert(self, place: int, code: int, inputs: list[int], output: int) -> None:
        codes = self.model.operatorCodes
        if code not in [known.builtinCode for known in codes]:
            codes.append(schema.OperatorCodeT())
            codes[-1].builtinCode = codes[-1].deprecatedBuiltinCode = code
        operator = schema.OperatorT()
        operator.inputs, operator.outputs = inputs, [output]
        operator.opcodeIndex = [known.builtinCode for known in codes].index(code)
        self.operators.insert(place, operator)

    def serialise(self) -> bytes:
        builder = flatbuffers.Builder()
        builder.Finish(self.model.Pack(builder), b"TFL3")
        return bytes(builder.Output())


def _take_uint8_image(graph: _Graph) -> None:
    """XNNPACK goes from uint8 to int8 only by way of float, which loses nothing."""
    inputs = graph.model.signatureDefs[0].inputs
    (image,) = (put.tensorIndex for put in inputs if put.name == b"image")
    (quantize,) = graph.readers(image)
    rescaling = _rescaling(graph, quantize.outputs[0])
    scale, zero_point = 1.0, 0
    if rescaling:
        # The pixels are that tensor's levels already. Computing them would round some together.
        quantize.outputs = rescaling[-1].outputs
        scale, zero_point = graph.levels(quantize.outputs[0])
        zero_point += 128
        for operator in rescaling:
            graph.operators.remove(operator)
    quantize.inputs = [graph.float_twin(image)]
    graph.insert(0, Op.DEQUANTIZE, [image], quantize.inputs[0])
    tensor = graph.tensors[image]
    tensor.type, tensor.quantization = schema.TensorType.UINT8, schema.QuantizationParametersT()
    tensor.quantization.scale, tensor.quantization.zeroPoint = [scale], [zero_point]


def _rescaling(graph: _Graph, tensor: int) -> list[schema.OperatorT]:
    """The operators that scale and shift the pixels, if they map 0 to 255 onto -128 to 127."""
    found, ends = [], np.array([0.0, 255.0])
    for code, apply in (Op.MUL, np.multiply), (Op.ADD, np.add):
        operator, *others = graph.readers(tensor)
        if others or graph.code(operator) != code:
            continue
        value = graph.scalar(operator.inputs[1])
        if value is None or operator.builtinOptions.fusedActivationFunction:
            break
        found.append(operator)
        tensor, ends = operator.outputs[0], apply(ends, value)
    scale, zero_point = graph.levels(tensor)
    return found if np.allclose(ends / scale + zero_point, [-128, 127], atol=0.5) else []


def _run_in_float(graph: _Graph, operator: schema.OperatorT) -> None:
    (source,), (target,) = operator.inputs, operator.outputs
    operator.inputs, operator.outputs = [graph.float_twin(source)], [graph.float_twin(target)]
    place = graph.operators.index(operator)
    graph.insert(place + 1, Op.QUANTIZE, operator.outputs, target)
    graph.insert(place, Op.DEQUANTIZE, [source], operator.inputs[0])


def _slice_instead(graph: _Graph, split: schema.OperatorT) -> None:
    """XNNPACK splits into two to four parts, and experts or past frames may be fewer or more."""
    axis, whole = split.inputs
    size = graph.tensors[split.outputs[0]].shape
    stride = size * np.eye(len(size), dtype=int)[graph.data(axis).view(np.int32)[0]]
    place = graph.operators.index(split)
    graph.operators.remove(split)
    for number, part in enumerate(split.outputs):
        bounds = graph.integers(number * stride), graph.integers(size)
        graph.insert(place, Op.SLICE, [whole, *bounds], part)
