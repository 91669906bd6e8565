"""The label rules for marks. A scenario has one entry for each frame, at 5 Hz."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sample_bags
from boxpush_core.labels.fates import HISTORY_FRAMES, Episode, Fate
from boxpush_core.labels.marks import Action, OperatorState, Verdict
from boxpush_core.labels.operator_log import OperatorLog
from boxpush_core.labels.sample_counter import SampleCounter

LOST = None
DRIVE, RELEASED = {}, {"driving": False}
STILL, HOLD = {"linear": 0.0}, {"linear": math.nan, "angular": math.nan}


def episode(number, **fields):
    return {"episode": number, **fields}


def messages(scenario, **common):
    """Four messages a frame. The sender's clock is 100 s ahead of the recorder's."""
    return [
        (time_s, OperatorState(1, 100 + time_s, True, 0.1, 0.0)._replace(**common | fields))
        for step, fields in enumerate(scenario)
        if fields is not LOST
        for time_s in step / 5 + np.array([0.01, 0.06, 0.11, 0.16])
    ]


def label(sent, frames):
    log = OperatorLog()
    sent = sorted(sent, key=lambda message: message[0])
    for _, state in sent:
        log.add(state)
    labels = log.label(np.array([time_s for time_s, _ in sent]), np.arange(frames) / 5 + 0.1)
    labels.trim_idle(5.0)
    return labels


def run(scenario):
    return label(messages(scenario), len(scenario))


def drawn(labels):
    """A letter for each frame: s for a sample, h for history. A capital starts a segment."""
    letters = np.full(len(labels.fate), ".")
    frames, starts = labels.segments(np.zeros(len(letters), bool))
    letters[frames] = np.where(labels.is_sample[frames], "s", "h")
    letters[frames[starts]] = np.char.upper(letters[frames[starts]])
    return "".join(letters)


def test_with_no_marks_each_hold_is_an_episode_with_the_frames_before_it_as_history():
    labels = run([RELEASED] * 3 + [DRIVE] * 2 + [RELEASED] + [DRIVE] * 2 + [RELEASED])
    assert drawn(labels) == "HhhssHss."
    assert labels.episodes == [Episode(), Episode()]


def test_a_take_over_after_a_long_run_keeps_a_bounded_history():
    assert (
        drawn(run([RELEASED] * 50 + [DRIVE])).lstrip(".") == "H" + "h" * (HISTORY_FRAMES - 1) + "s"
    )


def test_with_marks_only_episodes_count_and_no_window_crosses_an_edge():
    labels = run([DRIVE] * 2 + [episode(1)] * 3 + [episode(2)] * 2 + [DRIVE])
    assert drawn(labels) == "..SssSs."
    assert labels.fate[0] == Fate.OUTSIDE


def test_a_take_over_inside_an_episode_has_the_policys_frames_as_history():
    scenario = [RELEASED] + [episode(1, **RELEASED)] * 2 + [episode(1)] + [episode(1, **RELEASED)]
    assert drawn(run(scenario)) == ".Hhs."


def test_only_a_discard_drops_an_episode():
    verdicts = Verdict(Action.SAVE, 1), Verdict(Action.DISCARD, 2)
    labels = run([episode(1)] * 2 + [episode(2)] * 2 + [episode(3, verdicts=verdicts)] * 2)
    assert drawn(labels) == "Ss..Ss"
    assert [episode.ending for episode in labels.episodes] == ["saved", "discarded", "open"]


def test_discarding_the_only_episode_does_not_bring_back_the_rule_for_no_marks():
    assert drawn(run([DRIVE, episode(1), {"verdicts": (Verdict(Action.DISCARD, 1),)}])) == "..."


def test_a_verdict_on_an_earlier_bags_episode_shows_that_marks_are_in_use():
    labels = run([{"verdicts": (Verdict(Action.SAVE, 3),)}] * 3)
    assert labels.fate.tolist() == [Fate.OUTSIDE] * 3


@pytest.mark.parametrize("marks", [DRIVE, episode(1)])
def test_an_erased_span_is_neither_label_nor_history(marks):
    erase = {**marks, "verdicts": (Verdict(Action.ERASE, 0, 100.4, 101.0),)}
    assert drawn(run([marks] * 6 + [erase] * 2)) == "Ss...Sss"


def test_overlapping_erasures_add_up():
    spans = (100.2, 101.2), (100.4, 100.6), (math.nan, 3.0), (101.6, 101.8)
    erase = {"verdicts": tuple(Verdict(Action.ERASE, 0, *span) for span in spans)}
    assert drawn(run([DRIVE] * 9 + [erase])) == "S.....Ss.S"


def test_a_command_outlives_a_few_lost_messages_but_not_silence():
    assert drawn(run([episode(1)] * 2 + [LOST] * 4 + [episode(1)])) == "Ssshhhs"


def test_holding_the_robot_without_a_command_is_history():
    labels = run([DRIVE, HOLD, HOLD, DRIVE, HOLD])
    assert drawn(labels) == "Shhs."
    assert len(labels.episodes) == 1
    assert np.isfinite(labels.actions).all()


def test_idle_ends_are_trimmed_and_waiting_inside_is_kept():
    scenario = [STILL] * 3 + [DRIVE] + [STILL] * 5 + [DRIVE] + [STILL] * 3
    assert drawn(run(scenario)) == "Hhhsssssss..."
    assert drawn(run([STILL, DRIVE, STILL])) == "Sss"
    assert drawn(run([STILL] * 2)) == ".."


def test_kind_and_view_belong_to_the_episode():
    labels = run([episode(1, kind="single", view="direct")] * 2 + [episode(2, kind="static")])
    assert labels.episodes == [
        Episode("single", "direct", "open"),
        Episode("static", ending="open"),
    ]
    assert labels.samples_by_kind() == {"single": 2, "static": 1}
    assert run([{"kind": "single"}, {"kind": "static"}]).samples_by_kind() == {
        "single": 1,
        "static": 1,
    }


def test_a_restarted_sender_has_its_own_episodes_verdicts_and_clock():
    verdicts = Verdict(Action.DISCARD, 1), Verdict(Action.ERASE, 0, 100.0, 100.5)
    second = [episode(1)] * 2 + [episode(2, verdicts=verdicts)] * 2
    scenario = [episode(1)] * 3 + [{**fields, "session": 2} for fields in second]
    assert drawn(run(scenario)) == "Sss..Ss"


@pytest.mark.parametrize("idle_session_first", [True, False])
def test_a_second_sender_matters_only_while_it_drives(idle_session_first):
    pad = messages([episode(1)] * 5)
    keys = messages([RELEASED] * 2 + [DRIVE] + [RELEASED] * 2, session=2, linear=-0.2, episode=1)
    labels = label(keys + pad if idle_session_first else pad + keys, 5)
    assert labels.is_sample.tolist() == [True, True, False, True, True]
    assert labels.actions[labels.is_sample, 0] == pytest.approx(0.1)


def test_no_label_while_a_second_sender_holds_the_robot_still():
    keys = messages([HOLD] * 3 + [RELEASED] * 2, session=2)
    labels = label(keys + messages([RELEASED] + [DRIVE] * 4), 5)
    assert labels.is_sample.tolist() == [False, False, False, True, True]


def test_an_overtaken_message_is_ignored():
    late = 0.29, OperatorState(1, 100.0, True, -0.2, 0.0)
    assert label([*messages([DRIVE] * 2), late], 2).actions[:, 0] == pytest.approx(0.1)


@given(st.lists(st.booleans(), min_size=12, max_size=12), st.integers(0, 3))
def test_verdicts_survive_lost_messages(lost, last_heard):
    verdicts = Verdict(Action.DISCARD, 1), Verdict(Action.ERASE, 0, 100.8, 100.99)
    sent = messages([episode(1)] * 3 + [episode(2)] * 3)
    after = messages([LOST] * 6 + [{**RELEASED, "verdicts": verdicts}] * 4)
    heard = [message for message, gone in zip(after, lost, strict=False) if not gone]
    assert drawn(label([*sent, *heard, after[12 + last_heard]], 10)).startswith("...S.S")


def test_the_live_count_is_the_readers(tmp_path):
    verdicts = Verdict(Action.DISCARD, 2), Verdict(Action.ERASE, 0, 101.0, 101.5)
    still = {"linear": 0.0, "angular": 0.0}
    steps = [episode(1, kind="single", **still)] * 4 + [episode(1, kind="single")] * 8
    steps += [episode(2, kind="static")] * 3 + [episode(3, kind="static", verdicts=verdicts)] * 4
    recording, _ = sample_bags.read(sample_bags.marked_bag(tmp_path / "bag", steps))
    recording.labels.trim_idle(5.0)
    counter = SampleCounter()
    assert counter.samples_by_kind() == {}
    for time_s in np.arange(6 * len(steps) - 4) / 30:
        counter.frame(time_s)
    for time_s, state in messages(steps):
        counter.operator(time_s, state)
    assert counter.samples_by_kind() == {"single": 5, "static": 4}
    assert counter.samples_by_kind() == recording.labels.samples_by_kind()
