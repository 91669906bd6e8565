import unicodedata
from pathlib import Path

import numpy as np
import pytest

from boxpush_core.errors import UserError
from boxpush_core.labels.marks import STATIC_MIX
from boxpush_training.data.dataset import load_dataset
from boxpush_training.data.dataset_file import parse_argument
from sample_bags import command_of, marked_bag, numbers_of, plain_bag, recorded


@pytest.fixture
def load(tmp_path):
    """The numbers of a dataset file's samples. Its bag `marked` has three episodes of four."""
    kinds = "single", "static", "static"
    steps = [{"episode": number, "kind": kind} for number, kind in enumerate(kinds, 1)]
    marked_bag(tmp_path / "marked", [step for step in steps for _ in range(4)])
    plain_bag(tmp_path / "plain", range(21, 31))

    def load(text, encoding="utf-8"):
        (tmp_path / "set.yaml").write_bytes(text.encode(encoding))
        load.dataset = load_dataset([str(tmp_path / "set.yaml")])
        return numbers_of(load.dataset.read(np.flatnonzero(load.dataset.labelled)))

    return load


def test_paths_count_from_the_file_and_kinds_override_the_marks(load):
    assert load(
        "bags: [recovery=plain, {path: marked, kind: \N{FULLWIDTH LATIN CAPITAL LETTER D}ynamic}]"
    ) == [
        *range(21, 31),
        *range(1, 13),
    ]
    assert load.dataset.kind == ["recovery", "dynamic", "dynamic", "dynamic"]


def test_episodes_and_spans_are_left_out_and_no_window_crosses_them(load):
    text = """
bags:
  - path: marked
    leave_out: {episodes: 2}
  - path: plain
    leave_out:
      spans: [{to_s: 0.1}, {from_s: 0.6, to_s: 1.0}, {from_s: 1.8}]
"""
    assert load(text) == [1, 2, 3, 4, 9, 10, 11, 12, 22, 23, 27, 28, 29]
    assert load.dataset.segment.tolist() == [0] * 4 + [1] * 4 + [2] * 2 + [3] * 3


def test_driving_is_not_lost_for_good_by_one_press_of_start(load, tmp_path, capsys):
    steps = [{}, {}, {"driving": False}, {}, {"episode": 1}, {}]
    marked_bag(tmp_path / "late", steps)
    assert load("bags: late") == [5]
    assert "keep_outside_episodes: true" in capsys.readouterr().err
    assert load("bags: {path: late, keep_outside_episodes: true}") == [1, 2, 4, 5, 6]
    assert load.dataset.episode.tolist() == [1, 1, 2, 0, 3]
    assert load.dataset.segment.tolist() == [0, 0, 1, 2, 3]
    np.testing.assert_allclose(load.dataset.actions, [command_of(n) for n in (1, 2, 4, 5, 6)])


def test_the_mix_takes_exactly_so_many_of_each_kind(load, capsys):
    assert load("bags: [marked, static=plain]\nmix: {static: 1e1}") == [*range(5, 13), 21, 22]
    assert "4 beyond the mix" in capsys.readouterr().err


def test_a_lab_names_its_own_kinds(load, tmp_path):
    marked_bag(tmp_path / "own", [{"episode": 1, "kind": "corner"}] * 4)
    assert load("bags: [own, low-light=plain]\nmix: {Corner: 2, low-light: 1}") == [1, 2, 21]
    assert load.dataset.kind == ["corner", "low-light"]
    with pytest.raises(UserError, match=r"1 cornr samples.*do hold \(corner\)"):
        load("bags: own\nmix: {cornr: 1}")


def test_one_bag_may_be_named_for_each_of_its_robots_or_parts(load, tmp_path):
    recorded("mcap_two_robots", tmp_path)
    robots = [f"{{path: mcap_two_robots, namespace: mouse{number}}}" for number in (1, 2)]
    assert load(f"bags: [{', '.join(robots)}]") == [*range(40), *range(40)]
    text = """
bags:
  - {path: plain, kind: single, leave_out: {spans: {from_s: 1}}}
  - {path: plain, kind: static, leave_out: {spans: {to_s: 0.9}}}
"""
    assert load(text) == list(range(21, 31))
    assert load.dataset.kind == ["single", "static"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("accents", ["NFC", "NFD"])
def test_a_file_from_another_system_reads_the_same(load, tmp_path, encoding, accents):
    plain_bag(tmp_path / "été" / "día 1", [7])
    text = unicodedata.normalize(accents, "bags:\r\n  - été\\día 1\r\nmix:\r\n")
    assert load(text, encoding) == [7]


@pytest.mark.parametrize(
    "name", ["2025-03-01", "007", "1.10", "12.000", "true", "speed=2", "a.yaml"]
)
def test_a_folder_keeps_its_name_whatever_it_looks_like(load, tmp_path, name):
    plain_bag(tmp_path / name, [7])
    assert load(f"bags:\n  - {name}") == [7]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("bags: [marked]\nmix: {static: 9}", "asks for 9 static samples.*hold 8"),
        ("bags: [plain]\nmix: {static: 1}", "hold 0.*the 10 without one"),
        ("bags: [marked]\nmix: {statik: 1}", "did you mean 'static'"),
        ("bags: [marked]\nmix: {static: 1, Static: 2}", "twice"),
        ("bags: [marked]\nmix: {static: 0.5}", "integer"),
        ("bags: [marked]\nmix: {static: 2.000}", "mix.static: '2.000' can be read in two ways"),
        ("bags: [statc=marked]", "did you mean 'static'"),
        ("bags: [{path: marked, leaveout: {}}]", "did you mean 'leave_out'"),
        ("bags: [marked]\nmixx:", "did you mean 'mix'"),
        ("bags: [{path: marked, leave_out: {episodes: [4]}}]", "no episode 4.*its 3"),
        ("bags: [{path: plain, leave_out: {spans: [{from_s: 60}]}}]", r"from 60 s.*lasts 2\.0 s"),
        ("bags: [{path: plain, leave_out: {spans: [{from_s: 2, to_s: 1}]}}]", "must be after"),
        ("bags: [{path: ., leave_out: {episodes: [1]}}]", "holds 2 bags"),
        ("bags: [gone]", "gone: no such bag"),
        ("bags: []", "names no bags"),
        ("", "bags: this key is missing"),
    ],
)
def test_a_mistake_names_its_cause(load, text, words):
    with pytest.raises(UserError, match=words):
        load(text)


def test_the_manuals_example_is_valid(tmp_path):
    manual = (Path(__file__).parents[4] / "docs" / "data.md").read_text("utf-8")
    (tmp_path / "set.yaml").write_text(manual.split("```yaml")[1].split("```")[0])
    dataset = parse_argument(str(tmp_path / "set.yaml"))
    assert (dataset.mix, dataset.bags[1].leave_out.episodes) == (STATIC_MIX, (2, 7))
