from pathlib import Path

import numpy as np
import pytest

from boxpush_core import cli
from boxpush_core.bag_writer import BagWriter
from boxpush_core.command import STOP
from boxpush_core.labels.marks import Action, Verdict
from browser import opened
from sample_bags import command_of, marked_bag, numbers_of, plain_bag, recorded, snapshot

HOSTILE = "<img src=x onerror=alert(1)>\x1b[2J"


@pytest.fixture
def marked(tmp_path):
    verdicts = Verdict(Action.SAVE, 1), Verdict(Action.DISCARD, 2), Verdict(2, 0, 101.2, 101.4)
    first = {"episode": 1, "kind": "static", "view": "direct"}
    steps = [{**first, "linear": 0.0, "angular": 0.0}] * 4 + [first] * 5 + [{"episode": 2}] * 3
    steps += [{"episode": 3, "kind": HOSTILE, "verdicts": verdicts}] * 2
    return marked_bag(tmp_path / "marked", steps)


def test_json_and_npz_hold_what_training_would_see(boxpush, marked, tmp_path):
    paused = recorded("mcap_paused", tmp_path)
    document = boxpush.json("inspect", "--bags", marked, f"single={paused}", "--npz", "seen.npz")
    numbers = [5, 6, 8, 9, 13, 14, *range(13), *range(28, 40)]
    assert document["samples"] == len(numbers)
    assert document["kinds"] == {"static": 4, HOSTILE: 2, "single": 25}
    first, crashed, with_gap = document["episodes"]
    assert (first["view"], first["ending"], first["idle_s"]) == ("direct", "saved", 0.8)
    assert first["spans_s"] == [[0.8, 1.0], [1.4, 1.6]]
    assert (crashed["number"], crashed["ending"], with_gap["gaps"]) == (3, "open", 1)
    assert [episode["why_empty"] for episode in document["empty_episodes"]] == ["discarded"]
    assert document["bags"][0]["other_frames"] == {"idle": 4, "discarded": 3, "erased": 1}
    assert document["bags"][1]["camera_hz"] == pytest.approx(5.0, abs=0.01)
    with np.load(tmp_path / "seen.npz") as seen:
        assert (seen["frames"].shape, seen["frames"].dtype) == ((31, 72, 96, 3), np.uint8)
        assert numbers_of(seen["frames"]) == numbers
        np.testing.assert_allclose(seen["actions"], [command_of(n) for n in numbers], atol=1e-6)
        assert seen["episode"].tolist() == [0] * 4 + [1] * 2 + [2] * 25


def test_the_page_in_a_browser(marked, tmp_path, capfd):
    assert cli.main(["inspect", "--bags", str(marked), "--out", str(tmp_path / "out")]) == 0
    text = capfd.readouterr().out
    assert "5.0 Hz" in text
    assert "6 samples (0.0 min) in 2 episodes" in text
    assert "\x1b" not in text
    with opened(tmp_path / "out" / "inspect.html") as page:
        assert "<img src=x onerror=alert(1)>" in page.inner_text("#headline")
        strips = [episode.locator("img").count() for episode in page.locator(".episode").all()]
        assert strips == [4, 3, 2]
        shades = page.locator("#e1-1 .shade title").all_text_contents()
        assert shades == ["Frames idle at an episode's ends", "Frames erased"]
        assert page.locator("#e1-1 .line").first.evaluate("line => line.getTotalLength()") > 400
        bars = page.locator(".histogram.axis0 title").all_text_contents()
        assert sum(int(bar.split()[0]) for bar in bars) == 6
        page.click("table a >> nth=2")
        assert page.locator(":target h3").text_content().startswith("Episode 3")


def test_a_bag_with_no_samples_can_still_be_looked_at(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    plain_bag(tmp_path / "bag", command=lambda _: STOP)
    assert cli.main(["inspect", "--bags", "bag", "--npz", "none.npz"]) == 0
    assert "10 idle" in capfd.readouterr().err
    assert np.load("none.npz")["frames"].shape == (0, 72, 96, 3)
    assert "data:image/jpeg" in Path("runs/inspect-1/inspect.html").read_text()


def test_the_page_is_not_written_into_the_bag(tmp_path, monkeypatch):
    monkeypatch.chdir(plain_bag(tmp_path / "bag"))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    before = snapshot(tmp_path / "bag")
    assert cli.main(["inspect", "--bags", "."]) == 0
    assert snapshot(tmp_path / "bag") == before


def test_mistakes_get_one_line(boxpush, tmp_path):
    with BagWriter(tmp_path / "blind") as bag:
        bag.command(0.0, STOP)
    assert "gone: no such bag" in boxpush.refusal("inspect", "--bags", "gone")
    assert "blind has no camera" in boxpush.refusal("inspect", "--bags", "blind")
    taken = "blind/bag.npz"
    (tmp_path / taken).touch()
    assert "already exists" in boxpush.refusal("inspect", "--bags", "blind", "--npz", taken)
    assert not (tmp_path / "runs").exists()
