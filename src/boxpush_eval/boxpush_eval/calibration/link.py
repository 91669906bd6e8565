"""A live robot as a calibration's subject: its camera's frames and controls, and its gate."""

import contextlib
import math
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
from boxpush_msgs.msg import GateState
from geometry_msgs.msg import Twist, Vector3
from rcl_interfaces.srv import GetParameters, SetParametersAtomically
from rclpy.parameter import Parameter, parameter_value_to_python
from std_msgs.msg import Bool, Empty

from boxpush_core.camera.mount import MOUNT_TOPIC, upright
from boxpush_core.errors import UserError
from boxpush_core.images import Pixels
from boxpush_eval.calibration.exposure import Controls
from boxpush_eval.calibration.survey import WIDTH_PX
from boxpush_policy.driving.timing import TIMEOUT_S
from boxpush_policy.frames import size_of, to_input
from boxpush_policy.onboard.robot import Robot
from boxpush_ros.fleet.client import RETRY_AFTER_S, Fleet
from boxpush_ros.names import under
from boxpush_ros.node.link import Link
from boxpush_ros.robot.camera import Camera
from boxpush_ros.robot.qos import LATCHED, NEWEST
from boxpush_ros.robot.topics import STOPPED_TOPIC, TELEOP_TOPIC

_TICK_S, _SEND_S, _AT_REST_S = 0.01, 0.05, 0.5
_OLD_FRAMES = 8  # libcamera takes several frames to apply a control.
_AVERAGED = 3
_SILENT_S = 1.0


class Stops:
    """Hears `fleet stop` for the robots, so that it also calls off a drive that has not begun."""

    def __init__(self, names: Sequence[str]) -> None:
        self._link = Link("stops")
        self._stopped: set[str] = set()
        for name in names:
            topic = under(name, STOPPED_TOPIC)
            self._link.node.create_subscription(Empty, topic, partial(self._heard, name), 1)

    def came_for(self, name: str) -> bool:
        self._link.drain()
        return name in self._stopped

    def forget(self, name: str) -> None:
        """For a robot whose drive a person has just agreed to."""
        self._link.drain()
        self._stopped.discard(name)

    def close(self) -> None:
        self._link.close()

    def _heard(self, name: str, _: Empty) -> None:
        self._stopped.add(name)


@contextlib.contextmanager
def connected(name: str, robot: Robot, stops: Stops, timeout_s: float) -> Iterator["LiveRobot"]:
    """On leaving, the camera gets back the controls that it had."""
    with contextlib.closing(Link("calibrate")) as link:
        live = LiveRobot(link, name, robot, stops, timeout_s)
        try:
            yield live
        finally:
            live.restore()


class LiveRobot:
    def __init__(self, link: Link, name: str, robot: Robot, stops: Stops, timeout_s: float) -> None:
        self._link, self._name, self._stops, self._timeout_s = link, name, stops, timeout_s
        self._fleet, self._topic = Fleet(link.node), under(name, robot.camera_topic)
        self._driver = under(name, (robot.camera and robot.camera.name) or "camera")
        self._getter = link.node.create_client(GetParameters, f"{self._driver}/get_parameters")
        self._setter = link.node.create_client(
            SetParametersAtomically, f"{self._driver}/set_parameters_atomically"
        )
        # As a stock teleop, which the gate stops as soon as it falls silent.
        self._teleop = link.node.create_publisher(Twist, under(name, TELEOP_TOPIC), NEWEST)
        self._camera: Camera | None = None
        self._frames: list[Any] = []
        self._frame_s, self._frame_problem = -math.inf, ""
        self._original: dict[str, Any] = {}

    def shoot(self, controls: Controls | None = None) -> Pixels:
        self._require_idle()
        if controls:
            # camera_ros refuses a time while it is automatic, and applies only its latest call.
            wanted = controls.parameters | {"ExposureTimeMode": 1}
            self._original = self._original or {name: self._get(name) for name in wanted}
            self._set(wanted)
        self._frames.clear()
        if not self._wait(self._has_frames):
            silent = f"too few frames came on {self._topic}: run 'boxpush check' on the robot."
            raise UserError(self._frame_problem or silent)
        width, height = size_of(self._frames[-1])
        size = WIDTH_PX, round(WIDTH_PX * height / width)
        mean = np.mean([to_input(frame, *size) for frame in self._frames[-_AVERAGED:]], axis=0)
        return upright(mean.round().astype(np.uint8), self._upside_down())

    def drive(self, speed_m_s: float, for_s: float) -> float:
        self._require_idle()
        self._frames.clear()
        self._wait(lambda: self._frames)
        if not self._wait(self._teleop.get_subscription_count):
            raise UserError(f"its gate does not listen to {TELEOP_TOPIC}: update the robot.")
        began_s = sent_s = time.monotonic()
        try:
            while sent_s - began_s < for_s:
                if self._stops.came_for(self._name):
                    raise UserError("it was told to stop, so its drive was called off.")
                self._teleop.publish(Twist(linear=Vector3(x=speed_m_s)))
                self._wait(lambda: False, _SEND_S)
                before_s, sent_s = sent_s, time.monotonic()
                state = self._fleet.state(self._name, _SILENT_S)
                if not state or sent_s - before_s > TIMEOUT_S or sent_s - self._frame_s > _SILENT_S:
                    raise UserError("the drive was broken off, as the robot was not heard.")
                obeyed = (state.linear, state.angular) == (speed_m_s, 0)
                if not obeyed and sent_s - began_s > _SILENT_S:
                    raise UserError(f"its gate did not pass the drive on ({state.reason}).")
        finally:
            for _ in range(3):  # Any one may be lost.
                self._teleop.publish(Twist())
                time.sleep(_TICK_S)
        self._wait(lambda: False, _AT_REST_S)
        return speed_m_s * (sent_s - began_s)

    def restore(self) -> None:
        before = {name: value for name, value in self._original.items() if value is not None}
        if before:
            try:
                self._set(before)
            except UserError:
                print(f"{self._name}: its camera keeps the trial controls until it restarts.")

    def _require_idle(self) -> None:
        def state() -> Any:
            self._upside_down()  # So that it has been heard by the time of the first picture.
            return self._fleet.state(self._name)

        if not (heard := self._wait(state)):
            raise UserError("not heard: check its name, its Wi-Fi, and that it has booted.")
        if heard.emergency_stopped:
            raise UserError("its emergency stop is on: run 'boxpush fleet release' for it.")
        if heard.started:
            raise UserError("it is started: run 'boxpush fleet stop' for it.")
        if not self._wait(lambda: (now := state()) and now.driver == GateState.NOBODY, _SILENT_S):
            raise UserError("an operator has it: let go of the dead-man.")

    def _upside_down(self) -> bool:
        said = self._fleet.latest(under(self._name, MOUNT_TOPIC), Bool, math.inf, LATCHED)
        return bool(said and said.data)

    def _has_frames(self) -> bool:
        if not self._camera:
            # Compressed if there is such, since raw frames would fill the Wi-Fi.
            topics = [f"{self._topic}/compressed", self._topic]
            if topic := next(filter(self._link.node.count_publishers, topics), None):
                self._camera = Camera(self._link.node, topic, self._on_frame, self._on_problem)
        return len(self._frames) >= _OLD_FRAMES + _AVERAGED

    def _on_frame(self, frame: Any) -> None:
        self._frames.append(frame.image)
        self._frame_s, self._frame_problem = time.monotonic(), ""

    def _on_problem(self, problem: str) -> None:
        self._frame_problem = problem

    def _get(self, name: str) -> Any:
        values = self._call(self._getter, GetParameters.Request(names=[name])).values
        return parameter_value_to_python(values[0]) if values else None

    def _set(self, values: dict[str, Any]) -> None:
        parameters = [Parameter(name, value=it).to_parameter_msg() for name, it in values.items()]
        request = SetParametersAtomically.Request(parameters=parameters)
        result = self._call(self._setter, request).result
        if not result.successful:
            raise UserError(f"its camera refuses {values}: {result.reason}")

    def _call(self, client: Any, request: Any) -> Any:
        """Asks again and again, since DDS can lose the answer to a new client."""
        for _ in range(math.ceil(self._timeout_s / RETRY_AFTER_S)):
            if self._wait(client.service_is_ready, RETRY_AFTER_S):
                answer = client.call_async(request)
                if self._wait(answer.done, RETRY_AFTER_S):
                    return answer.result()
        raise UserError(
            f"{self._driver} does not answer: see the camera's log, or use --keep-exposure."
        )

    def _wait(self, condition: Callable[[], Any], for_s: float | None = None) -> Any:
        """The condition's first true value, or its last."""
        end_s = time.monotonic() + (for_s or self._timeout_s)
        while True:
            self._link.drain()
            if (value := condition()) or time.monotonic() >= end_s:
                return value
            time.sleep(_TICK_S)
