"""Faults that users of other tools reported, each in a bag of 60 frames."""

import numpy as np
import pytest

from bag_scenes import hard_bag
from boxpush_core.errors import UserError
from boxpush_training.data.dataset import load_dataset


def load(name, folder):
    dataset = load_dataset([str(hard_bag(name, folder))])
    return dataset, np.round(dataset.time_s * 5).astype(int).tolist()


@pytest.mark.parametrize(("name", "reason"), [("frozen", "frozen"), ("covered", "blank")])
def test_pictures_that_show_nothing_are_neither_samples_nor_history(tmp_path, capsys, name, reason):
    dataset, numbers = load(name, tmp_path)
    assert numbers == list(range(30)) and dataset.labelled.all()
    assert f"30 with a {reason} picture" in capsys.readouterr().err


def test_torn_jpegs_are_left_out(tmp_path, capsys):
    dataset, numbers = load("torn_jpeg", tmp_path)
    assert len(dataset) == 48 and len({number % 5 for number in numbers}) == 4
    assert "bad frames skipped: 12" in capsys.readouterr().err


def test_driving_sideways_is_no_stop(tmp_path, capsys):
    dataset, numbers = load("sideways", tmp_path)
    assert numbers == [*range(20), *range(40, 60)]
    np.testing.assert_allclose(dataset.actions, [(0.2, 0.0)] * 40)
    assert "20 with a sideways command (only differential" in capsys.readouterr().err


def test_two_senders_are_named(tmp_path):
    with pytest.raises(UserError, match="two senders that take turns on /cmd_vel"):
        load("two_senders", tmp_path)


def test_late_frames_get_the_turn_that_they_show(tmp_path):
    dataset, _ = load("late_frames", tmp_path)
    shows_left = dataset.read(np.arange(len(dataset)))[:, 1].mean(axis=(1, 2)) > 128
    assert dataset.labelled.sum() == 60
    assert np.array_equal(shows_left, dataset.actions[:, 1] > 0)
