import contextlib
import os
import platform
import shutil
import struct
import subprocess
from pathlib import Path

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from boxpush_core.images import BadFrame, CompressedImage, RawImage
from boxpush_policy import _frames
from boxpush_policy.frames import size_of, to_input
from boxpush_ros.robot import wire

PACKED = {"rgb8": [0, 1, 2], "bgr8": [2, 1, 0], "rgba8": [0, 1, 2, 0], "bgra8": [2, 1, 0, 1]}
YUV = ["yuv422_yuy2", "yuyv", "yuv422", "uyvy", "nv12", "nv21", "nv24"]
ENCODINGS = [*PACKED, "mono8", "mono16", *YUV]


def random_frame(encoding, width, height, padding=0, seed=0):
    """A frame of noise, and the full-size RGB that it stands for, worked out with NumPy."""
    random = np.random.default_rng(seed)

    def noise(*shape, low=0, high=256):
        return random.integers(low, high, shape, np.uint8)

    if encoding in PACKED:
        rgb = noise(height, width, 3)
        planes = [rgb[..., PACKED[encoding]]]
    elif encoding.startswith("mono"):
        grey = noise(height, width, 1)
        rgb = grey.repeat(3, 2)
        planes = [grey if encoding == "mono8" else np.dstack([noise(height, width), grey])]
    else:
        # Colours that RGB can hold: clipping before or after averaging is not the same.
        down, across = (1, 1) if encoding == "nv24" else (2 if "nv" in encoding else 1, 2)
        y = noise(height, width + -width % across, low=80, high=170)
        u, v = noise(2, -(-height // down), -(-width // across), low=95, high=160)
        planes = {
            "yuyv": lambda: [np.dstack([y[:, ::2], u, y[:, 1::2], v])],
            "uyvy": lambda: [np.dstack([u, y[:, ::2], v, y[:, 1::2]])],
            "nv12": lambda: [y, np.dstack([u, v])],
            "nv21": lambda: [y, np.dstack([v, u])],
            "nv24": lambda: [y, np.dstack([u, v])],
        }[{"yuv422_yuy2": "yuyv", "yuv422": "uyvy"}.get(encoding, encoding)]()
        u, v = (c.repeat(down, 0).repeat(across, 1)[:height, :width] - 128.0 for c in (u, v))
        luma = 1.16438 * (y[:, :width] - 16.0)
        rgb = np.dstack([luma + 1.59603 * v, luma - 0.39176 * u - 0.81297 * v, luma + 2.01723 * u])
    rows = [plane.reshape(len(plane), -1) for plane in planes]
    step = rows[0].shape[1] + padding
    pads = [padding, padding * (2 if encoding == "nv24" else 1)]
    data = b"".join(
        np.hstack([part, noise(len(part), pad)]).tobytes()
        for part, pad in zip(rows, pads, strict=False)
    )
    return RawImage(height, width, encoding, step, data), rgb


def area_mean(rgb, width, height):
    def weights(source, output):
        edges = np.arange(output + 1) * source / output
        return np.diff(np.clip(edges[:, None] - np.arange(source), 0, 1), axis=0) * output / source

    rows, columns = weights(rgb.shape[0], height), weights(rgb.shape[1], width)
    return np.einsum("yh,hwc,xw->yxc", rows, rgb.astype(float), columns, optimize=True)


def scene(width, height):
    """Boxes with sharp edges on a shaded floor, with sensor noise."""
    random = np.random.default_rng(1)
    rgb = cv2.resize(random.integers(90, 200, (3, 4, 3), np.uint8), (width, height))
    for x, y in random.random((12, 2)):
        corner = np.array([x * width, y * height], int)
        cv2.rectangle(rgb, corner, corner + height // 7, (240, 120, 20), -1)
    return np.clip(rgb + random.normal(0, 3, rgb.shape), 0, 255).astype(np.uint8)


def compress(rgb, extension, *options):
    data = cv2.imencode(extension, rgb[..., ::-1], list(options))[1]
    return CompressedImage(extension[1:], data.tobytes())


sides = st.integers(1, 40) | st.integers(250, 400)


@settings(max_examples=300)
@given(st.sampled_from(ENCODINGS), sides, sides, st.integers(0, 9), sides, st.integers(1, 80))
def test_any_size_and_stride_gives_the_area_mean(encoding, w, h, padding, out_w, out_h):
    frame, rgb = random_frame(encoding, w, h, padding)
    error = to_input(frame, out_w, out_h) - area_mean(rgb, out_w, out_h)
    assert np.abs(error).max() < 0.53


@pytest.mark.parametrize(
    ("encoding", "code"),
    [
        ("bgr8", cv2.COLOR_BGR2RGB),
        ("bgra8", cv2.COLOR_BGRA2RGB),
        ("rgba8", cv2.COLOR_RGBA2RGB),
        ("mono8", cv2.COLOR_GRAY2RGB),
        ("yuv422_yuy2", cv2.COLOR_YUV2RGB_YUY2),
        ("yuv422", cv2.COLOR_YUV2RGB_UYVY),
        ("nv12", cv2.COLOR_YUV2RGB_NV12),
        ("nv21", cv2.COLOR_YUV2RGB_NV21),
    ],
)
def test_opencv_agrees_within_a_grey_level(encoding, code):
    frame, _ = random_frame(encoding, 640, 480)
    source = np.frombuffer(frame.data, np.uint8).reshape(-1, 640, frame.step // 640)
    expected = cv2.resize(cv2.cvtColor(source, code), (96, 72), interpolation=cv2.INTER_AREA)
    assert np.abs(to_input(frame).astype(int) - expected).max() <= 1


@pytest.mark.parametrize("encoding", [*PACKED, "mono8", "yuv422", "yuv422_yuy2"])
def test_cv_bridge_agrees_within_a_grey_level(encoding):
    cv_bridge = pytest.importorskip("cv_bridge", reason="cv_bridge comes with a ROS install only")
    from sensor_msgs.msg import Image

    message = Image(**random_frame(encoding, 640, 480)[0]._asdict())
    rgb = cv_bridge.CvBridge().imgmsg_to_cv2(message, "rgb8")
    expected = cv2.resize(rgb, (96, 72), interpolation=cv2.INTER_AREA)
    assert np.abs(to_input(message).astype(int) - expected).max() <= 1


def test_a_frame_of_the_input_size_is_unchanged():
    frame, rgb = random_frame("rgb8", 96, 72)
    assert np.array_equal(to_input(frame), rgb)


def test_big_endian_grey_is_read_by_its_high_byte():
    assert (to_input(wire.Image(1, 3, "mono16", 1, 6, bytes([200, 7] * 3))) == 200).all()


def test_the_largest_frame_does_not_overflow():
    white = np.full(4093 * 4099, 255, np.uint8)
    assert (to_input(RawImage(4093, 4099, "mono8", 4099, white), 1, 1) == 255).all()


@given(st.sampled_from(ENCODINGS), sides, sides, st.floats(0, 1))
def test_a_short_buffer_is_refused(encoding, width, height, share):
    frame, _ = random_frame(encoding, width, height)
    short = frame._replace(data=frame.data[: int(share * (len(frame.data) - 1))])
    with pytest.raises(BadFrame, match="bytes but has"):
        to_input(short)


@pytest.mark.parametrize(
    ("image", "words"),
    [
        (RawImage(4, 4, "bayer_rggb16", 8, bytes(16)), "4x4 bayer_rggb16 frame needs 32 bytes"),
        (RawImage(2, 2, "32FC1", 8, bytes(16)), "'32FC1' is not supported.*rgb8"),
        (RawImage(0, 0, "rgb8", 0, b""), "is empty"),
        (RawImage(2, 2, "rgb8", 5, bytes(99)), "rows of 5 bytes"),
        (RawImage(2**32 - 1, 2**32 - 1, "rgb8", 2**32 - 1, b""), "too large"),
        (CompressedImage("jpg", b""), "empty"),
        (CompressedImage("h264", b"\0\0\0\1abc"), "neither JPEG nor PNG"),
        (CompressedImage("bayer_bggr8; jpeg compressed ", b"\xff\xd8"), "cut short"),
        (
            CompressedImage("png", b"\x89PNG\r\n\x1a\n" + struct.pack(">8xII", 30000, 30000)),
            "too large",
        ),
    ],
)
def test_a_bad_frame_is_refused_with_its_cause(image, words):
    with pytest.raises(BadFrame, match=words):
        to_input(image)


def test_png_gives_the_same_input_as_raw():
    rgb = scene(640, 480)
    assert np.array_equal(to_input(compress(rgb, ".png")), to_input(RawImage.from_rgb(rgb)))


@pytest.mark.parametrize("size", [(160, 120), (384, 216), (640, 480), (1281, 721), (2304, 1296)])
@pytest.mark.parametrize("progressive", [0, 1])
def test_jpeg_is_about_as_good_as_with_a_full_decode(size, progressive):
    rgb = scene(*size)
    image = compress(rgb, ".jpg", cv2.IMWRITE_JPEG_PROGRESSIVE, progressive)
    full = cv2.imdecode(np.frombuffer(image.data, np.uint8), cv2.IMREAD_COLOR)[..., ::-1]
    truth = to_input(RawImage.from_rgb(rgb)).astype(int)
    full_error = np.abs(to_input(RawImage.from_rgb(full)) - truth).mean()
    assert np.abs(to_input(image) - truth).mean() < full_error + 0.25
    assert size_of(image) == size


@given(st.sampled_from([".jpg", ".png"]), st.floats(0, 0.99))
def test_a_compressed_frame_cut_short_is_refused(extension, share):
    image = compress(scene(160, 120), extension)
    with pytest.raises(BadFrame):
        to_input(image._replace(data=image.data[: int(share * len(image.data))]))


def jpeg_of(rgb, *options):
    return compress(rgb, ".jpg", *options).data


JPEG = jpeg_of(scene(320, 240))
RESTARTING = jpeg_of(scene(320, 240), cv2.IMWRITE_JPEG_RST_INTERVAL, 20)
PNG = compress(scene(320, 240), ".png").data
TABLES, SCAN, HALF = JPEG.find(b"\xff\xc4"), JPEG.find(b"\xff\xda"), len(JPEG) // 2
END = b"\xff\xd9"
QUIRKS = {
    "no Huffman tables": JPEG[:TABLES] + JPEG[SCAN:],
    "no end marker": JPEG[:-2],
    "zeros after the end": JPEG + bytes(999),
    "zeros before the end": JPEG[:-2] + bytes(999) + END,
    "stray bytes before the end": JPEG[:-2] + bytes(range(1, 30)) + END,
    "stray bytes in the header": JPEG[:SCAN] + b"\1\2\3" + JPEG[SCAN:],
    "stray bytes before restarts": RESTARTING.replace(b"\xff\xd0", b"\7" * 12 + b"\xff\xd0"),
    "an unknown JFIF version": JPEG[:11] + b"\2" + JPEG[12:],
    "unused scan fields at zero": JPEG[: SCAN + 12] + b"\0" + JPEG[SCAN + 13 :],
}
TEARS = {
    "cut": lambda data: data[:HALF],
    "cut, with its end": lambda data: data[:HALF] + data[-2:],
    "a hole": lambda data: data[: HALF // 2] + data[HALF:],
    "a hole of zeros": lambda data: data[: HALF // 2] + bytes(HALF // 2) + data[HALF:],
    "filled with zeros": lambda data: data[:HALF] + bytes(len(data)),
    "filled with zeros, with its end": lambda data: data[:HALF] + bytes(len(data)) + data[-2:],
}


@pytest.mark.parametrize("quirk", QUIRKS)
def test_a_webcams_quirk_changes_no_pixel(quirk, capfd):
    expected = to_input(CompressedImage("jpeg", JPEG))
    assert np.array_equal(to_input(CompressedImage("jpeg", QUIRKS[quirk])), expected)
    assert not capfd.readouterr().err


@pytest.mark.parametrize("tear", TEARS)
def test_a_torn_frame_is_refused_in_silence_whatever_its_quirks(tear, capfd):
    progressive = jpeg_of(scene(320, 240), cv2.IMWRITE_JPEG_PROGRESSIVE, 1)
    for data in [JPEG, RESTARTING, progressive, PNG, *QUIRKS.values()]:
        with pytest.raises(BadFrame, match="damaged or cut short"):
            to_input(CompressedImage("", TEARS[tear](data)))
    assert not capfd.readouterr().err


@given(st.integers(0, SCAN + 20), st.binary(max_size=4))
def test_a_damaged_jpeg_header_raises_nothing_else(place, damage):
    with contextlib.suppress(BadFrame):
        data = JPEG[:place] + damage + JPEG[place + 1 :]
        assert to_input(CompressedImage("jpeg", data)).shape == (72, 96, 3)


@pytest.mark.parametrize(
    ("size", "mode"), [((161, 121), cv2.IMREAD_COLOR), ((640, 480), cv2.IMREAD_REDUCED_COLOR_2)]
)
def test_jpeg_gives_the_pixels_that_stored_models_learnt_from(size, mode):
    data = jpeg_of(scene(*size))
    expected = RawImage.from_rgb(cv2.imdecode(np.frombuffer(data, np.uint8), mode)[..., ::-1])
    assert np.array_equal(to_input(CompressedImage("jpeg", data)), to_input(expected))


@pytest.mark.parametrize("size", [(96, 72), (160, 120), (640, 480)])
def test_bytes_that_are_not_what_the_frame_says_are_refused(size):
    rgb = scene(*size)
    frame, rgba = RawImage.from_rgb(rgb), cv2.cvtColor(rgb, cv2.COLOR_RGB2RGBA)
    for wrong, words in [
        (frame._replace(data=jpeg_of(rgb).ljust(rgb.size, b"\1")), "JPEG or PNG file"),
        (frame._replace(data=rgba), "bytes but has"),
        (frame._replace(data=np.pad(rgb, [(0, 0), (0, 4), (0, 0)])), "bytes but has"),
        (frame._replace(data=rgba, step=4 * frame.width), "4 bytes to a pixel"),
        (frame._replace(encoding="mono8"), "3 bytes to a pixel"),
        (frame._replace(encoding="yuyv"), "3 bytes to a pixel"),
        (frame._replace(encoding="bayer_rggb8"), "3 bytes to a pixel"),
    ]:
        with pytest.raises(BadFrame, match=words):
            to_input(wrong)


@pytest.mark.parametrize(("first", "right", "wrong"), [(0, "yuyv", "yuv422"), (1, "uyvy", "yuyv")])
def test_yuv_in_the_other_byte_order_is_refused(first, right, wrong):
    rgb = scene(160, 120) // 4 + np.arange(120, dtype=np.uint8)[:, None, None]
    yuv = cv2.cvtColor(rgb, cv2.COLOR_RGB2YUV)
    data = np.empty((120, 160, 2), np.uint8)
    data[..., first], data[..., 1 - first] = yuv[..., 0], yuv[:, ::2, 1:].reshape(120, 160)
    frame = RawImage.from_rgb(yuv)._replace(encoding=right, step=320, data=data.ravel())
    to_input(frame)
    with pytest.raises(BadFrame, match="byte order"):
        to_input(frame._replace(encoding=wrong))


def test_a_drivers_padding_is_not_taken_for_a_fault():
    rgb = scene(96, 72)
    frame = RawImage.from_rgb(rgb)
    for padded in [
        frame._replace(data=np.pad(rgb, [(0, 0), (0, 32), (0, 0)]), step=4 * 96),
        frame._replace(data=np.pad(rgb, [(0, 8), (0, 0), (0, 0)])),
        frame._replace(data=rgb.tobytes().ljust(6 * 4096, b"\0")),
    ]:
        assert np.array_equal(to_input(padded), rgb)


@given(st.sampled_from(ENCODINGS), st.floats(0.05, 0.94))
def test_a_raw_frame_that_breaks_off_into_zeros_is_refused(encoding, share):
    frame, _ = random_frame(encoding, 96, 72)
    data = frame.data[: int(share * len(frame.data))].ljust(len(frame.data), b"\0")
    with pytest.raises(BadFrame, match="lower part"):
        to_input(frame._replace(data=data))


def test_a_letterbox_or_a_floor_that_fades_to_black_is_not_torn():
    boxed = np.pad(scene(96, 54), [(9, 9), (0, 0), (0, 0)])
    faded = (scene(96, 72) * np.linspace(1, -1, 72).clip(0)[:, None, None]).astype(np.uint8)
    for rgb in (boxed, faded):
        assert np.array_equal(to_input(RawImage.from_rgb(rgb)), rgb)


@pytest.mark.parametrize("pattern", ["rggb", "bggr", "gbrg", "grbg"])
def test_bayer_gives_the_scenes_colours(pattern):
    rgb = scene(640, 480)
    mosaic = np.empty((480, 640), np.uint8)
    for (y, x), colour in zip(np.ndindex(2, 2), pattern, strict=True):
        mosaic[y::2, x::2] = rgb[y::2, x::2, "rgb".index(colour)]
    name, deep = f"bayer_{pattern}", mosaic.astype("<u2") * 256 + 99
    for image in [
        RawImage(480, 640, f"{name}8", 648, np.pad(mosaic, [(0, 0), (0, 8)])),
        RawImage(480, 640, f"{name}16", 1280, deep.tobytes()),
        wire.Image(480, 640, f"{name}16", 1, 1280, deep.byteswap().tobytes()),
        CompressedImage(f"{name}8; jpeg compressed ", cv2.imencode(".jpg", mosaic)[1]),
        CompressedImage(f"{name}16; png compressed ", cv2.imencode(".png", deep)[1]),
    ]:
        assert np.abs(to_input(image) - area_mean(rgb, 96, 72)).mean() < 1
    converted = CompressedImage(f"{name}8; jpeg compressed bgr8", JPEG)
    assert np.array_equal(to_input(converted), to_input(CompressedImage("jpeg", JPEG)))


def test_full_range_yuv_gives_the_scenes_colours():
    rgb = scene(96, 72)
    rgb[:9], rgb[9:18] = 250, 5  # Which the limited range would clip.
    y, v, u = cv2.split(cv2.cvtColor(rgb, cv2.COLOR_RGB2YCrCb))
    frame = RawImage(72, 96, "nv24", 96, y.tobytes() + np.dstack([u, v]).tobytes())
    assert np.abs(to_input(frame, yuv_range="full").astype(int) - rgb).max() <= 1
    assert (to_input(frame)[:9] == 255).all()


def assert_same_bytes_from_build(folder, compiler, runner=()):
    """Builds the kernel alone, and gives it frames whose sizes lie around the least allowed."""
    here, program = Path(__file__).parent, folder / "convert_frames"
    sources = [here / "convert_frames.cpp", here.parent / "src/frame.cpp"]
    subprocess.run([*compiler, "-std=c++17", *sources, "-o", program], check=True)
    random = np.random.default_rng(0)
    sent, expected, converted = [], [], 0
    for number in range(1500):
        encoding = ENCODINGS[number % len(ENCODINGS)]
        width, height, out_width, out_height = random.integers(1, random.choice([6, 40, 300], 4))
        frame, _ = random_frame(encoding, width, height, random.integers(3))
        cut, narrower = random.choice([0, 0, 0, 1, 2, 3, 5], 2)
        frame = frame._replace(data=frame.data[: -cut or None], step=frame.step - narrower)
        fields = encoding, width, height, frame.step, len(frame.data), out_width, out_height
        sent += [" ".join(map(str, fields)).encode(), b"\n", frame.data]
        data, out = np.frombuffer(frame.data, np.uint8), np.empty((out_height, out_width, 3), "u1")
        try:
            _frames.to_input(data, width, height, frame.step, encoding, False, False, out)
            expected.append(b"1" + out.tobytes())
            converted += 1
        except ValueError:
            expected.append(b"0")
    result = subprocess.run([*runner, program], input=b"".join(sent), capture_output=True)
    assert result.returncode == 0, result.stderr.decode()
    assert result.stdout == b"".join(expected)
    assert 400 < converted < 1100


def test_the_sanitizers_find_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("ASAN_OPTIONS", "detect_leaks=0")  # That part fails in some containers.
    options = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
    assert_same_bytes_from_build(tmp_path, [os.environ.get("CXX", "c++"), *options])


@pytest.mark.skipif(
    platform.machine() != "x86_64"
    or not (shutil.which("aarch64-linux-gnu-g++") and shutil.which("qemu-aarch64")),
    reason="needs g++-aarch64-linux-gnu and qemu-user on x86-64",
)
def test_a_raspberry_pi_gives_the_same_bytes(tmp_path):
    compiler = ["aarch64-linux-gnu-g++", "-O3", "-static"]
    assert_same_bytes_from_build(tmp_path, compiler, ["qemu-aarch64", "-cpu", "cortex-a72"])
