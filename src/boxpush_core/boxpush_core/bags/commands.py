"""A bag's commands and what the gate made of them: from stored messages to labels."""

from array import array
from collections import Counter
from typing import NamedTuple

import numpy as np

from boxpush_core.bags import message_types as types
from boxpush_core.bags.bag import Bag
from boxpush_core.bags.containers.storage import Topic
from boxpush_core.bags.messages import decode, nanoseconds
from boxpush_core.bags.topics import gate_topic, no_demonstration
from boxpush_core.command import POLICY_FRAME_ID
from boxpush_core.errors import NoDemonstration, UserError
from boxpush_core.labels.fates import Fate, Labels, Mask, Times
from boxpush_core.labels.gate_log import GateLog
from boxpush_core.labels.marks import OperatorState
from boxpush_core.labels.operator_log import OperatorLog
from boxpush_core.labels.twist_log import TwistLog

_EDGE_FRAMES = 10  # So few may be left of a fight whose first and last turns went unnoticed.


class MessageTimes(NamedTuple):
    """For each message of the bag, by its position, on clocks that never step back."""

    robot_s: Times  # A simulator's time, if there is one.
    wall_s: Times


class CommandReader:
    def __init__(self, bag: Bag, counts: Counter[Topic], topic: Topic) -> None:
        self._bag, self.topic = bag, topic
        self._gate_topic = gate_topic(counts, topic)
        self.topics = {*filter(None, (topic, self._gate_topic))}
        self.positions, self._gate_positions = array("q"), array("q")
        self.stamp_offset_s = np.nan  # The least lag of a stamp behind its receive time.
        self._operator, self._twists, self._gate = OperatorLog(), TwistLog(), GateLog()
        self._unreadable = 0

    def take(self, topic: Topic, data: bytes, position: int, time_ns: int) -> None:
        try:
            message = decode(data, topic)
        except UserError:
            self._unreadable += 1
            if topic == self.topic:
                self.lose(position)
            return
        stamped = topic.type == types.TWIST_STAMPED
        twist = message.twist if stamped else message
        if topic != self.topic:
            is_state = topic.type == types.GATE_STATE
            (self._gate.add_state if is_state else self._gate.add_twist)(twist)
            self._gate_positions.append(position)
            return
        self.positions.append(position)
        if topic.type == types.OPERATOR:
            self._operator.add(OperatorState.from_message(message))
        elif stamped and message.header.frame_id == POLICY_FRAME_ID:
            if self._gate_topic is None:
                raise NoDemonstration(f"{self._bag.path} {no_demonstration('a policy', topic)}")
            self._twists.forget()
        else:
            self._twists.add(twist)
            if stamped and (stamp_ns := nanoseconds(message.header.stamp)):
                lag_s = (time_ns - stamp_ns) / 1e9
                self.stamp_offset_s = min(lag_s, self.stamp_offset_s)  # NaN loses as the second.

    def lose(self, position: int) -> None:
        """What was lost may have ended the command in force. The operator's ends by itself."""
        if len(self._twists):
            self._twists.forget()
            self.positions.append(position)

    def label(
        self, times: MessageTimes, moments_s: Times, heard_since_s: Times, moved: Mask
    ) -> Labels:
        received_s, gate_s = times.robot_s[self.positions], times.robot_s[self._gate_positions]
        if self.topic.type == types.OPERATOR:
            labels, asked = self._operator.label(received_s, moments_s), self._operator.commands
        else:
            wall_s, asked = times.wall_s[self.positions], self._twists.commands
            labels = self._twists.label(received_s, wall_s, moments_s, heard_since_s, moved)
        self._gate.apply(labels, moments_s, gate_s, asked, received_s)
        if self._gate_topic and self.topic.type != types.OPERATOR:
            by_person = self._gate.person_drove(gate_s, moments_s)
            if not by_person.any():
                cause = no_demonstration("the gate", self.topic)
                raise NoDemonstration(f"{self._bag.path} {cause}")
            labels.fate[~by_person & (labels.fate != Fate.EMERGENCY_STOP)] = Fate.NOT_DRIVEN
        moving = np.count_nonzero(labels.actions[labels.is_sample].any(axis=1))
        contested = np.count_nonzero(labels.fate == Fate.TWO_SENDERS)
        if moving < min(int(contested), _EDGE_FRAMES) or (self._twists.strays and not moving):
            raise NoDemonstration(
                f"{self._bag.path} has two senders that take turns on {self.topic.name}, so the "
                "base obeyed neither: end the other one ('ros2 topic info -v' names both), and "
                "record again."
            )
        return labels

    def sent(self, labels: Labels, times: MessageTimes, moments_s: Times) -> Times:
        """What the base was told, which a policy or `collect` may have chosen."""
        return self._gate.sent(labels, times.robot_s[self._gate_positions], moments_s)

    def notes(self) -> list[str]:
        counts = {
            "unreadable commands skipped": self._unreadable,
            f"lone commands of a second sender on {self.topic.name} skipped": self._twists.strays,
            "labels cut down to the gate's limits": self._gate.limited,
        }
        return [f"{what}: {count}" for what, count in counts.items() if count]
