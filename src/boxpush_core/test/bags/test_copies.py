"""The same recording under another name, in another format or in part."""

import shutil

import pytest
import zstandard

from bag_scenes import START_S, beats, camera, sender
from boxpush_core.bag_writer import BagWriter
from boxpush_core.bags.bag import find_bags
from boxpush_core.bags.copies import find_copies
from boxpush_core.command import Command
from converted_bags import as_ros1, rewritten
from sample_bags import command_of, plain_bag, recorded


def copies(folder):
    found = find_copies(find_bags(folder))
    return {copy.name: original.path.name for copy, original in found.items()}


@pytest.mark.parametrize(
    "make",
    [
        shutil.copyfile,
        rewritten,
        as_ros1,
        lambda source, target: target.symlink_to(source),
        lambda source, target: target.write_bytes(source.read_bytes()[:300_000]),
        lambda source, target: target.write_bytes(zstandard.compress(source.read_bytes())),
    ],
    ids=["plain", "rechunked", "ros1", "link", "partial", "packed"],
)
def test_a_copy_is_known_by_its_messages(tmp_path, make):
    original = next(recorded("mcap_rgb8_twist", tmp_path).glob("*.mcap"))
    make(original, tmp_path / "a")
    assert copies(tmp_path) == {"a": "mcap_rgb8_twist"}


def test_one_of_several_equal_bags_is_kept(tmp_path):
    bag = plain_bag(tmp_path / "p0")
    shutil.copyfile(bag / "p0_0.mcap", bag / "p0_0 (copy).mcap")
    shutil.copytree(bag, tmp_path / "p0 (copy)", ignore=shutil.ignore_patterns("*copy*"))
    assert copies(tmp_path) == {"p0_0 (copy).mcap": "p0", "p0 (copy)": "p0"}


def test_the_whole_is_kept_rather_than_its_parts(tmp_path):
    whole = recorded("mcap_zstd_split", tmp_path)
    shutil.copytree(whole, tmp_path / "a", ignore=shutil.ignore_patterns("*_1.mcap"))
    shutil.copyfile(whole / "mcap_zstd_split_2.mcap", tmp_path / "b.mcap")
    assert copies(tmp_path) == {"a": whole.name, "b.mcap": whole.name}


def test_recordings_that_differ_only_in_their_last_command_are_both_kept(tmp_path):
    plain_bag(tmp_path / "a", range(40))
    plain_bag(tmp_path / "b", range(40), lambda n: command_of(n) if n < 39 else Command(0.0, 0.0))
    (tmp_path / "empty.mcap").touch()
    (tmp_path / "void.mcap").touch()
    assert copies(tmp_path) == {}


def test_a_copy_that_is_overwritten_is_looked_at_again(tmp_path):
    shutil.copyfile(plain_bag(tmp_path / "a") / "a_0.mcap", tmp_path / "b.mcap")
    assert copies(tmp_path) == {"b.mcap": "a"}
    shutil.move(plain_bag(tmp_path / ".c", range(2, 12)) / ".c_0.mcap", tmp_path / "b.mcap")
    assert copies(tmp_path) == {}


def written(path, events):
    with BagWriter(path) as bag:
        for time_s, topic, message in sorted(events, key=lambda event: event[0]):
            bag.write(START_S + time_s, topic, message)
    return next(path.glob("*.mcap"))


@pytest.mark.parametrize("has_metadata", [True, False])
def test_an_excerpt_from_the_middle_is_a_copy(tmp_path, has_metadata):
    events = camera(12) + sender(beats(12))
    written(tmp_path / "bags/whole", events)
    written(tmp_path / "bags/cut", [event for event in events if 6 < event[0] < 9])
    written(tmp_path / "bags/other", sender(beats(9, 6.02)))
    if not has_metadata:
        (tmp_path / "bags/whole/metadata.yaml").unlink()
    copies = find_copies(find_bags(tmp_path / "bags"))
    assert {path.name: bag.path.name for path, bag in copies.items()} == {"cut": "whole"}


def test_numbered_files_with_different_cameras_are_two_recordings(tmp_path):
    (tmp_path / "bags").mkdir()
    for number, topic in enumerate(["camera/image_raw", "image"]):
        events = [(time_s + 100 * number, topic, image) for time_s, _, image in camera(1)]
        written(tmp_path / topic, events).rename(tmp_path / f"bags/run_{number}.mcap")
    assert len(find_bags(tmp_path / "bags")) == 2
