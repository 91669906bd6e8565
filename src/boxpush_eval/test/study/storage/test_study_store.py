import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from boxpush_core.errors import UserError
from boxpush_eval.study import LEDGER, PAPER
from boxpush_eval.study.storage.store import Store
from programs import ROOT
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

    with store.writing():
        store.add(model_row(jobs[0].training, "from another CPU"))

    assert nouns_left(tmp_path, jobs).count("run") == 2


@settings(max_examples=20)
@given(lost_bytes=st.integers(2, 80))
def test_a_row_that_a_crash_cut_short_is_done_again(jobs, tmp_path_factory, lost_bytes):
    folder = tmp_path_factory.mktemp("study")
    fill(Store(folder), jobs)
    whole = {file: file.read_bytes() for file in folder.iterdir()}
    (folder / LEDGER).write_bytes(whole[folder / LEDGER][:-lost_bytes])

    assert nouns_left(folder, jobs).count("run") == 1
    fill(Store(folder), jobs[1:])
    assert {file: file.read_bytes() for file in folder.iterdir()} == whole


def test_a_damaged_ledger_is_refused_with_its_line(jobs, tmp_path):
    fill(Store(tmp_path), jobs)
    (tmp_path / LEDGER).write_text((tmp_path / LEDGER).read_text().replace('"run",', "\0", 1))

    with pytest.raises(UserError, match="line 2 is damaged"):
        Store(tmp_path)


def rewrite(file, text):
    file.unlink()
    file.write_bytes(text.encode())


def test_whatever_becomes_of_the_export_changes_no_result(jobs, tmp_path):
    fill(Store(tmp_path), jobs)
    exported = (tmp_path / "runs.csv").read_text()
    assert not (tmp_path / "runs.csv").stat().st_mode & 0o222
    rewrite(tmp_path / "runs.csv", "")

    fill(Store(tmp_path), [])

    assert nouns_left(tmp_path, jobs) == []
    assert (tmp_path / "runs.csv").read_text() == exported


@pytest.fixture
def exported(jobs, tmp_path):
    """The runs.csv of a folder that holds only the two CSV files."""
    fill(Store(tmp_path), jobs)
    (tmp_path / LEDGER).unlink()
    return tmp_path / "runs.csv"


def test_a_study_starts_from_its_csv_files_and_keeps_the_notes_in_them(jobs, exported, tmp_path):
    header, first, second = exported.read_text().replace("True", "TRUE").splitlines()
    edited = f"\ufeff{header},notes\r\n{second},a jam\r\n{first},\r\n,,,\r\nmean,,,,,,,,,,3\r\n"
    rewrite(exported, edited)

    for _ in range(2):
        fill(Store(tmp_path), [])

    assert [Store(tmp_path).run_row(job) for job in jobs] == [run_row(job) for job in jobs]
    assert (tmp_path / "runs-imported.csv").read_bytes() == edited.encode()


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda text: text.replace(",1\n", ",2\n"), "newer boxpush"),
        (lambda text: text.replace(",28,", ",many,"), "line 2: boxes"),
        (lambda text: text.replace(",1.5,", ",nan,"), "line 2: travel_m"),
        (lambda text: text.replace(",2000,", ",2.000,"), "line 2: seed: .* two ways"),
        (lambda text: text.replace(",", ";"), "commas between the cells"),
        (lambda text: "", "runs.csv is empty"),
    ],
)
def test_rows_that_cannot_be_read_are_refused_and_kept(exported, change, words):
    rewrite(exported, text := change(exported.read_text()))

    with pytest.raises(UserError, match=words):
        Store(exported.parent)
    assert exported.read_text() == text


def test_a_folder_in_other_use_is_refused(tmp_path):
    with Store(tmp_path / "a").writing(), pytest.raises(UserError, match="is running"):
        fill(Store(tmp_path / "a"), [])
    with pytest.raises(UserError, match="holds no study"):
        fill(Store(tmp_path), [])


def test_no_cell_is_a_formula(jobs, tmp_path):
    store = Store(tmp_path)
    run = run_row(jobs[0]).model_copy(update={"task": "=1+1"})
    one_expert = model_row(jobs[0].training).model_copy(update={"entropy": (-0.0, -0.0)})
    with store.writing():
        store.add(one_expert)
        store.add(run)

    assert ",'=1+1," in (tmp_path / "runs.csv").read_text()
    assert ",0 0," in (tmp_path / "models.csv").read_text()
    (tmp_path / LEDGER).unlink()
    assert Store(tmp_path).run_row(jobs[0]) == run


@pytest.mark.parametrize(("folder", "names"), [("paper", PAPER), ("scaling", ["scaling"])])
def test_the_manuals_rows_answer_for_all_of_their_study(folder, names):
    store = Store(ROOT / "docs/results" / folder)

    assert store.left(planned(*names, code=store.codes[0]).runs) == []
