import pytest

from boxpush_policy import Policy
from boxpush_policy.onboard.bringup import bringup
from boxpush_policy.shipped import BY_TASK, model_path
from tiny_model import tiny_model


@pytest.mark.parametrize("name", BY_TASK.values())
def test_a_shipped_model_goes_by_its_name(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / name).mkdir()  # Such as a package of the user's.
    assert Policy.load(name).sha256 == Policy.load(model_path(name).resolve()).sha256
    assert bringup({"model": name, "robot": "pimouse"}).policy["model"] == str(model_path(name))


def test_the_users_own_file_of_that_name_wins(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tiny_model(tmp_path / "base")
    assert Policy.load("base").sha256 == Policy.load(tmp_path / "base").sha256
