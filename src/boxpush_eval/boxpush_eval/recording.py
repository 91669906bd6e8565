"""Names a filmed run, so that two scores of it are not taken for two runs."""

import hashlib

from boxpush_eval.overhead.footage import Footage


def recording_id(footage: Footage, start_s: float = 0.0) -> str:
    """By its first picture, since films are moved, and their names are used again."""
    notes = list(footage.notes)
    _, rgb = next(footage.read())
    footage.notes[:] = notes  # Or what this reading noticed would be told twice.
    return f"{hashlib.sha256(rgb.tobytes()).hexdigest()[:16]} from {start_s:g} s"
