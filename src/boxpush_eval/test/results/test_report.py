import csv
import json
import os
from dataclasses import replace

import numpy as np
import pytest
from matplotlib.figure import Figure

from boxpush_core import cli
from boxpush_core.errors import UserError
from boxpush_eval import results
from boxpush_eval.results import charts
from boxpush_eval.results.reading import read_runs
from boxpush_eval.results.report.comparison import compare
from boxpush_eval.results.tables import summary_table
from browser import opened


def run(delivered, seed, condition="a", **changes):
    """A run of one minute, so that its throughput is `delivered`."""
    times_s = tuple(np.linspace(1, 60, delivered).tolist())
    made = results.Run(
        condition, "collection", True, 10, seed, 28, 60.0, times_s, 0, 5.0 + delivered
    )
    return replace(made, **changes)


def saved(folder, runs):
    folder.mkdir(parents=True)
    results.save(runs, folder)
    return str(folder)


def test_unlike_runs_are_never_pooled_unasked(tmp_path):
    one = saved(tmp_path / "one", [run(5, 0, model_sha256="aa" * 32)])
    two = saved(tmp_path / "two", [run(6, 0, model_sha256="bb" * 32)])
    real = saved(tmp_path / "real", [run(7, None, model_sha256="aa" * 32)])

    def conditions(*arguments):
        return [each.condition for each in read_runs(arguments)]

    assert conditions(one, two) == ["a (aaaaaaaa)", "a (bbbbbbbb)"]
    assert conditions(one, real) == ["a (simulated)", "a (real)"]
    assert conditions(f"both={one}", f"both={two}") == ["both", "both"]
    assert conditions(one, one) == ["a"]
    assert len(compare([run(5, 0), run(5, 0, steady=False), run(5, 0, task="colour")])) == 3


def test_arenas_that_share_a_name_are_never_compared(tmp_path):
    near = saved(tmp_path / "near", [run(9, 0, arena_sha256="aa" * 32)])
    far = saved(tmp_path / "far", [run(2, 1, arena_sha256="bb" * 32)])
    older = saved(tmp_path / "older", [run(5, 2)])
    smaller = saved(tmp_path / "smaller", [run(5, 3, boxes=10)])

    def sections(*arguments):
        return {c.task: [g.condition for g in c.groups] for c in compare(read_runs(arguments))}

    assert sections(f"x={near}", f"x={far}", older) == {
        "collection (28 boxes, arena aaaaaaaa)": ["x"],
        "collection (28 boxes, arena bbbbbbbb)": ["x"],
        "collection (28 boxes, arena not recorded)": ["a"],
    }
    assert sections(near, older) == {"collection": ["a", "a (arena not recorded)"]}
    assert len(sections(older, smaller)) == 2


def test_runs_of_other_code_stay_apart_and_a_repeat_is_no_second_observation(tmp_path):
    codes = "aa" * 32, "bb" * 32, None
    folder = saved(tmp_path / "runs", [run(5, 0, code_sha256=code) for code in codes])

    found = [each.condition for each in read_runs([folder])]

    assert found == ["a (code aaaaaaaa)", "a (code bbbbbbbb)", "a (older code)"]
    assert len(read_runs([f"all={folder}"])) == 1


def test_the_terminal_shows_the_same_interval_as_the_page():
    assert "32.0 ± 5.0" in summary_table([run(n, n) for n in (30, 32, 34)])


def test_time_limits_stay_apart_where_they_would_be_pooled(tmp_path):
    runs = [run(5, 0, limit_s=30.0), run(9, 0, limit_s=120.0), run(7, 0, limit_s=9.0, steady=False)]

    found = read_runs([saved(tmp_path / "runs", runs)])

    assert [each.condition for each in found] == ["a (30 s)", "a (120 s)", "a"]


def test_a_name_does_not_pool_the_drivers_of_one_folder(tmp_path):
    demo = saved(tmp_path / "demo", [run(28, 0, "model"), run(1, 0, "random")])

    runs = read_runs([f"before={demo}"])

    assert [each.condition for each in runs] == ["before: model", "before: random"]


def test_a_film_that_was_scored_again_is_one_run(tmp_path):
    def scored(name, delivered, **changes):
        film = {"recording": "one", "source": f"{name}.mp4"} | changes
        return saved(tmp_path / name, [run(delivered, None, **film)])

    first, moved, again = scored("first", 5), scored("moved", 5), scored("again", 6)
    by_hand, other = scored("hand", 7, corrected=True), scored("other", 8, recording="two")

    assert [each.delivered for each in read_runs([first, moved, other])] == [5, 8]
    assert [each.delivered for each in read_runs([first, again, by_hand])] == [7]
    assert len(read_runs([f"camera={first}", f"person={by_hand}"])) == 2
    with pytest.raises(UserError, match=r"first\.mp4 was scored more than once"):
        read_runs([first, again])


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda document: document.update(format_version=2), "newer boxpush"),
        (lambda document: document.pop("runs"), "holds no results"),
        (lambda document: document["runs"][0].update(seconds=0), "runs.0"),
        (lambda document: document["runs"][0].update(robots="many"), "runs.0.robots"),
        (lambda document: document["runs"][0].update(travel_m=np.nan), "runs.0.travel_m is nan"),
        (lambda document: document["runs"][0].update(stuck_s=np.inf), "runs.0.stuck_s"),
        (lambda document: document["runs"][0].update(robots=-1), "runs.0.robots"),
        (lambda document: document["runs"][0].update(delivery_times_s=[np.nan]), "times_s"),
        (lambda document: document["runs"][0].update(delivery_times_s=[9, 3]), "times_s"),
        (lambda document: document["runs"][0].update(delivery_times_s=[99]), "times_s"),
        (lambda document: document["runs"].clear(), "holds no runs"),
    ],
)
def test_bad_results_are_refused(tmp_path, change, cause):
    document = results.as_document([run(5, 0)])
    change(document)
    (tmp_path / "results.json").write_text(json.dumps(document))

    with pytest.raises(UserError, match=cause):
        read_runs([str(tmp_path)])


def test_names_in_latin_1_are_reported(tmp_path):
    name = os.fsdecode("Übung".encode("latin-1"))
    folder = saved(tmp_path / name, [run(5, None, task=name, source=name)])

    assert cli.main(["report", f"{name}={folder}", "--out", f"{folder}/report"]) == 0
    assert b"\xdcbung" in (tmp_path / name / "report/runs.csv").read_bytes()


def test_the_page_and_its_files(boxpush, tmp_path):
    hostile = "=<img src=x> $\\bad$ é"
    saved(tmp_path / "all/fast", [run(n, n, "fast") for n in (30, 32, 34)])
    saved(tmp_path / "all/slow", [run(n, None, hostile, travel_m=None) for n in (10, 11, 12)])

    document = boxpush.json("report", "all", "--out", "out")

    assert [group["boxes_per_minute"] for group in document["groups"]] == [32, 11]
    with opened(tmp_path / "out/report.html") as page:
        groups = page.locator(".groups tr").all_inner_texts()
        assert groups[1].split("\t")[:4] == ["fast", "10", "3", "32.0 ± 5.0"]
        assert groups[2].startswith(hostile)
        assert "first is faster" in page.locator(".tests").inner_text()
        assert page.locator("img").count() == 3
    with (tmp_path / "out/runs.csv").open(encoding="utf-8-sig") as file:
        assert [row["condition"] for row in csv.DictReader(file)][2:4] == ["fast", f"'{hostile}"]
    for name in ("throughput", "progress", "travel"):
        assert (tmp_path / f"out/{name}-1.pdf").read_bytes().startswith(b"%PDF")


def test_a_legend_of_long_names_fits_its_figure():
    figure, names = Figure(figsize=(9.5, 4), layout="constrained"), [c * 50 for c in "abc"]
    charts.add_legend(figure, charts.palette(names), names, columns=3)
    (legend,) = figure.legends
    assert legend.get_window_extent().width <= figure.bbox.width
