import json
import os

import cv2
import pytest

from boxpush_core.bag_writer import BagWriter
from boxpush_core.bags.bag import find_bags
from boxpush_core.errors import UserError
from boxpush_core.images import RawImage, to_jpeg
from boxpush_eval.overhead.footage import from_bag, from_video
from boxpush_eval.overhead.scoring import score
from boxpush_eval.overhead.setup import Setup, parse_colours, parse_corners
from overhead_drawing import CORNER_WORDS, CORNERS, delivery, draw, write_video

LOCATED = "--corners", *CORNER_WORDS


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    frames = [frame for frame in delivery() for _ in range(3)][:-2]
    return write_video(
        tmp_path_factory.mktemp("video") / os.fsdecode(b"caf\xe9 1.mp4"), frames, fps=15
    )


def check(run):
    assert (run["robots"], run["delivered"], run["robots_lost"]) == (1, 1, 0)
    assert run["boxes"] == 2
    assert run["seconds"] == pytest.approx(4, abs=0.01)
    assert run["delivery_times_s"] == [pytest.approx(2, abs=0.21)]
    assert run["travel_m"] == pytest.approx(0.8, rel=0.04)


def test_a_video_is_scored_and_its_count_corrected(boxpush, video, tmp_path):
    (run,) = boxpush.json("score", "--video", video, *LOCATED, "--out", "first")["runs"]
    check(run)
    out = tmp_path / "first"
    assert json.loads((out / "results.json").read_text())["runs"] == [run]
    assert cv2.VideoCapture(str(out / "annotated.mp4")).get(cv2.CAP_PROP_FRAME_COUNT) == 21
    assert (out / "robots.csv").read_text().splitlines()[1].startswith("7,0.")
    assert cv2.imread(str(out / "congestion.png")).std() > 0

    (out / "counts.csv").write_text((out / "counts.csv").read_text().replace("4.0,1", "4.0,2"))
    (again,) = boxpush.json("score", "--video", video, *LOCATED, "--counts", out / "counts.csv")[
        "runs"
    ]
    assert (again["delivered"], again["corrected"]) == (2, True)
    assert again["travel_m"] == run["travel_m"]
    assert again["recording"] == run["recording"] is not None


def test_a_refusal_keeps_its_cause_and_the_users_empty_folder(boxpush, video, tmp_path):
    for out in (".", "new"):
        assert "check --start" in boxpush.refusal(
            "score", "--video", video, "--start", 60, "--out", out
        )
        assert not any(tmp_path.iterdir())


def test_a_bag_is_scored_by_its_overhead_camera(boxpush, tmp_path):
    with BagWriter(tmp_path / "bag", "overhead") as bag:
        for number, frame in enumerate(delivery()):
            bag.frame(1000 + number / 5, to_jpeg(frame))
    check(boxpush.json("score", "--bags", "bag", *LOCATED)["runs"][0])


def test_a_bag_with_a_damaged_frame_and_a_clock_step(tmp_path):
    with BagWriter(tmp_path / "bag") as bag:
        for time_s in 50, 50.2, 10, 10.2:
            bag.frame(time_s, RawImage.from_rgb(draw()[:8, :8].copy()))
        bag.frame(10.4, RawImage(8, 8, "rgb8", 24, b"short"))
    (bag,) = find_bags(tmp_path / "bag")
    footage = from_bag(bag)
    assert [time_s for time_s, _ in footage.read()] == pytest.approx([0, 0.2, 0.4])
    assert footage.notes[0].startswith("bad frames skipped: 1")
    with pytest.raises(UserError, match="--camera-topic one of /camera/image_raw"):
        from_bag(bag, "other")


def test_only_the_chosen_span_is_scored(video, tmp_path):
    run = score(from_video(video), Setup(corners=CORNERS), tmp_path, start_s=1, seconds=2)
    assert run.seconds == pytest.approx(2, abs=0.01)
    assert run.delivery_times_s == (pytest.approx(1, abs=0.21),)


def test_counts_alone_make_a_run(boxpush, tmp_path):
    (tmp_path / "hand.csv").write_text("seconds,delivered\n10,1\n20,4\n30,5\n")
    (run,) = boxpush.json("score", "--counts", "hand.csv", "--robots", 3)["runs"]
    assert (run["robots"], run["boxes_per_minute"], run["travel_m"]) == (3, 10, None)


def test_a_still_has_the_videos_pixels(boxpush, video, tmp_path):
    boxpush.json("score", "--video", video, "--still", "first.png")
    assert cv2.absdiff(cv2.imread(str(tmp_path / "first.png"))[..., ::-1], delivery()[0]).mean() < 3


def test_refusals_leave_nothing_behind(boxpush, video, tmp_path):
    (tmp_path / "text.mp4").write_text("not a video")
    assert "nothing to score" in boxpush.refusal("score")
    assert "no video that can be read" in boxpush.refusal("score", "--video", "text.mp4")
    assert "--corners" in boxpush.refusal("score", "--video", video, "--out", "out")
    assert not (tmp_path / "out").exists()


def test_pixels_as_people_write_them():
    assert parse_corners("(30, 30), (730,30); [730 730] 30.0,730") == CORNERS
    assert parse_colours("red=1,2 yellow = 3, 4") == {"red": (1, 2), "yellow": (3, 4)}
    for text in "1,2 3,4", "30,30 30,730 730,730 730,30", "a,b", "nan,0 9,0 9,9 0,9":
        with pytest.raises(UserError):
            parse_corners(text)
    with pytest.raises(UserError, match="NAME=X,Y"):
        parse_colours("1,2")
