import numpy as np
import pytest

from boxpush_core.command import STOP, Limits
from boxpush_core.images import RawImage
from boxpush_policy import Policy
from tiny_model import tiny_model


def plain(*rgb):
    return RawImage.from_rgb(np.full((48, 64, 3), rgb, np.uint8))


BLACK, GREEN = plain(0, 0, 0), plain(0, 255, 0)
# The tiny model's speed when the oldest of its frames is as green as the newest, and when black.
STEADY, GREENER = pytest.approx(0.125), pytest.approx(0.1875)


def test_commands_are_in_si_units_and_within_the_limits(tmp_path):
    policy = Policy.load(tiny_model(tmp_path / "m", forward=3.0, limits=Limits(0.4, 1.0)))
    assert policy.step(plain(51, 0, 153)) == pytest.approx((0.4, -0.4))
    assert policy.expert_weights.argmax() == 2


def test_a_short_history_is_padded_with_its_first_frame(model):
    assert Policy.load(model).step(GREEN).linear == STEADY


def test_the_history_holds_five_frames(model):
    policy = Policy.load(model)
    policy.step(BLACK)
    assert [policy.step(GREEN).linear for _ in range(5)] == [GREENER] * 4 + [STEADY]


def test_forks_and_resets_have_fresh_histories(model):
    policy = Policy.load(model)
    policy.step(BLACK)
    assert policy.fork().step(GREEN).linear == STEADY
    assert policy.step(GREEN).linear == GREENER
    policy.reset()
    assert policy.step(GREEN).linear == STEADY


def test_nan_becomes_a_stop(tmp_path):
    assert Policy.load(tiny_model(tmp_path / "m", forward=np.nan)).step(GREEN) == STOP
