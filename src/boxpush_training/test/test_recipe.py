import pytest

from boxpush_core.errors import UserError
from boxpush_training.recipe import Recipe, load_recipe


def own(tmp_path, text):
    (tmp_path / "own.yaml").write_text(text)
    return load_recipe(str(tmp_path / "own.yaml"))


def test_paper_is_table_1_and_nothing_more():
    paper = load_recipe("paper")
    assert paper == Recipe(base="paper")
    assert not any(paper.augmentation.model_dump().values())
    assert (paper.training.run, paper.training.schedule) == (1, "constant")
    assert (paper.network.frozen_norm, paper.network.frozen_blocks) == (False, 0)


@pytest.mark.parametrize("name", ["mobilenet", "paper", "compact"])
def test_every_recipe_has_experts_and_the_world_loss(name):
    recipe = load_recipe(name)
    assert recipe.network.experts > 1
    assert recipe.loss.world > 0


@pytest.mark.parametrize(("line", "base"), [("base: compact", "compact"), ("", "mobilenet")])
def test_a_file_changes_only_the_keys_that_it_names(tmp_path, line, base):
    recipe = own(tmp_path, f"{line}\nloss:\n  routing: -1e-4\naugmentation:\n")
    expected = load_recipe(base).model_dump()
    expected["loss"]["routing"] = -0.0001
    assert recipe.model_dump() == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("network: {expert: 3}", "did you mean 'experts'"),
        ("trainig: {}", "did you mean 'training'"),
        ("base: own.yaml", "base: Input should be 'mobilenet'"),
        ("training: {batch: 4}", "must not be larger than batch"),
        ("training: 3", "own.yaml: training"),
        ("- epochs", "own.yaml"),
    ],
)
def test_mistakes_are_named(tmp_path, text, cause):
    with pytest.raises(UserError, match=cause):
        own(tmp_path, text)
