"""Which frames a model learned from, by their pixels, so that no copy passes for new data.

The record cuts the training frames into short stretches, and holds each one's length and the
checksums of its first and last frame.
"""

import base64
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from boxpush_core.errors import UserError
from boxpush_training.data.dataset import Dataset
from boxpush_training.data.split import held_out

KEY = "trained_frames"  # in a model's provenance
_LONGEST = 32
_STRETCH = np.dtype([("first", "<u4"), ("last", "<u4"), ("length", "u1")])

Flags = NDArray[np.bool_]


def record(dataset: Dataset, places: NDArray[np.intp]) -> str:
    stretches, parts = [], dataset.part[places]
    for number, part in enumerate(dataset.parts):
        frames, checksums = dataset.frame[places[parts == number]], part.cache.checksums
        for run in np.split(frames, np.flatnonzero(np.diff(frames) != 1) + 1):
            pieces = (run[at : at + _LONGEST] for at in range(0, len(run), _LONGEST))
            stretches += [(checksums[each[0]], checksums[each[-1]], len(each)) for each in pieces]
    return base64.b64encode(np.array(stretches, _STRETCH).tobytes()).decode()


def find(dataset: Dataset, provenance: Mapping[str, Any] | None) -> Flags:
    """Which frames trained the model with this provenance, or a model that it started from."""
    found = np.zeros(len(dataset), bool)
    try:
        while provenance:
            if KEY in provenance:
                stretches = np.frombuffer(base64.b64decode(provenance[KEY]), _STRETCH)
                found |= _by_stretches(dataset, stretches)
            else:
                found |= _by_fingerprints(dataset, provenance)
            provenance = provenance.get("started_from")
    except (AttributeError, KeyError, TypeError, ValueError):
        raise UserError("the model's record of its bags is unreadable: train it again.") from None
    return found


def _by_stretches(dataset: Dataset, stretches: NDArray[Any]) -> Flags:
    by_first: dict[int, set[tuple[int, int]]] = {}
    for first, last, length in stretches.tolist():
        by_first.setdefault(first, set()).add((last, length))
    length_to = dict(zip(stretches["last"].tolist(), stretches["length"].tolist(), strict=True))
    found = np.zeros(len(dataset), bool)
    for number, part in enumerate(dataset.parts):
        checksums = part.cache.checksums.tolist()
        known = np.zeros(len(checksums), bool)
        for at, checksum in enumerate(checksums):
            # In a piece that was cut out of a bag, a stretch may run over either end.
            for last, length in by_first.get(checksum, ()):
                if checksums[at + length - 1 : at + length] in ([last], []):
                    known[at : at + length] = True
            if length_to.get(checksum, 0) > at + 1:
                known[: at + 1] = True
        own = dataset.part == number
        found[own] = known[dataset.frame[own]]
    return found


def _by_fingerprints(dataset: Dataset, provenance: Mapping[str, Any]) -> Flags:
    """A model that has no such record names only whole bags."""
    then = [bag["fingerprint"] for bag in provenance.get("bags", ())]
    now = [bag["fingerprint"] for bag in dataset.sources]
    if now == then:
        return ~held_out(dataset, provenance["recipe"]["training"]["validation"])
    return np.asarray(np.isin(now, then)[dataset.part])
