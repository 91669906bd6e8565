import pytest

from boxpush_policy.policy import Policy
from sample_bags import recorded
from training_inputs import write_random_weights


def test_the_default_recipe_trains_on_a_bag_from_the_real_recorder(boxpush, tmp_path):
    bag = recorded("mcap_rgb8_twist", tmp_path)
    weights = write_random_weights(tmp_path / "imagenet.safetensors")
    result = boxpush.json("train", "--bags", bag, "--epochs", 1, "--imagenet-weights", weights)
    assert result["model"] == "runs/train-1/policy.tflite"
    assert (result["training_samples"], result["validation_samples"]) == (36, 4)
    recipe = Policy.load(tmp_path / result["model"]).info.provenance["recipe"]
    assert (recipe["network"]["encoder"], recipe["training"]["epochs"]) == ("mobilenet", 1)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "--bags is required"),
        (["--bags", "nowhere"], "nowhere"),
        (["--bags", "x", "--recipe", "tiny"], "compact, mobilenet, paper"),
        (["--bags", "x", "--epochs", "0"], "from 1 to"),
        (["--resume", "run", "--epochs", "3"], "keeps the run's settings"),
    ],
)
def test_mistakes_get_one_line_and_leave_nothing_behind(boxpush, tmp_path, arguments, cause):
    result = boxpush("train", *arguments)
    (line,) = result.stderr.splitlines()
    assert (result.returncode, cause in line) == (2, True)
    assert list(tmp_path.iterdir()) == []
