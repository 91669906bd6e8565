"""What a model was made from."""

import hashlib
import shutil
import subprocess
from pathlib import Path

import numpy as np

from boxpush_training.data.dataset import Dataset

_PACKAGE = Path(__file__).resolve().parents[1]


def code_version() -> dict[str, str]:
    """A digest of the training code, and the commit if it runs from a checkout."""
    sources = b"".join(path.read_bytes() for path in sorted(_PACKAGE.rglob("*.py")))
    version = {"training_sha256": hashlib.sha256(sources).hexdigest()}
    if shutil.which("git") and (_PACKAGE.parents[2] / ".git").exists():
        describe = ["git", "describe", "--always", "--dirty"]
        found = subprocess.run(describe, cwd=_PACKAGE, capture_output=True, text=True)
        version["commit"] = found.stdout.strip()
    return version


def samples_sha256(dataset: Dataset) -> str:
    """Tells whether a resumed run has the same samples, wherever the bags now lie."""
    some_frames = dataset.read(np.linspace(0, len(dataset) - 1, 64).astype(int))
    digest = hashlib.sha256(some_frames.tobytes())
    digest.update(dataset.actions[dataset.labelled].tobytes())
    for column in dataset.labelled, dataset.episode, dataset.segment:
        digest.update(column.astype(np.int64).tobytes())
    digest.update(" ".join(dataset.kind).encode())
    return digest.hexdigest()
