"""Finding a bag's files."""

import shutil

import pytest

from boxpush_core.bags.bag import find_bags
from boxpush_core.errors import UserError
from sample_bags import plain_bag, read, recorded, rightly_labelled


def layout(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    return [[file.name for file in bag.files] for bag in find_bags(folder)]


def test_parts_of_a_recording_are_one_bag_in_the_order_of_their_numbers(tmp_path):
    parts = [f"run_{number}.mcap" for number in range(12)]
    assert layout(tmp_path, *parts) == [parts]


def test_bags_are_found_at_any_depth_but_not_in_hidden_files_or_through_loops(tmp_path):
    (tmp_path / "loop").symlink_to(tmp_path)
    names = "day_1.mcap", "day_2.mcap", "._day_1.mcap", "notes.txt", "a/b/b_0.db3", ".trash/c.db3"
    assert layout(tmp_path, *names) == [["day_1.mcap"], ["day_2.mcap"], ["b_0.db3"]]


def test_a_file_that_was_being_compressed_is_read_once(tmp_path):
    names = "a_0.db3.zstd", "a_1.db3", "a_1.db3.zstd"
    assert layout(tmp_path, *names) == [["a_0.db3.zstd", "a_1.db3"]]


@pytest.mark.parametrize("name", ["bag_0.mcap", "metadata.yaml"])
def test_a_file_of_a_bag_may_be_named(tmp_path, name):
    assert len(rightly_labelled(plain_bag(tmp_path / "bag") / name)) == 10


@pytest.mark.parametrize("text", ["", "rosbag2_bagfile_information:\n  version: 9", "{", "[1]"])
def test_useless_metadata_is_done_without(tmp_path, text):
    (plain_bag(tmp_path / "bag") / "metadata.yaml").write_text(text)
    assert len(rightly_labelled(tmp_path / "bag")) == 10


def test_a_renamed_file_is_still_found(tmp_path):
    (plain_bag(tmp_path / "bag") / "bag_0.mcap").rename(tmp_path / "bag" / "monday.mcap")
    assert len(rightly_labelled(tmp_path / "bag")) == 10


def test_a_missing_part_and_a_stray_file_are_reported(tmp_path):
    bag = recorded("mcap_zstd_split", tmp_path)
    shutil.move(bag / "mcap_zstd_split_1.mcap", bag / "copy.mcap")
    assert rightly_labelled(bag) == [*range(15), *range(31, 40)]
    missing, stray, count = read(bag)[0].facts.notes
    assert "mcap_zstd_split_1.mcap is missing" in missing
    assert "copy.mcap" in stray
    assert "of its 360 messages" in count


@pytest.mark.parametrize(
    ("name", "words"), [("old.bag", "ROS 1 bag"), ("film.mp4", "no bag in"), ("", "no bag in")]
)
def test_what_is_no_bag_is_refused(tmp_path, name, words):
    (tmp_path / name).touch()
    with pytest.raises(UserError, match=words):
        find_bags(tmp_path / name)
