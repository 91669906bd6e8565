import numpy as np
import pytest

from boxpush_core.images import RawImage
from boxpush_policy import Policy
from boxpush_sim.demonstrations.collection import collect


@pytest.fixture(scope="module")
def bag(tmp_path_factory):
    folder = tmp_path_factory.mktemp("replay") / "bag"
    return collect("static", 300, folder, seed=99, rules="traffic").bag


def test_the_shipped_model_follows_the_operator(boxpush, tmp_path, bag):
    document = boxpush.json("replay", "--bags", bag, "--plot", "plot.png")

    predicted, demonstrated = np.array(document["predicted"]), np.array(document["demonstrated"])
    assert predicted.shape == demonstrated.shape == (300, 2)
    fixed = np.median(demonstrated, axis=0)
    assert (
        np.abs(predicted - demonstrated)[:, 1].mean()
        < 0.7 * np.abs(fixed - demonstrated)[:, 1].mean()
    )
    assert (tmp_path / "plot.png").stat().st_size > 0


def test_each_episode_starts_with_a_fresh_history(boxpush, tmp_path, bag):
    document = boxpush.json("replay", "--bags", bag)
    boxpush.json("inspect", "--bags", bag, "--npz", "seen.npz")

    seen = np.load(tmp_path / "seen.npz")
    last = seen["episode"] == seen["episode"].max()
    policy = Policy.load("base")
    expected = [policy.step(RawImage.from_rgb(frame)) for frame in seen["frames"][last]]
    np.testing.assert_array_equal(np.array(document["predicted"])[last], expected)
    np.testing.assert_array_equal(document["demonstrated"], seen["actions"])


def test_a_plot_is_never_overwritten(boxpush, tmp_path, bag):
    (tmp_path / "plot.png").write_text("mine")

    assert "already exists" in boxpush.refusal("replay", "--bags", bag, "--plot", "plot.png")
    assert (tmp_path / "plot.png").read_text() == "mine"


def test_no_library_announces_itself(boxpush, bag):
    result = boxpush("replay", "--bags", bag)

    assert "300 held-out samples" in result.stdout
    assert "XNNPACK" not in result.stderr
