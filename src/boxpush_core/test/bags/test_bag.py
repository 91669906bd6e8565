"""Finding a bag's files."""

import contextlib
import os
import shutil
import sqlite3

import pytest
import zstandard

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


def test_a_renamed_part_keeps_its_place_and_a_missing_one_is_reported(tmp_path):
    bag = recorded("mcap_zstd_split", tmp_path)
    shutil.move(bag / "mcap_zstd_split_1.mcap", bag / "middle")
    assert rightly_labelled(bag) == list(range(40))
    (bag / "middle").unlink()
    assert rightly_labelled(bag) == [*range(15), *range(31, 40)]
    missing, count = read(bag)[0].facts.notes
    assert "mcap_zstd_split_1.mcap is missing" in missing
    assert "of its 360 messages" in count


@pytest.mark.parametrize("name", ["B.MCAP", "b", "b.txt", "b.db3", "b.mcap.part", "b.bag.zstd"])
@pytest.mark.parametrize("source", ["mcap_rgb8_twist", "sqlite_bgr8_twist", "sqlite_zstd_file"])
def test_a_file_is_known_by_its_content(tmp_path, source, name):
    (tmp_path / "here").mkdir()
    next(recorded(source, tmp_path).glob("*_0.*")).rename(tmp_path / "here" / name)
    assert rightly_labelled(tmp_path / "here") == list(range(40))


def test_other_databases_archives_and_pipes_are_no_bags(tmp_path):
    with contextlib.closing(sqlite3.connect(tmp_path / "chat.sqlite")) as database:
        database.execute("CREATE TABLE messages (id, text)")
    (tmp_path / "notes.zst").write_bytes(zstandard.compress(b"notes"))
    os.mkfifo(tmp_path / "pipe")
    assert layout(tmp_path, "a.mcap") == [["a.mcap"]]


def test_another_recording_in_a_bags_folder_is_a_bag_too(tmp_path):
    other = plain_bag(tmp_path / ".other", range(20, 30))
    (other / ".other_0.mcap").rename(plain_bag(tmp_path / "bag") / "bag_1.mcap")
    assert layout(tmp_path) == [["bag_0.mcap"], ["bag_1.mcap"]]


def test_numbered_files_that_do_not_follow_each_other_are_not_joined(tmp_path):
    for number in (0, 1):
        bag = plain_bag(tmp_path / ".made" / str(number), range(number, 10))
        next(bag.glob("*.mcap")).rename(tmp_path / f"robot_{number}.mcap")
    assert layout(tmp_path) == [["robot_0.mcap"], ["robot_1.mcap"]]


@pytest.mark.parametrize("name", ["film.mp4", ""])
def test_what_is_no_bag_is_refused(tmp_path, name):
    (tmp_path / name).touch()
    with pytest.raises(UserError, match="no bag in"):
        find_bags(tmp_path / name)


@pytest.mark.parametrize(
    "text",
    [
        "[" * 100_000,
        "a0: &a0 [x]\n"
        + "".join(f"a{n}: &a{n} [{f'*a{n - 1},' * 9}]\n" for n in range(1, 12))
        + "rosbag2_bagfile_information:\n  relative_file_paths: []\n"
        + "  topics_with_message_count: [{topic_metadata: {name: *a11}}]",
    ],
    ids=["deep", "aliases"],
)
def test_metadata_that_would_explode_is_passed_over(tmp_path, text):
    (plain_bag(tmp_path / "bag") / "metadata.yaml").write_text(text)
    (bag,) = find_bags(tmp_path)
    assert not bag.listed
    assert len(bag.topics()) == 2
