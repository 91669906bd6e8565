import pytest

from boxpush_training.fit import schedule
from boxpush_training.recipe import TrainingSettings, load_recipe


@pytest.mark.parametrize(
    ("epoch", "weight"), [(0, 0), (10, 0), (12, 0.0001), (15, 0.00025), (20, 0.0005), (30, 0.0005)]
)
def test_the_papers_world_loss_starts_at_epoch_10_and_ramps_over_10(epoch, weight):
    assert schedule.world_weight(load_recipe("paper").loss, epoch / 30) == pytest.approx(weight)


def test_no_warm_up_and_no_ramp_give_the_full_weight_at_once():
    loss = load_recipe("paper").changed({"loss": {"world_start": 0, "world_ramp": 0}}).loss
    assert schedule.world_weight(loss, 0) == 0.0005


def test_learning_rates():
    assert schedule.learning_rate(load_recipe("paper").training, 0.9) == 1e-4
    cosine = TrainingSettings(schedule="cosine", learning_rate=1)
    rates = [schedule.learning_rate(cosine, done) for done in (0, 0.02, 0.5, 1)]
    assert rates == pytest.approx([0, 0.5, 0.5, 0], abs=1e-3)


@pytest.mark.parametrize(("steps_per_epoch", "epochs"), [(200, 8), (30, 20), (1, 40)])
def test_a_small_dataset_gets_more_epochs(steps_per_epoch, epochs):
    assert (
        schedule.epoch_count(TrainingSettings(epochs=8, min_steps=600), steps_per_epoch) == epochs
    )
