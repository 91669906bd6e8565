"""Both storage formats, in every variant, whole and damaged."""

import contextlib
import shutil
import sqlite3

import mcap.reader
import mcap.writer
import pytest
import zstandard
from hypothesis import example, given, settings
from hypothesis import strategies as st
from rosbags import rosbag2

from boxpush_core.errors import UserError
from boxpush_core.message_types import typestore
from sample_bags import plain_bag, read, recorded, rightly_labelled, snapshot

FRAMES = list(range(40))
Compression = mcap.writer.CompressionType


def rewritten(source, target, **options):
    with source.open("rb") as original, target.open("wb") as file:
        writer = mcap.writer.Writer(file, chunk_size=50_000, **options)
        writer.start("ros2")
        channels = {}
        for schema, channel, message in mcap.reader.make_reader(original).iter_messages():
            if channel.id not in channels:
                number = writer.register_schema(schema.name, schema.encoding, schema.data)
                channels[channel.id] = writer.register_channel(channel.topic, "cdr", number)
            writer.add_message(channels[channel.id], message.log_time, message.data, 0)
        writer.add_attachment(0, 0, "calibration", "text/plain", b"\x05" * 100)
        writer.finish()
    return target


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
        "sqlite": next(recorded("sqlite_bgr8_twist", folder).glob("*.db3")),
        "sqlite-packed": next(recorded("sqlite_zstd_file", folder).glob("*.zstd")),
    }


every_variant = pytest.mark.parametrize(
    "variant",
    ["mcap", "mcap-unchunked", "mcap-lz4", "mcap-zstd", "mcap-packed", "sqlite", "sqlite-packed"],
)


@every_variant
def test_a_whole_file_gives_every_frame(files, variant):
    assert rightly_labelled(files[variant]) == FRAMES
    assert read(files[variant])[0].facts.notes == []


@every_variant
@settings(max_examples=40)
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
    if variant in ("mcap", "mcap-unchunked", "sqlite"):
        assert len(samples) >= 40 * cut / len(data) - 6
    if 0 < len(samples) < 40:
        assert any("cut off" in note for note in read(path)[0].facts.notes)


@every_variant
@settings(max_examples=30)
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
