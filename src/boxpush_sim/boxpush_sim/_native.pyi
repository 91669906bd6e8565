import numpy as np
from numpy.typing import NDArray

from boxpush_sim.world.camera import Light, Pinhole

def render(
    cuboids: NDArray[np.float32], camera: Pinhole, light: Light, width: int, height: int
) -> NDArray[np.uint8]:
    """An RGB image."""

def photograph(
    cuboids: NDArray[np.float32],
    finishes: NDArray[np.uint8],
    camera: Pinhole,
    look: NDArray[np.float32],
    turn_rad_s: float,
    seed: int,
    width: int,
    height: int,
) -> NDArray[np.uint8]:
    """An RGB image with textures, shadows and a real camera's flaws. `seed` is the noise's."""

def measure(
    cuboids: NDArray[np.float32], camera: Pinhole, width: int, height: int
) -> NDArray[np.float32]:
    """The area that each cuboid takes in that image, in pixels."""

def traction(
    bodies: NDArray[np.float64],
    poses: NDArray[np.float64],
    velocities: NDArray[np.float64],
    step_s: float,
    forces: NDArray[np.float64],
) -> None:
    """Fills `forces` with what the floor exerts on each body."""
