"""What the interpreter makes of a TFLite graph."""

import numpy as np
from ai_edge_litert.interpreter import Interpreter


def _load(graph):
    interpreter = Interpreter(model_content=graph)
    interpreter.allocate_tensors()
    return interpreter, interpreter._get_ops_details()


def xnnpack_takes_all(graph):
    """Whether one delegated part leads from the graph's own inputs to its own outputs."""
    interpreter, operators = _load(graph)
    parts = [operator for operator in operators if operator["op_name"] == "DELEGATE"]
    inputs = {tensor["index"] for tensor in interpreter.get_input_details()}
    outputs = {tensor["index"] for tensor in interpreter.get_output_details()}
    return len(parts) == 1 and inputs <= {*parts[0]["inputs"]} and outputs == {*parts[0]["outputs"]}


def float_operators(graph):
    """The names of those that compute in float."""
    interpreter, operators = _load(graph)
    floats = {t["index"] for t in interpreter.get_tensor_details() if t["dtype"] == np.float32}
    return [
        operator["op_name"]
        for operator in operators
        if operator["outputs"][0] in floats
        and operator["op_name"] not in ("DEQUANTIZE", "DELEGATE")
    ]
