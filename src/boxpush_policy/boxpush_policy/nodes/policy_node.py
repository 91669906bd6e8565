"""Turns camera frames into `cmd_vel`, and sends zero when it must not drive."""

import time
from collections.abc import Sequence
from functools import partial
from typing import Any

from boxpush_msgs.msg import GateDetail, PolicyStatus
from rcl_interfaces.msg import SetParametersResult
from rclpy.event_handler import PublisherEventCallbacks, SubscriptionEventCallbacks
from rclpy.lifecycle import LifecycleNode, TransitionCallbackReturn
from rclpy.time import Time
from std_msgs.msg import Float32

from boxpush_core.camera.sight import Sight
from boxpush_core.command import POLICY_FRAME_ID
from boxpush_core.errors import UserError
from boxpush_policy.driving.pilot import Pilot, Unfit, load_for_driving
from boxpush_policy.driving.timing import STUCK_ALARM_S, TIMEOUT_S
from boxpush_policy.nodes.control_reader import ControlReader
from boxpush_policy.nodes.parameters import PolicyParameters
from boxpush_policy.nodes.telemetry import Telemetry
from boxpush_policy.onboard.robot import load_robot
from boxpush_policy.policy import Policy
from boxpush_ros.names import check_topic
from boxpush_ros.node.parameters import read_parameters
from boxpush_ros.node.running import run_node
from boxpush_ros.node.timers import steady_timer
from boxpush_ros.robot.camera import Camera
from boxpush_ros.robot.commands import CommandPublisher
from boxpush_ros.robot.qos import LATCHED
from boxpush_ros.robot.topics import DETAIL_TOPIC, POLICY_TOPIC, UNMOVED_TOPIC
from boxpush_ros.robot.wire import Frame

_INACTIVE = "the policy node is not active: activate it with 'ros2 lifecycle set'."
_PROBLEM_S = 3.0  # With no frame for this long, the silence is the problem.


class PolicyNode(LifecycleNode):
    """Configuring loads the model and activating starts to drive. By default it does both itself.

    `policy` stands for the parameter `model`'s file, so that several nodes can share one.
    """

    def __init__(self, policy: Policy | None = None, **options: Any) -> None:
        super().__init__("policy", **options)
        parameters = read_parameters(self, PolicyParameters, changeable=["model"])
        self._camera_topic = check_topic(parameters.camera_topic)
        self._simulated = self.get_parameter("use_sim_time").value
        robot = load_robot(parameters.robot)
        self._load = partial(
            load_for_driving,
            upside_down=parameters.upside_down,
            full_range_yuv=robot.full_range_yuv,
        )
        self._new_pilot = partial(Pilot, simulated=self._simulated, real_sensor=bool(robot.camera))
        self._controls = ControlReader(self, robot.camera, until_right=True)
        # Not lifecycle publishers: those would drop the zero that must follow a deactivation.
        self.commands = CommandPublisher(self, parameters.stamped)
        self._status_publisher = self.create_publisher(PolicyStatus, POLICY_TOPIC, 10)
        self._status = PolicyStatus(reason=_INACTIVE)
        self._telemetry = Telemetry(self)
        self._policy = policy
        self._pilot: Pilot  # Once configured.
        self._camera: Camera | None = None
        self._problem, self._problem_s = "", 0.0
        self._obeyed: bool | None = None  # Until a gate is heard, if there is one.
        self._unmoved = self.create_publisher(Float32, UNMOVED_TOPIC, 1)
        no_events = SubscriptionEventCallbacks(use_default_callbacks=False)
        self.create_subscription(
            GateDetail, DETAIL_TOPIC, self._on_gate, LATCHED, event_callbacks=no_events
        )
        self._silence = steady_timer(self, TIMEOUT_S, self._on_silence)
        self.add_on_set_parameters_callback(self._check_model)
        self.add_post_set_parameters_callback(self._swap_model)
        if parameters.activate:
            # Here, because rclpy swallows what a transition raises.
            self._policy = policy or self._load(parameters.model)
            self.trigger_configure()
            self.trigger_activate()

    def create_publisher(self, *arguments: Any, **options: Any) -> Any:
        """Without rclpy's two QoS warnings, which its executor would gather twice for each frame.

        A listener that does not match a publisher still gets the same warning at its own end.
        """
        options.setdefault("event_callbacks", PublisherEventCallbacks(use_default_callbacks=False))
        return super().create_publisher(*arguments, **options)

    def on_configure(self, _: Any) -> Any:
        try:
            self._use(self._policy or self._load(self.get_parameter("model").value))
        except UserError as error:
            self.get_logger().error(str(error))
            return TransitionCallbackReturn.FAILURE
        return TransitionCallbackReturn.SUCCESS

    def on_activate(self, _: Any) -> Any:
        self._pilot = self._new_pilot(self._pilot.policy)
        self._camera = Camera(self, self._camera_topic, self._on_frame, self._on_problem)
        self._silence.reset()
        return TransitionCallbackReturn.SUCCESS

    def on_deactivate(self, _: Any) -> Any:
        self._halt(_INACTIVE)
        if self._camera:
            self._camera.close()
            self._camera = None
        return TransitionCallbackReturn.SUCCESS

    def on_cleanup(self, _: Any) -> Any:
        self._policy = None
        return TransitionCallbackReturn.SUCCESS

    on_shutdown = on_error = on_deactivate

    def _use(self, policy: Policy) -> None:
        self._policy, self._pilot = policy, self._new_pilot(policy)
        self._status.model = self.get_parameter("model").value
        self._status.model_sha256 = policy.sha256

    def _check_model(self, parameters: Sequence[Any]) -> Any:
        try:
            for parameter in parameters:
                if parameter.name == "model":
                    self._candidate = self._load(str(parameter.value))
        except UserError as error:
            return SetParametersResult(successful=False, reason=str(error))
        return SetParametersResult(successful=True)

    def _swap_model(self, parameters: Sequence[Any]) -> None:
        if any(parameter.name == "model" for parameter in parameters):
            self._use(self._candidate)
            self.get_logger().info(f"now using {self._status.model}")

    def _on_frame(self, frame: Frame) -> None:
        arrived_s = time.monotonic()
        time_s, stamp = arrived_s, None
        if self._simulated:
            # The frame's own stamp, since the matching /clock may come before or after it.
            now = Time(nanoseconds=frame.stamp_ns) if frame.stamp_ns else self.get_clock().now()
            time_s, stamp = now.nanoseconds / 1e9, now.to_msg()
        pilot = self._pilot
        pilot.obeyed = self._obeyed is not False
        pilot.setup_problem = self._controls.problem
        self._telemetry.count_frame()
        try:
            if (command := pilot.offer(frame, time_s)) is None:
                return
            self.commands.send(command, POLICY_FRAME_ID, stamp)
            self._tell_step(time.monotonic() - arrived_s)
        except Unfit as problem:
            self._on_problem(str(problem))
            self._halt(self._problem)
        self._silence.reset()
        if pilot.sight.unmoved_s >= STUCK_ALARM_S and pilot.sight.blind_since_s is None:
            self._unmoved.publish(Float32(data=pilot.sight.unmoved_s))
        self._telemetry.show_input(pilot.policy.last_input)

    def _tell_step(self, latency_s: float) -> None:
        status = self._status
        status.latency_s = latency_s
        status.driving, status.reason, self._problem = True, "", ""
        status.expert_weights = self._pilot.policy.expert_weights.tolist()
        status.histories += self._pilot.began_history or not status.frames_answered
        status.frames_answered += 1
        self._status_publisher.publish(status)

    def _on_gate(self, detail: Any) -> None:
        if self._obeyed is None and self._camera:
            self._pilot.sight = Sight()  # It was wrong to think that it drove until now.
        self._obeyed = detail.cause in (GateDetail.POLICY_DRIVES, GateDetail.POLICY_SILENT)

    def _on_problem(self, problem: str) -> None:
        self._problem, self._problem_s = problem, time.monotonic()

    def _on_silence(self) -> None:
        if not self._camera:
            self._halt(_INACTIVE)
            return
        problem = self._problem if time.monotonic() - self._problem_s < _PROBLEM_S else ""
        self._halt(problem or f"no frames on {self._camera.topic}: check the camera.")
        self._camera.search()

    def _halt(self, reason: str) -> None:
        if self._status.driving:
            self.commands.stop()
        if reason != self._status.reason:
            self.get_logger().warning(f"not driving: {reason}")
        self._status.driving, self._status.reason = False, reason
        self._status_publisher.publish(self._status)


def main() -> int:
    return run_node(PolicyNode)
