"""All storage formats, in every variant, whole and damaged."""

import contextlib
import os
import shutil
import sqlite3
import struct

import mcap.reader
import mcap.writer
import numpy as np
import pytest
import zstandard
from hypothesis import example, given, settings
from hypothesis import strategies as st
from rosbags import rosbag1, rosbag2

from boxpush_core.bag_writer import BagWriter
from boxpush_core.bags.message_types import typestore
from boxpush_core.errors import UserError
from boxpush_core.images import RawImage
from converted_bags import as_ros1, as_ros1_mcap, rewritten
from sample_bags import command_of, picture, plain_bag, read, recorded, rightly_labelled, snapshot

FRAMES = list(range(40))
Compression = mcap.writer.CompressionType


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    plain = next(recorded("mcap_rgb8_twist", folder).glob("*.mcap"))
    packed = folder / "whole.mcap.zstd"
    packed.write_bytes(zstandard.compress(plain.read_bytes()))
    return {
        "mcap": plain,
        "mcap-unchunked": rewritten(plain, folder / "unchunked.mcap", use_chunking=False),
        "mcap-lz4": rewritten(plain, folder / "lz4.mcap", compression=Compression.LZ4),
        "mcap-zstd": rewritten(plain, folder / "zstd.mcap", compression=Compression.ZSTD),
        "mcap-packed": packed,
        "mcap-checked": rewritten(plain, folder / "checked.mcap", compression=Compression.NONE),
        "mcap-ros1": as_ros1_mcap(plain, folder / "ros1.mcap"),
        "ros1": as_ros1(plain, folder / "plain.bag"),
        "ros1-lz4": as_ros1(plain, folder / "lz4.bag", "LZ4"),
        "ros1-bz2": as_ros1(plain, folder / "bz2.bag", "BZ2"),
        "sqlite": next(recorded("sqlite_bgr8_twist", folder).glob("*.db3")),
        "sqlite-packed": next(recorded("sqlite_zstd_file", folder).glob("*.zstd")),
    }


every_variant = pytest.mark.parametrize(
    "variant",
    [
        *("mcap", "mcap-unchunked", "mcap-lz4", "mcap-zstd", "mcap-packed", "mcap-checked"),
        *("mcap-ros1", "sqlite", "sqlite-packed", "ros1", "ros1-lz4", "ros1-bz2"),
    ],
)


@every_variant
def test_a_whole_file_gives_every_frame(files, variant):
    assert rightly_labelled(files[variant]) == FRAMES
    assert read(files[variant])[0].facts.notes == []


@every_variant
@settings(max_examples=20)
@given(cut=st.integers(0, 10**7))
@example(cut=0)
def test_a_file_cut_at_any_byte_gives_what_came_before(files, variant, cut):
    data = files[variant].read_bytes()
    cut = cut * 7919 % len(data)  # Spreads hypothesis's small numbers over the file.
    path = files[variant].with_name(f"cut.{files[variant].name}")
    path.write_bytes(data[:cut])
    try:
        samples = rightly_labelled(path)
    except UserError as error:
        samples = []
        assert "\n" not in str(error)
    assert samples == FRAMES[: len(samples)]
    if variant in ("mcap", "mcap-unchunked", "mcap-checked", "sqlite", "ros1"):
        assert len(samples) >= 40 * cut / len(data) - 6
    if 0 < len(samples) < 40:
        assert any("cut off" in note for note in read(path)[0].facts.notes)


@every_variant
@settings(max_examples=20)
@given(place=st.integers(0, 10**7), noise=st.binary(min_size=1, max_size=64), early=st.booleans())
def test_damage_anywhere_is_survived_or_refused(files, variant, place, noise, early):
    data = bytearray(files[variant].read_bytes())
    place = place * 7919 % min(len(data), 9000 if early else len(data))
    data[place : place + len(noise)] = noise
    path = files[variant].with_name(f"damaged.{files[variant].name}")
    path.write_bytes(data)
    with contextlib.suppress(UserError):
        assert len(read(path)[1]) <= 40


def test_the_rows_after_a_lost_page_are_read(files, tmp_path):
    data = bytearray(files["sqlite"].read_bytes())
    leaf = [start for start in range(0, len(data), 4096) if data[start] == 0x0D][8]
    data[leaf : leaf + 4096] = bytes(4096)
    (tmp_path / "a.db3").write_bytes(data)
    samples = rightly_labelled(tmp_path / "a.db3")
    assert 30 <= len(samples) < 40
    assert (samples[0], samples[-1]) == (0, 39)


def test_rows_are_read_whose_inner_pages_were_cut_off(files, tmp_path):
    """SQLite finds none of them, even when told to ignore the header's size."""
    path = shutil.copyfile(files["sqlite"], tmp_path / "a.db3")
    with contextlib.closing(sqlite3.connect(path)) as database, database:
        more = "INSERT INTO messages SELECT NULL, topic_id, timestamp, ? FROM messages WHERE id = 1"
        database.executemany(more, [(bytes(3000),)] * 650)
    os.truncate(path, files["sqlite"].stat().st_size)
    with contextlib.closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA writable_schema = ON")
        with pytest.raises(sqlite3.DatabaseError):
            database.execute("SELECT data FROM messages WHERE id = 1").fetchall()
    assert rightly_labelled(path)[:39] == FRAMES[:39]


def test_the_chunks_after_a_damaged_one_are_read(files, tmp_path):
    with files["mcap-zstd"].open("rb") as file:
        chunk = mcap.reader.make_reader(file).get_summary().chunk_indexes[3]
    data = bytearray(files["mcap-zstd"].read_bytes())
    data[chunk.chunk_start_offset + chunk.chunk_length - 20] ^= 0xFF
    (tmp_path / "a.mcap").write_bytes(data)
    samples = rightly_labelled(tmp_path / "a.mcap")
    assert 35 <= len(samples) < 40
    assert samples[-1] == 39
    assert read(tmp_path / "a.mcap")[0].facts.notes == [
        "a.mcap has a damaged chunk, which was skipped"
    ]


def flipped(path, place, bit=0):
    data = bytearray(path.read_bytes())
    data[place] ^= 1 << bit
    damaged = path.with_name(f"flipped.{path.name}")
    damaged.write_bytes(data)
    return damaged


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    """Small files with each kind of checksum. Their commands are sent only when they change."""
    folder = tmp_path_factory.mktemp("guarded")
    with BagWriter(folder / "ours") as bag:
        for number in range(1, 9):
            bag.frame(number / 5, RawImage.from_rgb(picture(number)))
            bag.command(number / 5 + 0.01, command_of(number))
    ours = folder / "ours" / "ours_0.mcap"
    plain = {"compression": Compression.NONE}
    bare = rewritten(ours, folder / "bare.mcap", use_chunking=False)
    packer = zstandard.ZstdCompressor(write_checksum=True)
    (folder / "packed.mcap.zstd").write_bytes(packer.compress(bare.read_bytes()))
    return {
        "ours": ours,
        "a chunk each": rewritten(ours, folder / "each.mcap", chunk_size=1, **plain),
        "data": rewritten(ours, folder / "data.mcap", use_chunking=False, enable_data_crcs=True),
        "packed": folder / "packed.mcap.zstd",
        "ros1": as_ros1(ours, folder / "bz2.bag", "BZ2"),
    }


@pytest.mark.parametrize("variant", ["ours", "a chunk each", "data", "packed", "ros1"])
def test_a_flipped_bit_in_a_command_never_becomes_a_label(guarded, variant):
    path = guarded[variant]
    assert len(rightly_labelled(path)) >= 7
    data = path.read_bytes()
    places = [data.find(struct.pack("<d", command_of(n).linear)) + 6 for n in range(1, 8)]
    places += np.random.default_rng(0).integers(len(data), size=60).tolist()
    for place in places:
        with contextlib.suppress(UserError):
            rightly_labelled(flipped(path, place, 6))


def test_a_flipped_bit_around_a_chunk_costs_a_label_but_falsifies_none(guarded):
    path = guarded["a chunk each"]
    with path.open("rb") as file:
        chunk = mcap.reader.make_reader(file).get_summary().chunk_indexes[7]  # The fourth command.
    start = chunk.chunk_start_offset
    for place, bit in [(0, bit) for bit in range(8)] + [(place, 0) for place in range(1, 49)]:
        assert rightly_labelled(flipped(path, start + place, bit))[:2] == [1, 2]


@pytest.mark.parametrize(("variant", "place"), [("mcap-checked", 20_000), ("ros1-bz2", 4500)])
def test_topics_outlive_the_damaged_chunk_that_defined_them(files, variant, place):
    samples = rightly_labelled(flipped(files[variant], place))
    assert samples == FRAMES[-len(samples) :]
    assert 35 <= len(samples) < 40


def test_a_checksum_of_the_whole_file_refuses_the_whole_file(files, guarded, tmp_path):
    with pytest.raises(UserError, match="fails its checksum"):
        read(flipped(guarded["data"], guarded["data"].read_bytes().find(b"\xff\0\0" * 4)))
    packer = zstandard.ZstdCompressor(write_checksum=True)
    (tmp_path / "a.db3.zstd").write_bytes(packer.compress(files["sqlite"].read_bytes()))
    with pytest.raises(UserError, match="fails its checksum"):
        read(flipped(tmp_path / "a.db3.zstd", -1))


@pytest.mark.parametrize("variant", ["ros1", "ros1-lz4"])
def test_a_ros1_bag_that_was_never_closed(files, tmp_path, variant):
    with rosbag1.Reader(files[variant]) as reader:
        last = reader.chunks[max(reader.chunks)]
    data = bytearray(files[variant].read_bytes()[: last.datapos + last.datasize])
    for field, length in (b"index_pos=", 8), (b"size=", 4):
        start = data.rindex(field, 0, last.datapos) + len(field)
        data[start : start + length] = bytes(length)
    data[last.datapos - 4 : last.datapos] = bytes(4)
    (tmp_path / "a.bag.active").write_bytes(data)
    assert rightly_labelled(tmp_path) == FRAMES
    assert read(tmp_path)[0].facts.notes == ["a.bag.active was cut off, as by a crash"]


def test_a_ros1_header_has_one_field_more(tmp_path):
    stamped = as_ros1(plain_bag(tmp_path / "ours") / "ours_0.mcap", tmp_path / "a.bag")
    assert rightly_labelled(stamped, camera_topic="camera/image_raw") == list(range(1, 11))


def test_zeros_left_by_a_power_cut_end_the_file(files, tmp_path):
    (tmp_path / "a.mcap").write_bytes(files["mcap"].read_bytes()[:450_000] + bytes(100_000))
    assert rightly_labelled(tmp_path / "a.mcap") == FRAMES[:20]


@pytest.mark.parametrize("version", [8, 9])
@pytest.mark.parametrize("mode", ["NONE", "MESSAGE", "FILE"])
@pytest.mark.parametrize("storage", ["SQLITE3", "MCAP"])
def test_bags_of_another_writer(tmp_path, storage, mode, version):
    plugin = rosbag2.StoragePlugin[storage]
    writer = rosbag2.Writer(tmp_path / "other", version=version, storage_plugin=plugin)
    writer.set_compression(rosbag2.CompressionMode[mode], rosbag2.CompressionFormat.ZSTD)
    with rosbag2.Reader(plain_bag(tmp_path / "ours")) as reader, writer:
        topics = {
            c.id: writer.add_connection(c.topic, c.msgtype, typestore=typestore())
            for c in reader.connections
        }
        writer.add_connection("/silent/image", "sensor_msgs/msg/Image", typestore=typestore())
        for connection, time_ns, data in reader.messages():
            writer.write(topics[connection.id], time_ns, data)
    assert rightly_labelled(tmp_path / "other") == list(range(1, 11))


def test_a_humble_bag_has_no_definitions_and_an_older_layout(tmp_path):
    bag = recorded("sqlite_bgr8_twist", tmp_path)
    with contextlib.closing(sqlite3.connect(bag / "sqlite_bgr8_twist_0.db3")) as database:
        database.executescript(
            "DROP TABLE message_definitions; ALTER TABLE topics DROP COLUMN type_description_hash"
        )
    topic = """
    - topic_metadata:
        name: /mouse3/{}
        type: {}
        serialization_format: cdr
        offered_qos_profiles: "- history: 3\\n  depth: 0"
      message_count: {}"""
    (bag / "metadata.yaml").write_text(
        "rosbag2_bagfile_information:\n  version: 5\n  storage_identifier: ''\n"
        "  relative_file_paths: [sqlite_bgr8_twist/sqlite_bgr8_twist_0.db3]\n"
        "  topics_with_message_count:"
        + topic.format("camera/image_raw", "sensor_msgs/msg/Image", 40)
        + topic.format("cmd_vel", "geometry_msgs/msg/Twist", 160)
    )
    assert rightly_labelled(bag) == FRAMES


def test_messages_in_the_write_ahead_log_are_read_and_the_bag_is_not_touched(files, tmp_path):
    (tmp_path / "live").mkdir()
    live = shutil.copyfile(files["sqlite"], tmp_path / "live" / "a_0.db3")
    with contextlib.closing(sqlite3.connect(live, isolation_level=None)) as database:
        rows = database.execute("SELECT * FROM messages").fetchall()
        database.executescript("DELETE FROM messages; PRAGMA journal_mode = WAL")
        database.executemany("INSERT INTO messages VALUES (?, ?, ?, ?)", rows[:90])
        crashed = shutil.copytree(live.parent, tmp_path / "crashed")
    # Closing moved the log into the file, which still asks for a log beside it.
    for bag in (crashed, live.parent):
        before = snapshot(bag)
        assert rightly_labelled(bag) == FRAMES[:10]
        assert snapshot(bag) == before


def test_a_path_may_hold_what_is_special_in_an_address(files, tmp_path):
    path = shutil.copyfile(files["sqlite"], tmp_path / "essai été #1 50%?.db3")
    assert rightly_labelled(path) == FRAMES


def test_unreadable_messages_are_skipped_and_counted(files, tmp_path):
    path = shutil.copyfile(files["sqlite"], tmp_path / "a.db3")
    with contextlib.closing(sqlite3.connect(path, isolation_level=None)) as database:
        # Nine messages a frame: the frame, and four each of cmd_vel and joy.
        database.execute("UPDATE messages SET data = substr(data, 1, 30) WHERE id = 19")
        database.execute("UPDATE messages SET data = x'00' WHERE id BETWEEN 47 AND 54")
    assert rightly_labelled(path) == [0, 1, 3, 4, *range(6, 40)]
    frames, commands = read(path)[0].facts.notes
    assert frames.startswith("bad frames skipped: 1 ")
    assert commands == "unreadable commands skipped: 4"
