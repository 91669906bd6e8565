import csv
import json
from dataclasses import replace

import numpy as np
import pytest
import scipy.stats
from hypothesis import given
from hypothesis import strategies as st

from boxpush_core.errors import UserError
from boxpush_eval import results
from boxpush_eval.report.comparison import compare
from boxpush_eval.report.reading import read_runs
from boxpush_eval.report.statistics import estimate, holm, welch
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


def test_the_interval_is_students():
    # Deviation 2, three values, and t = 4.303 for two degrees of freedom.
    assert estimate([10, 12, 14]) == pytest.approx((12, 4.303 * 2 / 3**0.5), abs=1e-3)
    assert estimate([7]) == (7, None)


def test_welchs_test_does_not_pool_the_variances():
    # With one side constant, there are 2 degrees of freedom, where p has a closed form.
    t = 8 / (2 / 3**0.5)

    difference, p = welch([10, 12, 14], [4, 4, 4, 4, 4])

    assert difference.mean == 8
    assert p == pytest.approx(1 - t / (2 + t**2) ** 0.5)


@pytest.mark.parametrize("seed", range(5))
def test_welchs_test_agrees_with_scipys(seed):
    rng = np.random.default_rng(seed)
    first, second = rng.normal(30, 5, 3 + seed), rng.normal(27, 1, 4)
    reference = scipy.stats.ttest_ind(first, second, equal_var=False)

    (mean, margin), p = welch(first, second)

    assert p == pytest.approx(reference.pvalue)
    assert (mean - margin, mean + margin) == pytest.approx(reference.confidence_interval())


@pytest.mark.parametrize("sides", [([1], [2, 3]), ([0, 0], [5, 5])])
def test_no_p_is_invented(sides):
    assert welch(*sides).p is None


def test_holm_by_hand():
    assert holm([0.04, None, 0.01, 0.03]) == [pytest.approx(0.06), None, 0.03, pytest.approx(0.06)]


@given(st.lists(st.floats(0, 1), max_size=12))
def test_holm_lies_between_no_adjustment_and_bonferronis(p_values):
    for p, adjusted in zip(p_values, holm(p_values), strict=True):
        assert p <= adjusted <= min(1, p * len(p_values))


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
        (lambda document: document["runs"].clear(), "holds no runs"),
    ],
)
def test_bad_results_are_refused(tmp_path, change, cause):
    document = results.as_document([run(5, 0)])
    change(document)
    (tmp_path / "results.json").write_text(json.dumps(document))

    with pytest.raises(UserError, match=cause):
        read_runs([str(tmp_path)])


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
