"""H.264 and H.265 cameras. A picture must be exactly what the whole stream gives for its stamp."""

import functools
import sys
from fractions import Fraction

import av
import numpy as np
import pytest

from bag_scenes import hard_bag
from boxpush_core.bag_writer import BagWriter
from boxpush_core.bags import message_types as types
from boxpush_core.bags.bag import find_bags
from boxpush_core.bags.camera import read_frames
from boxpush_core.bags.recording import read_recording
from boxpush_core.bags.topics import TopicChoice, choose_camera
from boxpush_core.errors import UserError
from boxpush_core.images import RawImage
from converted_bags import rewritten

COUNT, KEY_EVERY, HZ, START_S = 60, 20, 20, 100
PLAIN, B_FRAMES = "bframes=0", "bframes=3:b-adapt=0:open-gop=0"
STREAMS = [
    *((encoder, options) for encoder in ("libx264", "libx265") for options in (PLAIN, B_FRAMES)),
    *((encoder, "bframes=3:b-adapt=0:open-gop=1") for encoder in ("libx264", "libx265")),
    ("libx264", "bframes=0:cabac=0:8x8dct=0:weightp=0:slices=3"),
    ("libx264", "bframes=0:cqm4=" + ",".join(map(str, range(10, 26)))),
]
every_stream = pytest.mark.parametrize(("encoder", "options"), STREAMS)


def scene(number):
    """Red stripes that drift over blue."""
    pixels = np.zeros((48, 64, 3), np.uint8)
    pixels[..., 0] = 150 + 100 * np.sin((np.arange(64) + 2 * number) / 5)
    pixels[..., 2] = np.arange(48)[:, None] + number
    return pixels


@functools.cache
def packets(encoder, options=PLAIN):
    """Each picture's number and bytes, in the order of sending."""
    codec = av.CodecContext.create(encoder, "w")
    codec.width, codec.height, codec.pix_fmt, codec.time_base = 64, 48, "yuv420p", Fraction(1, HZ)
    quiet = ":log-level=none:pools=none" if encoder == "libx265" else ""
    codec.options = {f"{encoder[3:]}-params": f"keyint={KEY_EVERY}:scenecut=0:{options}{quiet}"}
    coded = []
    for number in range(COUNT):
        frame = av.VideoFrame.from_ndarray(scene(number), "rgb24")
        frame.pts = number
        coded += codec.encode(frame)
    return [(packet.pts, bytes(packet)) for packet in coded + codec.encode(None)]


def write(path, stream, name, kind=types.COMPRESSED_VIDEO, lost=(), topic="camera/video"):
    new = types.typestore().types
    with BagWriter(path) as bag:
        for turn, (number, data) in enumerate(stream):
            stamp = new["builtin_interfaces/msg/Time"](
                START_S + number // HZ, number % HZ * 10**9 // HZ
            )
            header, data = new["std_msgs/msg/Header"](stamp, ""), np.frombuffer(data, np.uint8)
            fields = {
                types.COMPRESSED_VIDEO: (stamp, "", data, name),
                types.FFMPEG_PACKET: (header, 64, 48, name, number, 0, False, data),
                types.COMPRESSED_IMAGE: (header, name, data),
            }
            if turn not in lost:
                bag.write(START_S + turn / HZ, topic, new[kind](*fields[kind]))
    return path


def pictures(path, every=1):
    """By the number that its stamp gives: each picture's turn of arrival and its pixels."""
    (bag,) = find_bags(path)

    def select(time_ns):
        turn = round((time_ns / 1e9 - START_S) * HZ)
        return None if turn % every else turn

    found, refusals = {}, set()
    camera = choose_camera(bag.topics(), None, "")
    for frame in read_frames(bag, camera, select, lambda _: None):
        try:
            image, stamp_ns = frame.unpack()
        except UserError as refusal:
            refusals.add(str(refusal))
        else:
            pixels = image.data.reshape(image.height, image.width, 3)
            found[round((stamp_ns / 1e9 - START_S) * HZ)] = frame.place, pixels
    return found, refusals


def intact(path, whole):
    """The numbers of the pictures, after checking that none is smeared."""
    found, _ = pictures(path)
    for number, (_, pixels) in found.items():
        np.testing.assert_array_equal(pixels, whole[number][1], f"picture {number}")
    return set(found)


@every_stream
def test_pictures_come_in_order_and_in_their_colours(tmp_path, encoder, options):
    found, refusals = pictures(write(tmp_path / "a", packets(encoder, options), encoder), every=4)
    assert (list(found), refusals) == (list(range(0, COUNT, 4)), set())
    for number, (turn, pixels) in found.items():
        errors = [np.abs(pixels - scene(other).astype(int)).mean() for other in range(COUNT)]
        assert (turn, np.argmin(errors)) == (number, number)
        assert errors[number] < 8


@every_stream
def test_no_picture_rests_on_a_lost_packet(tmp_path, encoder, options):
    stream = packets(encoder, options)
    whole, _ = pictures(write(tmp_path / "whole", stream, encoder))
    # A late start; single packets; a key frame; as many as the stream's own numbers cannot show.
    losses = [range(5), [5], [6], [7], [17], [20], range(15, 25), range(2, 18), range(5, 25)]
    for case, lost in enumerate(losses):
        numbers = intact(write(tmp_path / str(case), stream, encoder, lost=lost), whole)
        assert numbers >= {*range(lost[0] - 5)}
        # After H.264's open key frames come pictures that need older ones, and may fail too.
        if encoder == "libx265" or "open-gop=1" not in options:
            assert numbers >= {*range(20 if lost[-1] < 17 else 40, COUNT)}


def test_a_recording_that_starts_between_key_frames(tmp_path):
    (bag,) = find_bags(hard_bag("h264", tmp_path))
    recording = read_recording(bag, TopicChoice(), 5.0, lambda _: None)
    samples_s = recording.frames_s[recording.labels.is_sample]
    np.testing.assert_allclose(samples_s, 2.1 + np.arange(50) / 5, atol=0.1)


def test_a_stream_with_no_key_frames_heals(tmp_path):
    stream = packets("libx264", "bframes=0:intra-refresh=1")
    whole, _ = pictures(write(tmp_path / "whole", stream, "h264"))
    assert intact(write(tmp_path / "a", stream, "h264", lost=[5]), whole) > {*range(45, COUNT)}


@pytest.mark.parametrize("harm", [lambda data: data[: len(data) // 2], lambda _: b""])
def test_a_damaged_packet_costs_the_pictures_up_to_the_next_key_frame(tmp_path, harm):
    stream = list(packets("libx264"))
    whole, _ = pictures(write(tmp_path / "whole", stream, "h264"))
    stream[25] = 25, harm(stream[25][1])
    assert intact(write(tmp_path / "a", stream, "h264"), whole) == {*range(25), *range(40, COUNT)}


def test_a_packet_that_comes_twice_costs_nothing(tmp_path):
    stream = packets("libx264")
    whole, _ = pictures(write(tmp_path / "whole", stream, "h264"))
    assert intact(write(tmp_path / "a", stream[:8] + stream[7:], "h264"), whole) == {*range(COUNT)}


def test_a_video_goes_on_in_the_next_file(tmp_path):
    for part, lost in enumerate([range(30, COUNT), range(30)]):
        bag = write(tmp_path / f".{part}", packets("libx264"), "h264", lost=lost)
        rewritten(next(bag.glob("*.mcap")), tmp_path / f"run_{part}.mcap")
    assert list(pictures(tmp_path)[0]) == list(range(COUNT))


@pytest.mark.parametrize(
    ("kind", "encoder", "name"),
    [
        (types.COMPRESSED_VIDEO, "libx265", "h265"),
        (types.FFMPEG_PACKET, "libx264", "h264_nvenc"),
        (types.FFMPEG_PACKET, "libx265", "hevc;yuv420p;bgr8;bayer_rggb8"),
        (types.COMPRESSED_IMAGE, "libx264", "h264"),
    ],
)
def test_each_type_and_name_of_the_codec(tmp_path, kind, encoder, name):
    found, _ = pictures(write(tmp_path / "a", packets(encoder), name, kind, lost=range(3)), every=4)
    assert list(found) == list(range(20, COUNT, 4))


@pytest.mark.parametrize("name", ["vp9", "hevc;nv12;bayer_rggb8;bayer_rggb8"])
def test_other_video_is_refused_by_name(tmp_path, name):
    found, (refusal,) = pictures(write(tmp_path / "a", packets("libx265"), name))
    assert not found
    assert name in refusal


def test_a_cameras_stills_are_preferred_to_its_video(tmp_path):
    with BagWriter(tmp_path / "stills") as bag:
        for number in range(COUNT - 1):
            bag.frame(number / HZ, RawImage.from_rgb(scene(number)))
    write(tmp_path / "video", packets("libx264"), "h264", topic="camera/image_raw/ffmpeg")
    stills, video = find_bags(tmp_path)
    assert choose_camera(stills.topics() + video.topics(), None, "").type == types.IMAGE


def test_an_install_without_the_decoder_is_told_what_to_add(tmp_path, monkeypatch):
    write(tmp_path / "a", packets("libx264"), "h264")
    monkeypatch.setitem(sys.modules, "av", None)
    with pytest.raises(UserError, match=r"boxpush\[reports\]"):
        pictures(tmp_path / "a")


@pytest.mark.parametrize(("encoder", "options"), [STREAMS[6], ("libx265", PLAIN)])
def test_a_packet_that_lacks_the_end_of_its_last_slice_is_a_loss(tmp_path, encoder, options):
    stream = list(packets(encoder, options))
    whole, _ = pictures(write(tmp_path / "whole", stream, encoder))
    stream[KEY_EVERY] = KEY_EVERY, stream[KEY_EVERY][1][:-12]
    found = intact(write(tmp_path / "cut", stream, encoder), whole)
    assert found == {*range(KEY_EVERY), *range(2 * KEY_EVERY, COUNT)}
