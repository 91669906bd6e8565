import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from boxpush_core.errors import UserError
from boxpush_core.files.outputs import atomic, cache_folder, claimed_file, claimed_folder, locked


def claim_at_once(claim, runs=8):
    """What each of several runs gets, while all hold on to it: a path, or None if refused."""
    start, end = threading.Barrier(runs), threading.Barrier(runs)

    def run(_):
        start.wait(10)
        try:
            with claim() as path:
                end.wait(10)
                return path
        except UserError:
            end.wait(10)
            return None

    with ThreadPoolExecutor(runs) as pool:
        return sorted(filter(None, pool.map(run, range(runs))))


def test_unnamed_results_get_numbered_folders_even_when_started_together(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folders = claim_at_once(lambda: claimed_folder(None, "train"))
    assert folders == [Path(f"runs/train-{number}") for number in range(1, 9)]


@pytest.mark.parametrize("claim", [claimed_file, lambda path: claimed_folder(path, "train")])
def test_one_of_several_runs_gets_a_name_and_leaves_nothing_if_it_writes_nothing(tmp_path, claim):
    with claim(tmp_path / "out"):
        pass
    assert not any(tmp_path.iterdir())
    for _ in range(20):
        assert claim_at_once(lambda: claim(tmp_path / "out")) == [tmp_path / "out"]


def test_results_are_not_overwritten(tmp_path):
    with claimed_folder(tmp_path, "train") as out, claimed_file(out / "deep" / "result") as result:
        result.touch()
    for claim in (claimed_file(result), claimed_folder(tmp_path, "a"), claimed_folder(result, "a")):
        with pytest.raises(UserError, match="already exists"), claim:
            pass
    assert list(result.parent.iterdir()) == [result]


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "model"
    with atomic(path) as partial:
        partial.write_text("old")
    with pytest.raises(KeyboardInterrupt), atomic(path) as partial:
        partial.write_text("half")
        raise KeyboardInterrupt
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_the_cache_is_in_the_home_folder_unless_set(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    assert not cache_folder("samples").is_relative_to(tmp_path)
    monkeypatch.delenv("BOXPUSH_CACHE")
    assert cache_folder("samples") == tmp_path / ".cache" / "boxpush" / "samples"


def test_a_folder_has_one_writer_at_a_time(tmp_path):
    with locked(tmp_path, "first"), pytest.raises(UserError, match="second"):
        locked(tmp_path, "second").__enter__()
    with locked(tmp_path, "it was not freed"):
        pass
