"""The usual ways from an RGB frame to a command, each on one thread and with no needless copy."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from rows import INPUT
from rows.models import DONKEYCAR_INPUT

Drive = Callable[[Any], Any]

cv2.setNumThreads(1)


def shrink(pixels: Any, size: tuple[int, int] = INPUT) -> Any:
    return cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)


def _interpreter(path: Path) -> Any:
    from ai_edge_litert.interpreter import Interpreter

    interpreter = Interpreter(str(path), num_threads=1)
    interpreter.allocate_tensors()
    return interpreter


def litert_streaming(models: Path) -> Drive:
    interpreter = _interpreter(models / "mobilenet.tflite")
    runner = interpreter.get_signature_runner()
    tensors = runner.get_input_details() | runner.get_output_details()
    del runner  # It would keep the interpreter from running.
    image, history, embedding, command = (
        interpreter.tensor(tensors[name]["index"])
        for name in ("image", "history", "embedding", "command")
    )
    past = np.zeros_like(history())

    def drive(frame: Any) -> Any:
        image()[0], history()[:] = shrink(frame), past
        interpreter.invoke()
        past[0, :-1], past[0, -1] = past[0, 1:], embedding()[0]
        return command()[0].tolist()

    return drive


def onnx_streaming(models: Path) -> Drive:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_ALL
    session = onnxruntime.InferenceSession(models / "float.onnx", options)
    history, image = sorted(session.get_inputs(), key=lambda tensor: len(tensor.shape))
    past = np.zeros(history.shape, np.float32)

    def drive(frame: Any) -> Any:
        outputs = session.run(None, {image.name: shrink(frame)[None], history.name: past})
        past[0, :-1], past[0, -1] = past[0, 1:], max(outputs, key=np.size)[0]
        return outputs

    return drive


def _whole_graph(path: Path, fill: Callable[[Any, Any], object]) -> Drive:
    interpreter = _interpreter(path)
    frames = interpreter.tensor(interpreter.get_input_details()[0]["index"])
    command = interpreter.tensor(interpreter.get_output_details()[0]["index"])
    frames().fill(0)

    def drive(frame: Any) -> Any:
        fill(frames(), frame)
        interpreter.invoke()
        return command()[0].tolist()

    return drive


def five_frames(models: Path) -> Drive:
    def slide(window: Any, frame: Any) -> None:
        window[:-1], window[-1] = window[1:], shrink(frame)

    return _whole_graph(models / "five_frames.tflite", slide)


def donkeycar(models: Path) -> Drive:
    def normalise(image: Any, frame: Any) -> None:
        np.multiply(shrink(frame, DONKEYCAR_INPUT), np.float32(1 / 255), image[0])

    return _whole_graph(models / "donkeycar.tflite", normalise)
