import json
import shutil

import cv2
import numpy as np
import pytest

from boxpush_core.bag_writer import BagWriter
from boxpush_core.bags import message_types as types
from boxpush_core.command import STOP
from boxpush_core.errors import UserError
from boxpush_core.images import CompressedImage, RawImage, to_jpeg
from boxpush_training.data.dataset import load_dataset
from boxpush_training.pages.inspection.summary import headline, summarise
from sample_bags import (
    command_of,
    drive,
    image,
    marked_bag,
    numbers_of,
    picture,
    plain_bag,
    recorded,
    snapshot,
)


def everything(dataset):
    return dataset.read(np.arange(len(dataset)))


@pytest.mark.parametrize(
    ("name", "namespace", "numbers"),
    [
        ("mcap_rgb8_twist", None, range(40)),
        ("sqlite_bgr8_twist", None, range(40)),
        ("mcap_jpeg_stamped", None, range(40)),
        ("mcap_zstd_split", None, range(40)),
        ("sqlite_zstd_file", None, range(40)),
        ("mcap_yuyv_padded", None, range(40)),
        ("mcap_two_robots", "mouse1", range(40)),
        ("mcap_two_robots", "mouse2", range(40)),
        ("mcap_paused", None, [*range(13), *range(28, 40)]),
        ("mcap_killed", None, range(29)),
        ("sqlite_killed", None, range(30)),
        ("sqlite_killed_reindexed", None, range(30)),
    ],
)
def test_bags_from_the_real_recorder(tmp_path, name, namespace, numbers):
    bag = recorded(name, tmp_path)
    before = snapshot(tmp_path)
    dataset = load_dataset([str(bag)], namespace=namespace)
    frames = everything(dataset)
    assert numbers_of(frames) == list(numbers)
    np.testing.assert_allclose(frames[:, 60, 10], [[255, 0, 0]] * len(numbers), atol=70)
    np.testing.assert_allclose(frames[:, 60, 85], [[0, 0, 255]] * len(numbers), atol=70)
    turn = -1 if namespace == "mouse2" else 1
    expected = np.array([command_of(number) for number in numbers]) * (1, turn)
    np.testing.assert_allclose(dataset.actions, expected, atol=1e-6)
    assert dataset.labelled.all()
    assert dataset.episode.tolist() == [0] * len(numbers)
    assert dataset.segment.tolist() == [int(name == "mcap_paused" and n > 12) for n in numbers]
    assert snapshot(tmp_path) == before


def test_the_empty_file_of_a_killed_recorder_is_refused_with_its_cause(tmp_path):
    with pytest.raises(UserError, match=r"is empty.*killed"):
        load_dataset([str(recorded("mcap_killed_default", tmp_path))])


def test_a_folder_passes_over_a_useless_bag_and_says_so(tmp_path, capsys):
    plain_bag(tmp_path / "good")
    empty = recorded("mcap_killed_default", tmp_path)
    assert len(load_dataset([str(tmp_path)])) == 10
    assert f"skipped: {empty} holds no messages" in capsys.readouterr().err
    with pytest.raises(UserError, match="holds no messages"):
        load_dataset([str(tmp_path / "good"), str(empty)])


def test_a_folder_passes_over_no_bag_that_a_choice_would_make_usable(tmp_path):
    plain_bag(tmp_path / "monday")
    with BagWriter(tmp_path / "no-teleop") as bag:
        bag.frame(0.0, image(1))
    with BagWriter(tmp_path / "tuesday") as bag:
        drive(bag, range(1, 6))
        new = types.typestore().types
        header = new["std_msgs/msg/Header"](new["builtin_interfaces/msg/Time"](0, 0), "")
        depth = new[types.IMAGE](header, 1, 1, "16UC1", 0, 2, np.zeros(2, np.uint8))
        bag.write(0.95, "camera/depth/image_rect_raw", depth)
    with pytest.raises(UserError, match=r"tuesday has several cameras.*--camera-topic.*move it"):
        load_dataset([str(tmp_path)])
    dataset = load_dataset([str(tmp_path)], camera_topic="camera/image_raw")
    assert headline(summarise(dataset)).endswith("15 unspecified; 1 bag skipped")

    with BagWriter(tmp_path / "wednesday", "mouse2") as bag:
        drive(bag, range(1, 6))
    with pytest.raises(UserError, match="wednesday has no camera topic"):
        load_dataset([str(tmp_path)], camera_topic="/camera/image_raw")


def test_several_bags_keep_their_own_episodes_segments_and_kinds(tmp_path):
    steps = [{"episode": 1, "driving": False}] * 2 + [{"episode": 1}, {"episode": 2}]
    marked = marked_bag(tmp_path / "marked", [{"kind": "recovery", **step} for step in steps])
    dataset = load_dataset([str(marked), f"static={plain_bag(tmp_path / 'plain', [8, 9])}"])
    assert numbers_of(everything(dataset)) == [1, 2, 3, 4, 8, 9]
    assert dataset.labelled.tolist() == [False, False, True, True, True, True]
    assert dataset.episode.tolist() == dataset.segment.tolist() == [0, 0, 0, 1, 2, 2]
    assert dataset.kind == ["recovery", "recovery", "static"]
    assert dataset.camera_sizes == ((16, 12),)
    assert [(s["name"], s["samples"]) for s in json.loads(json.dumps(dataset.sources))] == [
        ("marked", 2),
        ("plain", 2),
    ]


def test_frames_come_in_the_shape_of_their_indices(tmp_path):
    dataset = load_dataset([str(plain_bag(tmp_path / "bag"))], width=8, height=6)
    windows = dataset.read(np.array([[9, 0], [3, 3]]))
    assert windows.shape == (2, 2, 6, 8, 3)
    assert (windows[..., 0, 0, 0] // 5).tolist() == [[10, 1], [4, 4]]
    assert dataset.read([]).shape == (0, 6, 8, 3)


def test_the_fingerprint_follows_the_samples_and_not_the_place(tmp_path):
    bags = plain_bag(tmp_path / "a"), plain_bag(tmp_path / "b")
    bags += (plain_bag(tmp_path / "c", command=lambda number: command_of(number + 1)),)
    a, b, c = (load_dataset([str(bag)]).sources[0]["fingerprint"] for bag in bags)
    assert a == b != c


def test_idle_ends_are_trimmed_and_counted(tmp_path, capsys):
    moving = {6, 12}
    bag = plain_bag(tmp_path / "bag", range(20), lambda n: command_of(n) if n in moving else STOP)
    dataset = load_dataset([str(bag)])
    assert numbers_of(everything(dataset)[dataset.labelled]) == list(range(6, 13))
    assert "7 samples; other frames: 13 idle" in capsys.readouterr().err


def test_bags_that_give_no_sample_are_refused_with_the_reason(tmp_path):
    with pytest.raises(UserError, match=r"no samples.*3 in which no person drove"):
        load_dataset([str(marked_bag(tmp_path / "bag", [{"driving": False}] * 3))])


def test_a_bag_named_twice_is_refused(tmp_path):
    with pytest.raises(UserError, match="named twice"):
        load_dataset([str(plain_bag(tmp_path / "bag")), str(tmp_path)])


def test_a_copy_of_a_bag_is_counted_once(tmp_path, capsys):
    bag = plain_bag(tmp_path / "monday/p0")
    shutil.copytree(bag, tmp_path / "tuesday/again")
    copy = shutil.copyfile(bag / "p0_0.mcap", bag / "p0_0 (copy).mcap")
    for paths in [tmp_path], [copy, bag / "p0_0.mcap"]:
        assert len(everything(load_dataset(list(map(str, paths))))) == 10
        assert f"{copy} is a copy of {bag}" in capsys.readouterr().err


def test_copies_with_different_kinds_are_refused(tmp_path):
    copy = shutil.copyfile(plain_bag(tmp_path / "bag") / "bag_0.mcap", tmp_path / "b.mcap")
    with pytest.raises(UserError, match=r"b.mcap is a copy of .*bag: keep one"):
        load_dataset([f"single={tmp_path / 'bag'}", f"static={copy}"])


def write(path, images):
    with BagWriter(path) as bag:
        for step, frame in enumerate(images):
            bag.frame(step / 5, frame)
            bag.command(step / 5 + 0.1, command_of(step + 1))
    return str(path)


def test_bad_frames_are_skipped_and_counted_and_break_the_history(tmp_path, capsys):
    images = [to_jpeg(picture(number, 192, 144)) for number in range(1, 7)]
    images[1] = CompressedImage("png", cv2.imencode(".png", picture(2)[..., ::-1])[1])
    images[2], images[3] = CompressedImage("jpg", b""), CompressedImage("jpg", b"\xff\xd8 no")
    dataset = load_dataset([write(tmp_path / "bag", images)])
    assert numbers_of(everything(dataset)) == [1, 2, 5, 6]
    np.testing.assert_allclose(dataset.actions, [command_of(n) for n in (1, 2, 5, 6)])
    assert dataset.segment.tolist() == [0, 0, 1, 1]
    assert "bad frames skipped: 2" in capsys.readouterr().err


def test_frames_decoded_in_threads_keep_their_order_and_labels(tmp_path):
    noisy = np.random.default_rng(0).integers(0, 255, (240, 320, 3), np.uint8)
    images = []
    for number in range(1, 41):
        noisy[:80] = 5 * number
        images.append(to_jpeg(noisy if number % 15 else picture(number, 96, 72)))
    images[20] = CompressedImage("jpeg", bytes(50_000))
    dataset = load_dataset([write(tmp_path / "bag", images)])
    numbers = [*range(1, 21), *range(22, 41)]
    assert numbers_of(everything(dataset)) == numbers
    np.testing.assert_allclose(dataset.actions, [command_of(n) for n in numbers], atol=1e-6)
    assert np.bincount(dataset.segment).tolist() == [20, 19]


def test_a_camera_with_no_usable_frame_is_refused_with_the_fix(tmp_path):
    depth = RawImage(4, 4, "32FC1", 16, bytes(64))
    with pytest.raises(UserError, match=r"no usable frame.*32FC1.*set the camera"):
        load_dataset([write(tmp_path / "bag", [depth] * 3)])


def test_a_fast_camera_is_read_at_the_models_rate(tmp_path):
    with BagWriter(tmp_path / "bag") as bag:
        for step in range(48):
            bag.frame(step / 30, image(step))
            bag.command(step / 30, command_of(step))
        drive(bag, [48], 1.6)
    dataset = load_dataset([str(bag.path)])
    assert numbers_of(everything(dataset)) == list(range(0, 49, 6))
    np.testing.assert_allclose(dataset.actions[:8], [command_of(n) for n in range(3, 48, 6)], 1e-6)
