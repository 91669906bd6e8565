"""Turns camera frames into `cmd_vel`, and sends zero when they stop."""

import time
from collections.abc import Sequence
from typing import Any

from boxpush_msgs.msg import PolicyStatus
from rcl_interfaces.msg import SetParametersResult
from rclpy.lifecycle import LifecycleNode, TransitionCallbackReturn
from rclpy.time import Time

from boxpush_core.command import POLICY_FRAME_ID
from boxpush_core.errors import UserError
from boxpush_core.names import check_topic
from boxpush_policy.nodes.camera import Camera
from boxpush_policy.nodes.commands import CommandPublisher
from boxpush_policy.nodes.frame_executor import FrameExecutor
from boxpush_policy.nodes.serving import declare, serve, steady_timer
from boxpush_policy.nodes.telemetry import Telemetry
from boxpush_policy.pilot import Pilot, load_for_driving
from boxpush_policy.policy import Policy
from boxpush_policy.timing import TIMEOUT_S
from boxpush_policy.wire import Frame

_INACTIVE = "the policy node is not active: activate it with 'ros2 lifecycle set'."


class PolicyNode(LifecycleNode):
    """Configuring loads the model and activating starts to drive. By default it does both itself.

    `policy` stands for the parameter `model`'s file, so that several nodes can share one.
    """

    def __init__(self, policy: Policy | None = None, **options: Any) -> None:
        super().__init__("policy", **options)
        model = declare(self, "model", "", "a policy.tflite; set it to swap", read_only=False)
        self._camera_topic = declare(self, "camera_topic", "camera/image_raw", "the camera")
        check_topic(self._camera_topic)
        activate = declare(self, "activate", True, "configure and activate without being told")
        self._simulated = self.get_parameter("use_sim_time").value
        # Not lifecycle publishers: those would drop the zero that must follow a deactivation.
        self.commands = CommandPublisher(self)
        self._status_publisher = self.create_publisher(PolicyStatus, "policy/status", 10)
        self._status = PolicyStatus(reason=_INACTIVE)
        self._telemetry = Telemetry(self)
        self._policy = policy
        self._pilot: Pilot  # Once configured.
        self._camera: Camera | None = None
        self._problem = ""
        self._silence = steady_timer(self, TIMEOUT_S, self._on_silence)
        self.add_on_set_parameters_callback(self._check_model)
        self.add_post_set_parameters_callback(self._swap_model)
        if activate:
            # Here, because rclpy swallows what a transition raises.
            self._policy = policy or load_for_driving(model)
            self.trigger_configure()
            self.trigger_activate()

    def on_configure(self, _: Any) -> Any:
        try:
            self._use(self._policy or load_for_driving(self.get_parameter("model").value))
        except UserError as error:
            self.get_logger().error(str(error))
            return TransitionCallbackReturn.FAILURE
        return TransitionCallbackReturn.SUCCESS

    def on_activate(self, _: Any) -> Any:
        self._pilot = Pilot(self._pilot.policy)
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
        self._policy, self._pilot = policy, Pilot(policy)
        self._status.model = self.get_parameter("model").value
        self._status.model_sha256 = policy.sha256

    def _check_model(self, parameters: Sequence[Any]) -> Any:
        try:
            for parameter in parameters:
                if parameter.name == "model":
                    self._candidate = load_for_driving(str(parameter.value))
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
        command = self._pilot.offer(frame, time_s)
        self._telemetry.count_frame()
        if command is None:
            return
        self.commands.send(command, POLICY_FRAME_ID, stamp)
        status = self._status
        status.latency_s = time.monotonic() - arrived_s
        self._silence.reset()
        status.driving, status.reason, self._problem = True, "", ""
        status.expert_weights = self._pilot.policy.expert_weights.tolist()
        status.frames_answered += 1
        status.histories += self._pilot.began_history
        self._status_publisher.publish(status)
        self._telemetry.show_input(frame.image, self._pilot.policy.info)

    def _on_problem(self, problem: str) -> None:
        self._problem = problem

    def _on_silence(self) -> None:
        if not self._camera:
            self._halt(_INACTIVE)
            return
        self._halt(self._problem or f"no frames on {self._camera.topic}: check the camera.")
        self._camera.search()

    def _halt(self, reason: str) -> None:
        if self._status.driving:
            self.commands.stop()
        if reason != self._status.reason:
            self.get_logger().warning(f"not driving: {reason}")
        self._status.driving, self._status.reason = False, reason
        self._status_publisher.publish(self._status)


def main() -> int:
    return serve("policy_node", lambda: [PolicyNode()], FrameExecutor)
