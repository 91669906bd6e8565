import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from boxpush_core.arena import load_arena
from boxpush_core.command import STOP
from boxpush_core.description import pimouse
from boxpush_core.labels.marks import KINDS, VIEWS
from boxpush_sim.demonstrations.collection import collect, episode_seed
from boxpush_sim.demonstrations.protocols import find_protocol
from boxpush_sim.simulation import Simulation
from boxpush_sim.tasks.dropping_stages import STAGES
from boxpush_sim.world.conditions import VARIED
from boxpush_training.data.dataset import load_dataset
from staged import ARENA, hold
from tiny_model import tiny_model


@pytest.mark.parametrize("kind", KINDS)
def test_training_reads_exactly_the_samples_asked_for(boxpush, tmp_path, kind):
    tiny_model(tmp_path / "peers.tflite")
    peers = ["--model", "peers.tflite"] if kind == "dynamic" else []
    result = boxpush.json("collect", "--kind", kind, "--samples", 163, "--out", "bag", *peers)
    dataset = load_dataset([str(tmp_path / "bag")])
    assert dataset.labelled.sum() == result["samples"] == 163
    assert list(dataset.kind) == [kind] * result["episodes"]


@pytest.mark.parametrize("view", VIEWS)
def test_a_sample_is_the_frame_and_the_operators_answer_to_it(tmp_path, view):
    dataset = load_dataset([str(collect("static", 1, tmp_path, seed=4, view=view).bag)])
    world, _ = episode_seed(4, "static", 1).spawn(2)
    simulation = Simulation(ARENA, 10, world, stage=STAGES["static"])
    assert dataset.actions[0] == pytest.approx(
        find_protocol("plain", view).operator.command(simulation, 0)
    )
    assert np.abs(dataset.read(np.array([0]))[0] - simulation.pixels(0).astype(int)).mean() < 3


@pytest.mark.parametrize("kind", ["static", "dynamic"])
def test_the_colour_task_is_collected_with_five_robots(boxpush, tmp_path, kind):
    tiny_model(tmp_path / "peers.tflite")
    peers = ["--model", "peers.tflite"] if kind == "dynamic" else []
    boxpush.json(
        "collect", "--task", "colour", "--kind", kind, "--samples", 40, "--out", "a", *peers
    )
    model = tmp_path / "peers.tflite" if peers else None
    collect(kind, 40, tmp_path / "b", robots=5, model=model, arena=load_arena("colour"))
    by_default, with_five = (load_dataset([str(tmp_path / name)]) for name in "ab")
    assert by_default.labelled.sum() == 40
    assert np.array_equal(by_default.actions, with_five.actions)


def test_a_pupil_drives_but_the_labels_are_the_operators(tmp_path):
    tiny_model(tmp_path / "pupil.tflite", forward=-1.0)

    def labels(name, pupil):
        bag = collect("recovery", 50, tmp_path / name, pupil=pupil, arena=load_arena("colour")).bag
        return load_dataset([str(bag)]).actions

    own, taught = labels("own", None), labels("taught", tmp_path / "pupil.tflite")
    assert np.array_equal(own[::5], taught[::5])  # Each episode starts alike.
    assert not np.array_equal(own, taught)


def test_a_seed_decides_the_demonstrations(tmp_path):
    def actions(name, seed):
        return load_dataset([str(collect("single", 20, tmp_path / name, seed=seed).bag)]).actions

    first = actions("a", 1)
    assert np.array_equal(first, actions("b", 1))
    assert not np.array_equal(first, actions("c", 2))


def test_episodes_share_no_seed_with_evaluation_or_with_each_other():
    seeds = [*range(100)]
    seeds += [episode_seed(s, kind, e) for s in range(5) for kind in KINDS for e in range(5)]
    assert len({np.random.default_rng(seed).random() for seed in seeds}) == len(seeds)


@settings(max_examples=60)
@given(st.sampled_from(KINDS), st.integers(1, 40), st.integers(0, 2**31))
def test_a_staged_arena_is_at_rest(kind, robots, seed):
    simulation = Simulation(ARENA, 1 if kind == "single" else robots, seed, stage=STAGES[kind])
    assert simulation.on_floor.any()
    hold(simulation, STOP, 0.6)
    assert not simulation.lost.any()
    assert simulation.travel_m.max() < 0.03


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--kind", "dynamic"], "give --model"),
        (["--kind", "dynamic", "--model", "missing.tflite"], "missing.tflite"),
        (["--kind", "static", "--model", "any.tflite"], "leave out --model"),
        (["--kind", "static", "--robots", 1], "--robots 2 or more"),
        (["--kind", "single", "--task", "nowhere"], "no arena 'nowhere'"),
        (["--kind", "single", "--conditions", "foggy"], "no conditions"),
        (["--kind", "single", "--description", "mine.yaml"], "mine.yaml"),
    ],
)
def test_a_mistake_is_refused_and_leaves_nothing(boxpush, tmp_path, arguments, words):
    assert words in boxpush.refusal("collect", "--samples", 5, *arguments)
    assert not list(tmp_path.iterdir())


def test_an_earlier_bag_is_not_overwritten(boxpush, tmp_path):
    collect("single", 5, tmp_path / "bag")
    assert "not empty" in boxpush.refusal("collect", "--kind=single", "--samples=5", "--out=bag")


def test_the_bag_can_be_the_current_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    collect("single", 5, Path())
    assert (tmp_path / "metadata.yaml").is_file()


def test_a_whole_fleet_is_labelled_each_robot_in_a_lab_of_its_own(boxpush, tmp_path):
    tiny_model(tmp_path / "pupil.tflite", forward=-1.0)
    options = (
        "--kind dynamic --rules traffic --robots 5 --conditions varied --every-robot --out bag"
    )
    result = boxpush.json("collect", *options.split(), "--samples", 60, "--pupil", "pupil.tflite")
    dataset = load_dataset([str(tmp_path / "bag")])
    assert (result["samples"], result["episodes"]) == (60, 5)
    simulation = Simulation(ARENA, 5, episode_seed(0, "dynamic", 1).spawn(2)[0], conditions=VARIED)
    simulation.draw_new_rooms()
    for robot in range(5):
        wanted = find_protocol("traffic", "onboard").operator.command(simulation, robot)
        assert dataset.actions[12 * robot] == pytest.approx(wanted)
        assert np.abs(dataset.read(12 * robot) - simulation.pixels(robot).astype(int)).mean() < 8


def test_another_robot_description_changes_what_is_recorded(boxpush, tmp_path):
    robot = pimouse().model_dump(mode="json")
    robot["camera"]["tilt_deg"] = 60
    (tmp_path / "mine.yaml").write_text(json.dumps(robot))
    for name in "mine.yaml", "pimouse":
        options = "--kind", "single", "--samples", 1, "--out", name[:4]
        boxpush.json("collect", *options, "--description", name)
    mine, printed = (load_dataset([str(tmp_path / name)]).read(0) for name in ("mine", "pimo"))
    assert np.abs(mine.astype(int) - printed).mean() > 10
