import numpy as np
from numpy.typing import NDArray

from boxpush_core.images import Pixels

_Rows = NDArray[np.float32]

def cast_shadows(faces: _Rows, lamps: _Rows, shadows: _Rows) -> None:
    """Adds the faces to each lamp's map of 1 / depth."""

def draw(
    faces: _Rows,
    textures: Pixels,
    ambient: _Rows,
    lamps: _Rows,
    shadows: _Rows,
    view: _Rows,
    width: int,
    height: int,
) -> Pixels:
    """A pinhole's RGB picture, with a gamma of 2. src/labs/triangles.cpp lays out the rows."""
