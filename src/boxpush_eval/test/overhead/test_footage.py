import shutil

import pytest

from bag_scenes import hard_bag
from boxpush_core.bags.bag import find_bags
from boxpush_eval.overhead.footage import from_bags


def test_a_video_topic_is_read_from_its_first_key_frame_and_its_copy_is_not(tmp_path):
    shutil.copytree(hard_bag("h264", tmp_path), tmp_path / "h264 (copy)")
    (footage,) = from_bags(find_bags(tmp_path))
    times_s, pictures = zip(*footage.read(), strict=True)
    assert times_s == pytest.approx([times_s[0] + step / 5 for step in range(50)], abs=0.01)
    assert pictures[0].shape == (96, 128, 3)
    assert "h264 (copy) is a copy of" in footage.notes[0]
