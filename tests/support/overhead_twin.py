"""A live simulation from above. A twin of it is rendered in a process that has OpenGL to itself."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor

_twin = {}


def _render(robots, commands):
    from overhead_video import Studio, Webcam  # First, since it chooses how MuJoCo renders.

    # isort: split
    import cv2
    import numpy as np

    from boxpush_core.arena import load_arena
    from boxpush_core.images import to_jpeg
    from boxpush_sim.simulation import Simulation

    if commands:
        _twin["studio"].simulation.step(commands)
    else:
        simulation, rng = Simulation(load_arena(), robots, 0), np.random.default_rng(1)
        _twin["webcam"] = Webcam(simulation.arena, rng)
        _twin["studio"] = Studio(simulation, _twin["webcam"], rng)
    light, warp = _twin["studio"].render((99, 99), 0), _twin["webcam"].warp
    return to_jpeg(cv2.remap(light, warp, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)).data


class OverheadTwin(ProcessPoolExecutor):
    """Of `Simulation(load_arena(), robots, 0)`. Its pictures are JPEG."""

    def __init__(self, robots):
        super().__init__(1, multiprocessing.get_context("spawn"))
        self.first = self.submit(_render, robots, None).result()

    def step(self, commands):
        return self.submit(_render, len(commands), commands).result()
