import os
import time

import numpy as np
import pytest

from boxpush_core.bag_writer import BagWriter
from boxpush_core.command import Command
from boxpush_core.errors import UserError
from boxpush_core.images import RawImage
from boxpush_training.data import sample_cache
from boxpush_training.data.dataset import load_dataset
from sample_bags import command_of, plain_bag


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("BOXPUSH_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache" / "samples"


@pytest.fixture
def bag(tmp_path):
    return plain_bag(tmp_path / "bag")


def files(cache):
    return {path.name: path.stat().st_ino for path in cache.iterdir()}


def test_a_second_load_reads_the_cache_and_repeats_the_notes(bag, cache, capsys):
    os.truncate(bag / "bag_0.mcap", 8000)
    first, written, notes = load_dataset([str(bag)]), files(cache), capsys.readouterr().err
    assert load_dataset([str(bag)]).sources == first.sources
    assert files(cache) == written
    assert capsys.readouterr().err == notes != ""


def test_each_yuv_range_has_its_own_frames(tmp_path):
    with BagWriter(tmp_path / "yuv") as writer:
        for step in range(10):
            writer.frame(step / 5, RawImage(2, 2, "yuyv", 4, bytes([235, 128, 90 + step, 128] * 2)))
            writer.command(step / 5 + 0.1, Command(0.1, 0.0))
    for yuv_range, level in [("limited", 255), ("full", 235)]:
        dataset = load_dataset([str(tmp_path / "yuv")], yuv_range=yuv_range)
        assert dataset.read([0]).max() == level


def test_a_change_that_keeps_size_and_mtime_is_noticed(bag, cache, tmp_path):
    earlier = load_dataset([str(bag)])
    other = plain_bag(tmp_path / "other" / "bag", range(11, 21), lambda _: Command(0.2, 0.0))
    before = (bag / "bag_0.mcap").stat()
    (bag / "bag_0.mcap").write_bytes((other / "bag_0.mcap").read_bytes())
    os.utime(bag / "bag_0.mcap", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert (bag / "bag_0.mcap").stat().st_size == before.st_size
    assert load_dataset([str(bag)]).actions[:, 0] == pytest.approx(0.2)
    assert len(files(cache)) == 1
    assert earlier.read([0])[0, 0, 0, 0] == 5  # A training that runs is not disturbed.


def test_each_setting_has_its_own_entry(bag):
    assert load_dataset([str(bag)]).read([0]).shape == (1, 72, 96, 3)
    assert load_dataset([str(bag)], width=32).read([0]).shape == (1, 72, 32, 3)
    assert len(load_dataset([str(bag)], rate_hz=2.5)) == 5


def test_a_kind_given_once_is_not_remembered(bag):
    assert load_dataset([f"static={bag}"]).kind == ["static"]
    assert load_dataset([str(bag)]).kind == ["unspecified"]


def test_changed_code_reads_the_bag_again(bag, cache, monkeypatch):
    held, written = load_dataset([str(bag)]), files(cache)
    monkeypatch.setattr(sample_cache, "_code_digest", lambda: "next release")
    assert load_dataset([str(bag)]).sources == held.sources
    assert files(cache) != written


@pytest.mark.parametrize("kept", [0, 5, 100_000, -20, -1])
def test_a_damaged_entry_is_made_again(bag, cache, kept):
    load_dataset([str(bag)])
    (entry,) = cache.iterdir()
    entry.write_bytes(entry.read_bytes()[:kept])
    assert load_dataset([str(bag)]).actions[-1] == pytest.approx(command_of(10))


def test_no_flipped_bit_or_zeroed_block_is_served(bag, cache):
    whole = load_dataset([str(bag)])
    frames, random = whole.read(range(10)), np.random.default_rng(0)
    for number in range(20):
        (entry,) = cache.iterdir()
        content = np.fromfile(entry, np.uint8)
        at = random.integers(frames.nbytes) if number % 2 else -random.integers(1, 2500)
        if number % 4 < 2:
            content[at] ^= 1 << random.integers(8)
        else:
            content[at:][:512] = 0
        content.tofile(entry)
        dataset = load_dataset([str(bag)])
        np.testing.assert_array_equal(dataset.read(range(10)), frames)
        np.testing.assert_array_equal(dataset.actions, whole.actions)


def test_a_damaged_frame_is_not_replaced_by_one_of_a_changed_bag(bag, cache, tmp_path):
    dataset = load_dataset([str(bag)])
    os.truncate(*cache.iterdir(), 0)
    (plain_bag(tmp_path / "other" / "bag", range(11, 21)) / "bag_0.mcap").replace(
        bag / "bag_0.mcap"
    )
    with pytest.raises(UserError, match="damaged while in use"):
        dataset.read([0])


def test_what_was_long_unused_is_removed(bag, cache):
    cache.mkdir(parents=True)
    for name, days in (("old", 31), ("recent", 29), (".abandoned", 2), (".being-written", 0)):
        (cache / name).touch()
        os.utime(cache / name, (time.time() - days * 86400,) * 2)
    load_dataset([str(bag)])
    assert {"old", "recent", ".abandoned", ".being-written"} - {*files(cache)} == {
        "old",
        ".abandoned",
    }
