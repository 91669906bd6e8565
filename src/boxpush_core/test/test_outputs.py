from pathlib import Path

import pytest

from boxpush_core.errors import UserError
from boxpush_core.outputs import atomic, cache_folder, locked, new_file, new_folder


def test_unnamed_results_get_numbered_folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert [new_folder(None, "train") for _ in "12"] == [Path("runs/train-1"), Path("runs/train-2")]


def test_results_are_not_overwritten(tmp_path):
    assert new_folder(tmp_path, "train") == tmp_path
    result = new_file(tmp_path / "deep" / "result")
    result.touch()
    for attempt in (lambda: new_file(result), lambda: new_folder(tmp_path, "train")):
        with pytest.raises(UserError, match="already exists"):
            attempt()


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
