"""Whether a camera and a computer suit a model. The pilot and `check` both ask here."""

from collections.abc import Sequence

from boxpush_policy.health.board import Finding, Level
from boxpush_policy.model_file import ModelInfo

NAN = "the model gives NaN for a command: train it again."
REPEATING = "the camera repeats one picture exactly, which no real sensor does: restart its driver."
_STALLS = 2  # Forgiven among the latest intervals: the time limit on commands covers those.


def camera_fit(info: ModelInfo, size: tuple[int, int]) -> Finding:
    """Frames are squashed to one size, so their shape matters more than their size."""
    if size in info.camera_sizes:
        return Finding("fit", Level.OK, "the camera's size is the one in training")
    # The simulator's frames come squashed to the input's size. Beside others, they tell no shape.
    shaped = [
        it for it in info.camera_sizes if it != (info.width, info.height)
    ] or info.camera_sizes
    if not shaped:
        return Finding("fit", Level.WARN, "the model does not say which camera it was trained on.")
    trained = ", ".join(f"{width}x{height}" for width, height in shaped)
    text = f"the camera gives {size[0]}x{size[1]}, but the model was trained on {trained}"
    if any(
        abs(size[0] * height - size[1] * width) < 0.02 * size[1] * width for width, height in shaped
    ):
        return Finding("fit", Level.WARN, f"{text}: make sure that both show the same view.")
    return Finding("fit", Level.ERROR, f"{text}, another shape: use the settings of the recording.")


def pace_problem(intervals_s: Sequence[float], needed_hz: float) -> str:
    """Why frames that came at these intervals are too few for a model, or nothing."""
    usual_s = sorted(intervals_s)[: max(len(intervals_s) - _STALLS, 1)]
    if len(usual_s) >= 0.9 * needed_hz * sum(usual_s):
        return ""
    return f"the camera is too slow for the model: raise its rate to {needed_hz:g} Hz or more."


def latency_problem(latency_s: float, rate_hz: float) -> str:
    # Training takes the command to be in force half a step after its frame.
    if latency_s <= 0.5 / rate_hz:
        return ""
    return "a step takes this computer too long: use smaller frames or a smaller model."
