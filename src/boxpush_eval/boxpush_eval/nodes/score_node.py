"""Publishes the score that the overhead camera sees."""

import math
import time
from typing import Any

from boxpush_msgs.msg import RobotScore, Score
from pydantic import Field
from rclpy.node import Node
from sensor_msgs.msg import CompressedImage
from std_srvs.srv import Trigger

from boxpush_core.errors import UserError
from boxpush_core.files.settings import Settings
from boxpush_core.images import to_jpeg
from boxpush_eval.overhead.footage import Pace, to_rgb
from boxpush_eval.overhead.output.annotation import annotated
from boxpush_eval.overhead.scorer import Scorer
from boxpush_eval.overhead.setup import Setup, parse_colours, parse_corners
from boxpush_ros.node.parameters import read_parameters
from boxpush_ros.node.running import run_node
from boxpush_ros.node.timers import steady_timer
from boxpush_ros.robot import wire
from boxpush_ros.robot.camera import Camera

_SILENCE_S = 1.0


class Parameters(Settings):
    camera_topic: str = Field("overhead/image_raw", description="the overhead camera")
    task: str = Field(Setup.task, description="a shipped arena or a YAML file")
    corners: str = Field("", description="as --corners of boxpush score")
    colour: str = Field("", description="as --colour of boxpush score")
    steady: bool = Field(False, description="whether delivered boxes are put back")
    marker_height_m: float = Field(
        Setup.marker_height_m, ge=0, le=1, description="of each robot's marker, above the floor"
    )
    marker_behind_axle_m: float = Field(
        Setup.marker_behind_axle_m, ge=-0.5, le=0.5, description="of each marker's centre"
    )

    def setup(self) -> Setup:
        return Setup(
            corners=parse_corners(self.corners) if self.corners else None,
            colours=parse_colours(self.colour),
            **self.model_dump(exclude={"camera_topic", "corners", "colour"}),
        )


class ScoreNode(Node):
    def __init__(self, **options: Any) -> None:
        super().__init__("score", **options)
        parameters = read_parameters(self, Parameters)
        self._scorer, self._pace = Scorer(parameters.setup()), Pace()
        self._heard_s = self._searched_s = -math.inf
        self._problem = ""
        self._scores = self.create_publisher(Score, "score", 1)
        self._pictures = self.create_publisher(CompressedImage, "score/image/compressed", 1)
        self._camera = Camera(self, parameters.camera_topic, self._on_frame, self._on_bad_frame)
        self.create_service(Trigger, "score/reset", self._reset)
        steady_timer(self, _SILENCE_S, self._check_camera)

    def _on_frame(self, frame: wire.Frame) -> None:
        self._heard_s = now_s = time.monotonic()
        # By the stamp, so that a bag played at any rate gives the same score.
        if not self._pace.takes(frame.stamp_ns / 1e9 or now_s):
            return
        if self._scorer.view is None:  # Looking for the arena is slow.
            if now_s - self._searched_s < _SILENCE_S:
                return
            self._searched_s = now_s
        rgb = to_rgb(frame.image)
        try:
            self._scorer.see(self._pace.time_s, rgb)
        except UserError as error:
            self._publish(str(error))
        else:
            self._publish("")
        if self._pictures.get_subscription_count():
            jpeg = to_jpeg(annotated(self._scorer, rgb), quality=80)
            message = CompressedImage(format=jpeg.format)
            message.data.frombytes(jpeg.data)
            message.header.stamp.sec, message.header.stamp.nanosec = divmod(frame.stamp_ns, 10**9)
            self._pictures.publish(message)

    def _on_bad_frame(self, problem: str) -> None:
        self._heard_s = time.monotonic()
        self._publish(problem)

    def _check_camera(self) -> None:
        if time.monotonic() - self._heard_s > _SILENCE_S:
            self._camera.search()
            self._publish(f"no frames on {self._camera.topic}: start the overhead camera.")

    def _reset(self, _request: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        self._scorer, self._searched_s = Scorer(self._scorer.setup), -math.inf
        response.success, response.message = True, "the count starts again with the next frame"
        return response

    def _publish(self, problem: str) -> None:
        if problem and problem != self._problem:
            self.get_logger().warning(problem)
        self._problem = problem
        run = self._scorer.run("")
        self._scores.publish(
            Score(
                problem=problem,
                seconds=min(run.seconds, self._scorer.seconds),
                delivered=run.delivered,
                boxes=run.boxes,
                boxes_per_minute=run.boxes_per_minute,
                robots=[RobotScore(**robot._asdict()) for robot in self._scorer.robots],
            )
        )


def main() -> int:
    return run_node(ScoreNode)
