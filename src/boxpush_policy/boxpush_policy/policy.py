"""The streaming policy: one frame in, one command out."""

import contextlib
import copy
import itertools
import threading
from pathlib import Path
from typing import Any

import numpy as np
from ai_edge_litert.interpreter import Interpreter
from numpy.typing import NDArray

from boxpush_core.camera.mount import UpsideDown, may_differ, upright
from boxpush_core.camera.yuv import range_by
from boxpush_core.cli.quiet import quiet
from boxpush_core.command import Command
from boxpush_core.errors import UserError
from boxpush_policy import frames
from boxpush_policy.model_file import Model, ModelInfo, read_model

_loads = itertools.count()
_CAMERA_UNKNOWN = (
    "was trained with a camera that is upside down, and this one may be too: "
    "say 'upside_down: true' or 'upside_down: false' in the robot file."
)
_TRAINING_UNKNOWN = (
    "may have learnt from frames that were upside down, and this camera's are turned upright: "
    "give its bags 'upside_down: true' or 'upside_down: false' in a dataset file, and train again."
)


class Policy:
    """Call `step` at `info.rate_hz`, and `reset` after any break in the frames.

    `upside_down` and `full_range_yuv` are said of the frames that `step` will get.
    """

    def __init__(
        self, model: Model, upside_down: UpsideDown = None, full_range_yuv: bool = False
    ) -> None:
        self._yuv_range = range_by(model.info.yuv_range, full_range_yuv)
        self._upside_down = upside_down
        self.info = model.info
        self.sha256 = model.sha256
        self._interpreter = Interpreter(model_content=model.graph, num_threads=1)
        # XNNPACK announces itself once in a process. Later silence could hide a node's own log.
        with quiet() if next(_loads) == 0 else contextlib.nullcontext():
            self._interpreter.allocate_tensors()
        # Each gives a view of the interpreter's own memory, which must be let go before it runs.
        self._views = {
            name: self._interpreter.tensor(index)
            for name, index in _find_tensors(self._interpreter, self.info).items()
        }
        self._interpreter_lock = threading.Lock()
        self.reset()

    @classmethod
    def load(
        cls, path: Path | str, upside_down: UpsideDown = None, full_range_yuv: bool = False
    ) -> "Policy":
        model = read_model(path)
        if may_differ(model.info.upside_down, upside_down):
            raise UserError(f"{path} {_TRAINING_UNKNOWN if upside_down else _CAMERA_UNKNOWN}")
        try:
            return cls(model, upside_down, full_range_yuv)
        except (ValueError, RuntimeError) as error:
            cause = " ".join(str(error).split()).rstrip(".")
            raise UserError(f"{path} cannot run here ({cause}): export it again.") from None

    def fork(self) -> "Policy":
        """A policy for another robot: the same interpreter, and a fresh history of its own."""
        other = copy.copy(self)
        other.reset()
        return other

    def reset(self) -> None:
        self._history: NDArray[np.float32] | None = None
        self.gave_nan = False  # At the last step, whose command was therefore a stop.
        self.expert_weights = np.full(self.info.experts, 1 / self.info.experts, np.float32)

    def step(self, image: Any) -> Command:
        """The command for this frame: finite, and within the model's limits.

        `image` has the fields of a ROS Image or CompressedImage. A BadFrame changes nothing.
        """
        views, info, limits = self._views, self.info, self.info.limits
        # Not straight into the view: a BadFrame's traceback would keep hold of it.
        pixels = frames.to_input(image, info.width, info.height, yuv_range=self._yuv_range)
        pixels = upright(pixels, self._upside_down)
        with self._interpreter_lock:
            views["image"]()[0] = pixels
            if self._history is None:
                self._history = self._first_history()
            views["history"]()[0] = self._history
            self._interpreter.invoke()
            self._history[:-1] = self._history[1:]
            self._history[-1:] = views["embedding"]()
            self.expert_weights = views["expert_weights"]()[0].copy()
            linear, angular = views["command"]()[0].tolist()
        command = Command(linear * limits.linear, angular * limits.angular)
        self.last_input, self.gave_nan = pixels, not command.is_finite
        return limits.clamp(command)

    def _first_history(self) -> NDArray[np.float32]:
        """The current frame's embedding in every place, as training pads a short history."""
        self._views["history"]().fill(0)
        self._interpreter.invoke()
        return np.repeat(self._views["embedding"](), self.info.history - 1, axis=0)


def _find_tensors(interpreter: Interpreter, info: ModelInfo) -> dict[str, int]:
    """Tensor indices by signature name, since conversion may reorder them."""
    runner = interpreter.get_signature_runner()
    found = runner.get_input_details() | runner.get_output_details()
    embedding = int(found["embedding"]["shape"][-1]) if "embedding" in found else 0
    wanted = {
        "image": (np.uint8, [1, info.height, info.width, 3]),
        "history": (np.float32, [1, info.history - 1, embedding]),
        "command": (np.float32, [1, 2]),
        "expert_weights": (np.float32, [1, info.experts]),
        "embedding": (np.float32, [1, embedding]),
    }
    for name, (dtype, shape) in wanted.items():
        if name not in found or (found[name]["dtype"], list(found[name]["shape"])) != (
            dtype,
            shape,
        ):
            raise ValueError(f"its graph has no {dtype.__name__} tensor '{name}' of shape {shape}")
    return {name: found[name]["index"] for name in wanted}
