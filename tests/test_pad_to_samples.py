"""A scripted pad drives the simulator through teleop_node and the gate, and `inspect` reads it."""

import itertools
import math
import random
import time
from collections import Counter

import numpy as np
from boxpush_msgs.msg import GateState, Operator
from sensor_msgs.msg import CompressedImage

from boxpush_core import images
from boxpush_core.bag_writer import BagWriter
from boxpush_core.camera.selector import Choice, FrameSelector
from boxpush_core.labels.marks import OPERATOR_TIMEOUT_S, OperatorState
from joy_reports import DEAD_MAN, DISCARD, ERASE, KIND, SAVE, START
from teleop_rig import rig

__all__ = ["rig"]

# Each part of the script turns at its own rate, so a label tells where it came from.
OUTSIDE, SAVED, DISCARDED, BEFORE_MISTAKE, MISTAKE, AFTER_MISTAKE, CUT_OFF = range(3, 10)


def part_of(angular):
    return round(10 * (angular / 2 * 0.92 + 0.08))  # undoes the limit and the dead zone


class Session:
    def __init__(self, rig):
        self.rig, self.frames, self.states = rig, [], []
        self.gate = rig.listen(GateState, "gate/state")
        rig.node.create_subscription(
            CompressedImage, "camera/image_raw/compressed", self.on_frame, 10
        )
        rig.node.create_subscription(Operator, "operator", self.on_operator, 100)
        self.joy_is_lost = itertools.cycle([False, False, True])

    def on_frame(self, message):
        self.frames.append((time.monotonic(), images.CompressedImage("jpeg", message.data)))

    def on_operator(self, message):
        self.states.append((time.monotonic(), OperatorState.from_message(message)))

    def hold(self, *buttons, until, **sticks):
        def report():
            if not next(self.joy_is_lost):
                self.rig.report(*buttons, **sticks)

        self.rig.wait(until=until, doing=report)

    def drive(self, part, frames):
        self.hold(
            DEAD_MAN, leftwards=part / 10, until=lambda: part_of(self.gate[-1].angular) == part
        )
        last = len(self.frames) + frames
        self.hold(DEAD_MAN, leftwards=part / 10, until=lambda: len(self.frames) >= last)

    def press(self, button):
        self.hold(until=lambda: not self.states[-1][1].driving)
        marks = self.states[-1][1][5:]
        self.hold(button, until=lambda: self.states[-1][1][5:] != marks)


def lossy(states):
    """Loses the first two messages after every press, and a third of the others."""
    rng = random.Random(0)
    return [
        state
        for (_, earlier), state in zip(states, states[2:], strict=False)
        if earlier[5:] == state[1][5:] and rng.random() > 1 / 3
    ]


def expected_samples(frames, states, erased_from_s):
    """For each part that is kept, the frames that it was being sent half a step after."""
    counts, selector = Counter(), FrameSelector(5)
    for frame_s, _ in frames:
        recent = [
            (at_s, state)
            for at_s, state in states
            if 0 <= frame_s + 0.1 - at_s <= OPERATOR_TIMEOUT_S
        ]
        if selector.offer(frame_s) is Choice.SKIP or not recent:
            continue
        at_s, state = recent[-1]
        if state.driving and state.command.is_finite:
            part = part_of(state.angular)
            kept = state.time_s + frame_s + 0.1 - at_s < erased_from_s.get(part, -math.inf)
            if kept or part in (SAVED, AFTER_MISTAKE):
                counts[part] += 1
    return counts


def test_inspect_finds_exactly_the_kept_spans(rig, boxpush, tmp_path):
    session = Session(rig)
    rig.start("boxpush_sim", "simulator_node", "-p", "robots:=1", namespace="/")
    rig.start("boxpush_policy", "gate_node")
    rig.start("boxpush_teleop", "teleop_node", "-p", "erase_s:=1.6", "-p", "view:=onboard")
    session.hold(until=lambda: session.frames and session.states and session.gate)
    session.drive(OUTSIDE, 2)
    for part, verdict in ((SAVED, SAVE), (DISCARDED, DISCARD)):
        session.press(START)
        session.drive(part, 4)
        session.press(verdict)
    session.press(KIND)
    session.press(START)
    session.drive(BEFORE_MISTAKE, 11)
    session.drive(MISTAKE, 2)
    session.press(ERASE)
    erased_from_s = {BEFORE_MISTAKE: session.states[-1][1].verdicts[-1].from_s}
    session.drive(AFTER_MISTAKE, 4)
    session.press(SAVE)
    session.press(START)
    session.drive(CUT_OFF, 4)
    rig.report()  # the pad is pulled out
    rig.wait(seconds=1.4)
    erased_from_s[CUT_OFF] = session.states[-1][1].verdicts[-1].from_s
    rig.wait(until=lambda: session.gate[-1].angular == 0)
    assert session.gate[-1].driver == GateState.OPERATOR

    for name, states in (("whole", session.states), ("lossy", lossy(session.states))):
        with BagWriter(tmp_path / name, "robot0") as bag:
            for at_s, content in sorted(session.frames + states, key=lambda entry: entry[0]):
                (bag.operator if isinstance(content, OperatorState) else bag.frame)(at_s, content)
        found = boxpush.json("inspect", "--bags", name, "--npz", f"{name}.npz")
        assert [(e["kind"], e["view"], e["ending"]) for e in found["episodes"]] == [
            ("single", "onboard", "saved"),
            ("static", "onboard", "saved"),
            ("static", "onboard", "open"),
        ]
        samples = np.load(tmp_path / f"{name}.npz")
        parts = Counter(map(part_of, samples["actions"][:, 1].tolist()))
        assert list(parts) == [SAVED, BEFORE_MISTAKE, AFTER_MISTAKE, CUT_OFF]
        assert parts == expected_samples(session.frames, states, erased_from_s)
        assert np.abs(np.diff(samples["frames"].astype(int), axis=0)).mean() > 1  # it did turn
