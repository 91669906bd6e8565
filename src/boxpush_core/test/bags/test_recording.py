import math

import numpy as np
import pytest

from boxpush_core.bag_writer import BagWriter
from boxpush_core.bags import message_types as types
from boxpush_core.command import POLICY_FRAME_ID, Command
from boxpush_core.errors import UserError
from boxpush_core.labels.fates import Fate
from boxpush_core.labels.marks import OperatorState
from sample_bags import command_of, drive, image, read, rightly_labelled, twist


@pytest.fixture
def bag(tmp_path):
    with BagWriter(tmp_path / "bag") as writer:
        yield writer


def closed(bag):
    bag.close()
    return bag.path


def test_the_label_is_the_command_in_force_half_a_step_later(bag):
    bag.frame(1000.0, image(7))
    for time_s, number in ((1000.0, 1), (1000.1, 7), (1000.101, 2)):
        bag.command(time_s, command_of(number))
    assert rightly_labelled(closed(bag)) == [7]


def test_frames_before_the_first_command_and_at_the_very_end_have_no_label(bag):
    bag.frame(0.0, image(0))
    drive(bag, [1, 2], 0.2)
    bag.frame(0.6, image(3))
    bag.command(0.65, command_of(3))
    fates = read(closed(bag))[0].labels.fate.tolist()
    assert fates == [Fate.NO_COMMAND, Fate.SAMPLE, Fate.SAMPLE, Fate.RECORDING_ENDED]


def test_commands_sent_only_when_they_change_hold_but_not_across_a_pause(bag):
    for step in [*range(20), *range(40, 50)]:
        bag.frame(step / 5, image(step))
        if step in (0, 45):
            bag.command(step / 5 + 0.01, Command(0.1 + step, 0.0))
    recording, numbers = read(closed(bag))
    samples = recording.labels.is_sample
    assert numbers[samples].tolist() == [*range(19), *range(45, 49)]
    assert recording.labels.actions[samples, 0] == pytest.approx([0.1] * 19 + [45.1] * 4)
    assert recording.facts.gaps == [pytest.approx([3.8, 8.0])]
    assert recording.facts.camera_hz == pytest.approx(5.0)
    assert recording.facts.notes == []


@pytest.mark.parametrize("step_s", [-500.0, -1.0, -0.3, 3600.0])
def test_a_clock_step_breaks_the_history_and_mixes_up_no_labels(bag, step_s):
    drive(bag, range(10), 1000.0)
    drive(bag, range(10, 20), 1002.0 + step_s)
    assert rightly_labelled(closed(bag)) == list(range(20))
    assert np.flatnonzero(read(bag.path)[0].fresh).tolist() == [0, 10]


def test_a_rare_command_that_is_first_on_the_new_clock_does_not_relabel_the_past(bag):
    bag.command(1000.0, command_of(1))
    for step in range(20):
        bag.frame(1000.0 + step / 5, image(1))
    bag.command(1001.9, command_of(2))
    for step in range(5):
        bag.frame(1002.0 + step / 5, image(2))
    assert rightly_labelled(closed(bag)) == [1] * 19 + [2] * 4


def test_a_converted_bag_may_store_one_topic_after_another(bag):
    for step in range(10):
        bag.frame(step / 5, image(step))
    for step in range(11):
        bag.write(step / 5, "cmd_vel", twist(command_of(step)))
    assert rightly_labelled(closed(bag)) == list(range(10))


@pytest.mark.parametrize(("camera_hz", "samples"), [(1, 9), (4, 39), (7.5, 50), (30, 50)])
def test_any_camera_rate(bag, camera_hz, samples):
    bag.command(0.0, command_of(3))
    for step in range(round(10 * camera_hz)):
        bag.frame(step / camera_hz, image(3))
    assert len(rightly_labelled(closed(bag))) == pytest.approx(samples, abs=1)
    facts = read(bag.path)[0].facts
    assert (facts.camera_hz, facts.gaps) == (pytest.approx(camera_hz), [])
    assert any("below the model's 5 Hz" in note for note in facts.notes) == (camera_hz < 5)


@pytest.mark.parametrize("value", [math.nan, math.inf, 1e300])
def test_a_command_that_is_no_number_is_no_label(bag, value):
    drive(bag, range(5), command=lambda i: Command(0.0, value) if i == 2 else command_of(i))
    assert rightly_labelled(closed(bag)) == [0, 1, 3, 4]


def test_operator_wins_over_cmd_vel_for_the_whole_bag(bag):
    for step in range(10):
        drive(bag, [step], step / 5, command=lambda _: Command(9.0, 9.0))
        if step >= 6:
            bag.operator(step / 5, OperatorState(1, step, True, *command_of(step)))
    assert rightly_labelled(closed(bag)) == [6, 7, 8, 9]


def test_one_command_with_a_policys_mark_refuses_the_bag(bag):
    new = types.typestore().types
    header = new["std_msgs/msg/Header"](new["builtin_interfaces/msg/Time"](0, 0), POLICY_FRAME_ID)
    drive(bag, range(5))
    bag.write(1.0, "cmd_vel", new[types.TWIST_STAMPED](header, twist(command_of(5))))
    with pytest.raises(UserError, match="a policy drove"):
        read(closed(bag))


def test_a_frozen_camera_gives_no_samples(bag):
    new = types.typestore().types
    header = new["std_msgs/msg/Header"](new["builtin_interfaces/msg/Time"](5, 0), "")
    frozen = new[types.IMAGE](header, 12, 16, "rgb8", 0, 48, image(3).data)
    drive(bag, range(3))
    for step in range(3, 8):
        bag.write(step / 5, "camera/image_raw", frozen)
        bag.command(step / 5 + 0.05, command_of(step))
    drive(bag, [8], 1.6)
    assert rightly_labelled(closed(bag)) == [0, 1, 2, 3, 8]
    recording, _ = read(bag.path)
    assert (recording.facts.bad_frames, recording.fresh[-1]) == (4, True)


def test_a_bag_with_no_messages_is_refused(bag):
    with pytest.raises(UserError, match="holds no messages"):
        read(closed(bag))
