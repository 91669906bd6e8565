import argparse
import shutil

import pytest

from boxpush_core.errors import UserError
from boxpush_teleop.recording.mix import mix
from boxpush_teleop.recording.recorder import next_bag
from boxpush_teleop.recording.tally import count_earlier
from sample_bags import plain_bag


def test_a_new_bag_comes_after_all_the_earlier_ones(tmp_path):
    assert next_bag(tmp_path / "bags", "/") == tmp_path / "bags/bag-001"
    for name in ("lab_robot1-001", "lab_robot1-999", "lab_robot10-2000"):
        (tmp_path / name).mkdir()
    assert next_bag(tmp_path, "/lab/robot1") == tmp_path / "lab_robot1-1000"


def test_a_bag_or_a_file_is_no_folder_for_bags(tmp_path):
    (tmp_path / "metadata.yaml").touch()
    for folder in (tmp_path, tmp_path / "metadata.yaml"):
        with pytest.raises(UserError, match="choose"):
            next_bag(folder, "/")


def test_a_copy_of_an_earlier_bag_adds_no_samples(tmp_path):
    shutil.copytree(plain_bag(tmp_path / "bag-001"), tmp_path / "bag-001 (copy)")
    assert count_earlier(tmp_path / "bag-002").total() == 10


def test_a_mix_is_read_as_people_type_it():
    assert mix("Single = 10, corner:20,") == {"single": 10, "corner": 20}
    with pytest.raises(argparse.ArgumentTypeError, match="did you mean 'static'"):
        mix("statik=1")


@pytest.mark.parametrize("text", ["", "single=-1", "single=1,single=2", "single=6k"])
def test_a_bad_mix_is_refused(text):
    with pytest.raises(argparse.ArgumentTypeError, match="write it like"):
        mix(text)
