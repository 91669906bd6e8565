"""What the cameras see: the simulated arena with a sensor's noise, which a JPEG must also hold."""

from pathlib import Path

import numpy as np

from boxpush_core.images import Pixels
from rows import SEED

_NOISE_GREY_LEVELS = 3
# Enough that the processor cannot learn their JPEGs' branches by heart.
_VIEWS, _MOST_PIXELS = 16, 10_000_000


def pictures(folder: Path, size: tuple[int, int]) -> Path:
    """An .npy file of RGB frames, which is made once."""
    path = folder / f"{size[0]}x{size[1]}.npy"
    if not path.exists():
        from boxpush_core.arena import load_arena
        from boxpush_sim.simulation import Simulation

        simulation, random = Simulation(load_arena(), _VIEWS, SEED), np.random.default_rng(SEED)
        views = range(min(_VIEWS, _MOST_PIXELS // (size[0] * size[1])))
        clean = np.array([simulation.pixels(robot, *size) for robot in views])
        noise = _NOISE_GREY_LEVELS * random.standard_normal((*clean.shape[:3], 1), np.float32)
        np.save(path, (clean + noise).clip(0, 255).astype(np.uint8))
    return path


def load(path: Path) -> list[Pixels]:
    """Only the frames that are used come into memory."""
    return list(np.asarray(np.load(path, mmap_mode="r")))
