import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from boxpush_core.errors import UserError
from boxpush_eval.study.store import Store
from studies import fill, model_row, planned, run_row, write_experiment


@pytest.fixture(scope="module")
def jobs(tmp_path_factory):
    return planned(write_experiment(tmp_path_factory.mktemp("experiment"))).runs


def nouns_left(folder, jobs):
    return [job.noun for job in Store(folder).left(jobs)]


def test_the_rows_alone_say_what_is_done(jobs, tmp_path):
    fill(Store(tmp_path), jobs)

    assert nouns_left(tmp_path, jobs) == []
    assert Store(tmp_path).run_row(jobs[0]) == run_row(jobs[0])


def test_runs_of_a_model_that_came_out_differently_are_not_pooled_with_the_old(jobs, tmp_path):
    store = Store(tmp_path)
    fill(store, jobs[:1])
    assert nouns_left(tmp_path, jobs) == ["dataset", "model", "run"]

    store.add(model_row(jobs[0].training, "from another CPU"))

    assert nouns_left(tmp_path, jobs).count("run") == 2


@settings(max_examples=20)
@given(lost_bytes=st.integers(2, 80))
def test_a_row_that_a_crash_cut_short_is_done_again(jobs, tmp_path_factory, lost_bytes):
    folder = tmp_path_factory.mktemp("study")
    fill(Store(folder), jobs)
    whole = (folder / "runs.csv").read_bytes()
    (folder / "runs.csv").write_bytes(whole[:-lost_bytes])

    assert nouns_left(folder, jobs).count("run") == 1
    fill(Store(folder), jobs[1:])
    assert (folder / "runs.csv").read_bytes() == whole


def test_rows_that_a_spreadsheet_saved_read_the_same(jobs, tmp_path):
    fill(Store(tmp_path), jobs)
    header, *lines = (tmp_path / "runs.csv").read_text().replace("True", "TRUE").splitlines()
    text = "\r\n".join([header, *reversed(lines), ",,,"])
    (tmp_path / "runs.csv").write_bytes(text.encode("utf-8-sig"))

    assert [Store(tmp_path).run_row(job) for job in jobs] == [run_row(job) for job in jobs]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (",1\n", ",2\n", "newer boxpush"),
        (",28,", ",many,", "line 2: boxes"),
        ("format_version", "other", "no rows of a study"),
    ],
)
def test_rows_that_cannot_be_read_are_refused_and_kept(jobs, tmp_path, old, new, words):
    fill(Store(tmp_path), jobs)
    text = (tmp_path / "runs.csv").read_text().replace(old, new)
    (tmp_path / "runs.csv").write_text(text)

    with pytest.raises(UserError, match=words):
        Store(tmp_path)
    assert (tmp_path / "runs.csv").read_text() == text


def test_a_folder_in_other_use_is_refused(tmp_path):
    with Store(tmp_path / "a").writing(), pytest.raises(UserError, match="is running"):
        fill(Store(tmp_path / "a"), [])
    with pytest.raises(UserError, match="holds no study"):
        fill(Store(tmp_path), [])


@pytest.mark.parametrize("separator", [";", "\t"])
def test_rows_with_decimal_commas_read_the_same(jobs, tmp_path, separator):
    fill(Store(tmp_path), jobs)
    for file in tmp_path.glob("*.csv"):
        file.write_text(file.read_text().replace(",", separator).replace(".", ","))

    assert [Store(tmp_path).run_row(job) for job in jobs] == [run_row(job) for job in jobs]


def test_notes_and_sums_among_the_rows_are_not_lost(jobs, tmp_path):
    fill(Store(tmp_path), jobs)
    header, first, second = (tmp_path / "runs.csv").read_text().splitlines()
    edited = f"{header},notes\n{first},a jam\n{second},\nmean,,,,,,,,,,3\n"
    (tmp_path / "runs.csv").write_text(edited)

    for _ in range(2):
        fill(Store(tmp_path), [])

    assert nouns_left(tmp_path, jobs) == []
    assert [file.read_text() for file in tmp_path.glob("replaced/*")] == [edited]


def test_no_cell_is_a_formula(jobs, tmp_path):
    store = Store(tmp_path)
    run = run_row(jobs[0]).model_copy(update={"task": "=1+1"})
    one_expert = model_row(jobs[0].training).model_copy(update={"entropy": (-0.0, -0.0)})
    with store.writing():
        store.add(one_expert)
        store.add(run)

    assert ",'=1+1," in (tmp_path / "runs.csv").read_text()
    assert ",0 0," in (tmp_path / "models.csv").read_text()
    assert Store(tmp_path).run_row(jobs[0]) == run
