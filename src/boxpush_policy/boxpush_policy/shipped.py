"""The models that come with boxpush, which go by name wherever a model or a training run does."""

from pathlib import Path

BASE = "base"
BY_TASK = {"collection": BASE, "colour": "base-colour"}
MODEL_FILE = "policy.tflite"


def run_folder(name: Path | str) -> Path:
    """A shipped model's folder, or else the user's own. Theirs wins where it has the same name."""
    path = Path(name).expanduser()
    if str(path) not in BY_TASK.values() or path.is_file() or any(path.glob("*.safetensors")):
        return path
    return Path(__file__).parent / "models" / path


def model_path(name: Path | str) -> Path:
    """A shipped model's file, or else the user's own."""
    path = Path(name).expanduser()
    return path if (folder := run_folder(path)) == path else folder / MODEL_FILE
