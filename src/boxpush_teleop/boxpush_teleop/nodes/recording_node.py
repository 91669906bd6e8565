"""Runs beside the recorder, and sends the operator a small status in place of the frames."""

import threading
import time
from pathlib import Path
from typing import Any

from boxpush_msgs.msg import GateState, Operator, RecordingStatus
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data

from boxpush_core.errors import UserError
from boxpush_core.labels.marks import OperatorState
from boxpush_ros.names import check_topic, under
from boxpush_ros.node.parameters import read_parameters
from boxpush_ros.node.running import run_node
from boxpush_ros.node.timers import steady_timer
from boxpush_ros.robot.camera import usual_type
from boxpush_ros.robot.topics import OPERATOR_TOPIC, RECORDING_TOPIC, STATE_TOPIC
from boxpush_teleop.nodes.parameters import RecordingParameters
from boxpush_teleop.recording.health import BagHealth, CameraHealth, disk_problems
from boxpush_teleop.recording.mix import mix
from boxpush_teleop.recording.recorder import recorder_name
from boxpush_teleop.recording.tally import Tally, count_earlier

STATUS_PERIOD_S = 0.25
SYNC_PERIOD_S = 1.0
DISCOVERY_S = 1.5  # the recorder subscribes only once it has noticed a publisher


class RecordingNode(Node):
    def __init__(self, **options: Any) -> None:
        super().__init__("recording", **options)
        parameters = read_parameters(self, RecordingParameters)
        self._bag = Path(parameters.bag).expanduser().absolute()
        if not parameters.bag or not self._bag.parent.is_dir():
            raise UserError("the parameter bag names no recording: use record.launch.py.")
        robot = self.get_namespace()
        camera = under(robot, check_topic(parameters.camera_topic))
        self._well_s = dict.fromkeys([camera, under(robot, OPERATOR_TOPIC)], time.monotonic())
        self._low_disk_gb = parameters.low_disk_gb
        self._camera = CameraHealth(camera)
        self._files = BagHealth(self._bag)
        self._tally = Tally(mix(parameters.mix))
        self._problems: list[str] | None = None
        self._write_error = ""
        self.create_subscription(
            usual_type(camera), camera, self._on_frame, qos_profile_sensor_data
        )
        self.create_subscription(Operator, OPERATOR_TOPIC, self._on_operator, 10)
        self.create_subscription(GateState, STATE_TOPIC, self._on_gate, 10)
        self._publisher = self.create_publisher(RecordingStatus, RECORDING_TOPIC, 1)
        steady_timer(self, STATUS_PERIOD_S, self._report)
        # An SD card can take seconds over either.
        for slow_work in (self._count_earlier, self._sync):
            threading.Thread(target=slow_work, daemon=True).start()

    def _on_frame(self, image: Any) -> None:
        now_s, stamp = time.monotonic(), image.header.stamp
        if self._camera.heard(now_s, stamp.sec * 10**9 + stamp.nanosec, len(image.data)):
            self._tally.picture(now_s, image)

    def _on_operator(self, message: Operator) -> None:
        now_s = time.monotonic()
        if self._files.is_growing(now_s):  # what is not recorded is no sample
            self._tally.operator(now_s, OperatorState.from_message(message))

    def _on_gate(self, message: GateState) -> None:
        self._tally.gate(time.monotonic(), message)

    def _report(self) -> None:
        now_s, free_bytes = time.monotonic(), self._files.free_bytes()
        problems = [*(self._camera.problems(now_s) or self._tally.pictures.problems)]
        problems += self._recorder_problems(now_s)
        problems += disk_problems(free_bytes, self._low_disk_gb)
        status = self._tally.status()._replace(
            bag=str(self._bag),
            frame_rate_hz=self._camera.rate_hz(now_s),
            free_bytes=float(free_bytes),
            problems=problems,
        )
        self._publisher.publish(RecordingStatus(**status._asdict()))
        if problems != self._problems:
            self.get_logger().info("; ".join(problems) or f"recording into {self._bag}")
        self._problems = problems

    def _recorder_problems(self, now_s: float) -> list[str]:
        self._files.measure(now_s)
        self._well_s |= {name: now_s for name in self._well_s if not self._is_missed(name)}
        if self._write_error:
            return [self._write_error]
        if not (self._files.is_growing(now_s) or self._camera.is_stalled(now_s)):
            return ["recorder not writing: the bag does not grow"]
        return [
            f"recorder not listening to {name}"
            for name, well_s in self._well_s.items()
            if now_s - well_s > DISCOVERY_S
        ]

    def _is_missed(self, name: str) -> bool:
        listeners = [end.node_name for end in self.get_subscriptions_info_by_topic(name)]
        recorder = recorder_name(self.get_namespace())
        return self.count_publishers(name) > 0 and recorder not in listeners

    def _count_earlier(self) -> None:
        self._tally.earlier = count_earlier(self._bag)

    def _sync(self) -> None:
        while True:
            time.sleep(SYNC_PERIOD_S)
            try:
                self._files.sync()
            except OSError as error:
                self._write_error = f"the robot's disk failed a write: {error.strerror}"


def main() -> int:
    return run_node(RecordingNode)
