"""What the rollout does to the files of one robot, with no Ansible in between."""

import os
import re
import sys

import pytest

from programs import ROOT, needs
from tiny_model import tiny_model

sys.path += [str(ROOT / "deploy"), str(ROOT / "deploy/robot")]
import bags
import fetch_bags
import models

from boxpush_core.errors import UserError

# Stands in for ssh: runs rsync's far end here, with a log.
LINK = 'exec rsync "--log-file=$0" "${@:3}"'


@pytest.fixture
def push(tmp_path):
    def push(forward, damage=lambda content: content):
        upload = tmp_path / ".upload"
        tiny_model(upload, forward=forward)
        sha256 = bags.sha256_of(upload)
        upload.write_bytes(damage(upload.read_bytes()))
        models.install(tmp_path, upload, sha256, at=0)
        return sha256

    return push


def in_use(folder):
    return models.history(folder)[-1].sha256


def test_rollbacks_step_back_through_the_different_models(tmp_path, push):
    first, second, _, _ = push(0.1), push(0.2), push(0.3), push(0.3)
    for expected in second, first:
        models.undo(tmp_path)
        assert in_use(tmp_path) == expected
    models.undo(tmp_path)
    assert models.history(tmp_path) == []  # So it starts with base.
    with pytest.raises(UserError, match="no earlier model"):
        models.undo(tmp_path)


def test_a_later_push_counts_as_later_whatever_the_laptops_clock_says(tmp_path, push):
    push(0.1), push(0.2)
    first, second = models.history(tmp_path)
    assert first.at < second.at


def test_a_damaged_upload_or_one_that_is_no_model_changes_nothing(tmp_path, push):
    push(0.1)
    before = list(tmp_path.iterdir())
    with pytest.raises(UserError, match="wrong checksum"):
        push(0.2, damage=lambda content: content[:-1])
    upload = tmp_path / ".upload"
    upload.write_text("notes")
    with pytest.raises(UserError, match="not a TFLite model"):
        models.install(tmp_path, upload, bags.sha256_of(upload), at=0)
    assert list(tmp_path.iterdir()) == before


def test_no_rollback_to_a_model_that_the_card_has_damaged(tmp_path, push):
    _, second = push(0.1), push(0.2)
    (tmp_path / models.history(tmp_path)[0].file_name).write_bytes(b"")
    with pytest.raises(UserError, match="wrong checksum"):
        models.undo(tmp_path)
    assert in_use(tmp_path) == second


@pytest.fixture
def recorded(tmp_path):
    """The file of a bag whose recorder was killed long ago."""
    path = tmp_path / "robot/run/0.mcap"
    path.parent.mkdir(parents=True)
    path.write_bytes(os.urandom(2_000_000))
    os.utime(path, (1, 1))
    return path


def test_a_bag_is_finished_once_nothing_writes_to_it(recorded):
    folder = recorded.parents[1]
    with recorded.open("rb"):
        assert list(bags.survey(folder)["finished"]) == ["run"]
    with recorded.open("ab"):
        assert bags.survey(folder)["recording"] == ["run"]
    recorded.touch()  # As between two files of a split bag.
    assert bags.survey(folder)["recording"] == ["run"]


def test_a_bag_that_changed_since_it_was_copied_is_not_freed(recorded):
    folder = recorded.parents[1]
    copied = bags.survey(folder)["finished"]
    recorded.with_name("metadata.yaml").write_text("reindexed")
    assert bags.free(folder, copied) == 0
    assert recorded.exists()


@pytest.fixture
def fetch(tmp_path, recorded):
    def fetch(sha256=None):
        files = {"0.mcap": sha256 or bags.sha256_of(recorded)}
        ssh = ["bash", "-c", LINK, str(tmp_path / "it's the.log")]
        return fetch_bags.fetch(ssh, f"robot:{recorded.parents[1]}", "run", files, tmp_path / "out")

    return fetch


@needs("rsync")
def test_half_a_copy_is_no_bag_and_is_resumed(tmp_path, recorded, fetch):
    whole, sha256 = recorded.read_bytes(), bags.sha256_of(recorded)
    recorded.write_bytes(b"garbled" + whole[7:1_500_000])
    with pytest.raises(OSError, match="wrong checksum"):
        fetch(sha256)
    assert not (tmp_path / "out/run").exists()

    recorded.write_bytes(whole)
    assert fetch(sha256)
    assert (tmp_path / "out/run/0.mcap").read_bytes() == whole
    sent = re.findall(r"sent ([\d,]+) bytes", (tmp_path / "it's the.log").read_text())
    assert int(sent[-1].replace(",", "")) < 600_000


@needs("rsync")
def test_every_kind_of_bag_is_pulled_wherever_it_lies_and_then_freed(tmp_path):
    robot, out = tmp_path / "robot", tmp_path / "out"
    bare = {
        "a.mcap": "a",
        "B.MCAP": "B",
        "c.Db3": "c",
        "c.Db3-wal": "c",
        "#d [1]*.bag": "#d [1]*",
        "e_0.mcap.zstd": "e",
        "e_1.mcap": "e",
        "f.bag.active": "f",
        "caf\udce9.mcap": "caf\udce9",  # Latin-1
    }
    copies = {name: f"{folder}/{name}" for name, folder in bare.items()}
    copies |= {name: name for name in ("g/1.BAG", "g/[h]/i/x.db3", "g/h/i/x.db3", "g/notes.txt")}
    copies["a/0.mcap"] = "a.2/0.mcap"
    for name in [*copies, "notes.txt"]:
        (robot / name).parent.mkdir(parents=True, exist_ok=True)
        (robot / name).write_bytes(os.fsencode(name))
        os.utime(robot / name, (1, 1))

    finished = bags.survey(robot)["finished"]
    ssh = ["bash", "-c", LINK, str(tmp_path / "log")]
    for name, files in finished.items():
        assert fetch_bags.fetch(ssh, f"robot:{robot}", name, files, out)
    arrived = {path: path.read_bytes() for path in out.rglob("*") if path.is_file()}
    assert arrived == {out / copy: os.fsencode(name) for name, copy in copies.items()}
    assert bags.free(robot, finished) == len(finished)
    assert [path.name for path in robot.rglob("*") if path.is_file()] == ["notes.txt"]


def test_a_bare_file_is_finished_unless_it_is_open_or_another_part_may_follow(tmp_path):
    for name in "done.mcap", "split_0.mcap":
        (tmp_path / name).write_bytes(b"new")
    with (tmp_path / "open.mcap").open("wb"):
        found = bags.survey(tmp_path)
    assert ([*found["finished"]], found["recording"]) == (["./done"], ["./open", "./split"])


@needs("rsync")
def test_another_bag_of_the_same_name_overwrites_nothing(tmp_path, recorded, fetch):
    first = recorded.read_bytes()
    assert [fetch(), fetch()] == [True, False]
    recorded.write_bytes(b"a later run")
    assert [fetch(), fetch()] == [True, False]
    assert (tmp_path / "out/run/0.mcap").read_bytes() == first
    assert (tmp_path / "out/run.2/0.mcap").read_bytes() == b"a later run"
