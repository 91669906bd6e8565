"""What damage shows in weights that carry no checksum."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

Arrays = Mapping[str, NDArray[Any]]

_RUN = 16  # Exact zeros in a row. A disk's sector holds 128 weights.
_LARGEST = 1e12  # A flipped exponent goes far beyond it.


def zero_runs(array: NDArray[Any]) -> NDArray[np.bool_]:
    """For each place of the flattened array, whether a run of zeros begins there."""
    so_far = np.cumsum(np.r_[False, array.ravel() == 0])
    return np.asarray(so_far[_RUN:] - so_far[:-_RUN] == _RUN)


def is_absurd(array: NDArray[Any]) -> bool:
    return not (np.abs(array) < _LARGEST).all()


def checkpoint_looks_damaged(arrays: Arrays, step: int) -> bool:
    moments = [array for name, array in arrays.items() if name.startswith("optimizer/")]
    for name, array in arrays.items():
        if is_absurd(array):
            return True
        if name.startswith("optimizer/") or not (zeros := zero_runs(array)).any():
            continue
        # Kernels start at random, unless an extension starts one at zero.
        if array.ndim > 1 and (step or array.any()):
            return True
        # A bias is zero until it gets a gradient, and so long its moments are zero too.
        if not any(each.shape == array.shape and zero_runs(each)[zeros].all() for each in moments):
            return True
    return False
