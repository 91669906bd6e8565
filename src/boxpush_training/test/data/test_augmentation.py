import colorsys

import numpy as np
import pytest

from boxpush_training.data.augmentation import augment
from boxpush_training.recipe import load_recipe

RED, ORANGE, YELLOW = (200, 35, 35), (235, 120, 20), (235, 205, 40)


def scene():
    frames = np.full((3, 72, 96, 3), 160, np.uint8)
    for place, colour in enumerate([RED, ORANGE, YELLOW]):
        frames[:, 20:60, 6 + 30 * place : 26 + 30 * place] = colour
    return frames


def augmented(recipe, count):
    settings = load_recipe(recipe).augmentation
    for seed in range(count):
        frames = scene()
        augment(frames, settings, np.random.default_rng(seed))
        yield frames


def test_all_frames_of_a_run_change_alike():
    for frames in augmented("mobilenet", 20):
        assert (frames != scene()).any()
        assert (frames == frames[0]).all()


def test_the_paper_recipe_changes_nothing():
    assert all((frames == scene()).all() for frames in augmented("paper", 5))


@pytest.mark.parametrize("recipe", ["mobilenet", "compact"])
def test_red_orange_and_yellow_stay_apart_and_in_their_places(recipe):
    hues = np.array(
        [
            [(colorsys.rgb_to_hsv(*frames[0, 40, x] / 255)[0] + 0.5) % 1 for x in (16, 46, 76)]
            for frames in augmented(recipe, 1000)
        ]
    )
    assert (hues.max(axis=0)[:-1] < hues.min(axis=0)[1:]).all()


def test_the_floor_changes_colour_while_what_stands_on_it_does_not():
    floor_only = load_recipe("paper").changed({"augmentation": {"floor": 0.3}}).augmentation
    floors = set()
    for seed in range(10):
        frames = scene()
        frames[:, 20:60, 30:] = 160
        augment(frames, floor_only, np.random.default_rng(seed))
        assert tuple(frames[0, 40, 16]) == RED
        floors.add(tuple(frames[0, 70, 50]))
    assert len(floors) > 3
