import numpy as np
import pytest

from boxpush_training.backend import keras
from boxpush_training.fit.muon import Muon


@pytest.mark.parametrize("shape", [(3, 3, 8, 16), (16, 40)])
def test_a_step_goes_downhill_equally_far_in_weak_and_strong_directions(shape):
    rng = np.random.default_rng(0)
    left, _, right = np.linalg.svd(rng.normal(size=shape).reshape(-1, shape[-1]), False)
    gradient = (left * np.geomspace(1, 0.02, 16) @ right).astype(np.float32)
    weights = keras.Variable(np.zeros(shape, np.float32))

    Muon(weight_decay=0).apply([gradient.reshape(shape)], [weights])

    steps = np.diag(left.T @ -weights.numpy().reshape(gradient.shape) @ right.T)
    assert 0 < steps.max() / 2 < steps.min()
    assert np.sqrt(np.mean(weights.numpy() ** 2)) == pytest.approx(0.2 * 1e-3, rel=0.3)
