import time

import pytest
from boxpush_msgs.msg import Score
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.parameter import Parameter
from sensor_msgs.msg import CompressedImage
from std_srvs.srv import Trigger

from boxpush_core.images import to_jpeg
from boxpush_eval.nodes.score_node import ScoreNode
from boxpush_ros.node.context import ros
from overhead_drawing import CORNER_WORDS, delivery


def test_a_live_camera_is_scored_over_dds():
    with ros():
        node = ScoreNode(parameter_overrides=[Parameter("corners", value=" ".join(CORNER_WORDS))])
        lab, executor = Node("lab"), SingleThreadedExecutor()
        executor.add_node(node)
        executor.add_node(lab)
        scores, pictures = [], []
        lab.create_subscription(Score, "score", scores.append, 10)
        lab.create_subscription(CompressedImage, "score/image/compressed", pictures.append, 10)

        def until(done, again=lambda: None):
            deadline_s, next_s = time.monotonic() + 60, 0
            while not done():
                assert time.monotonic() < deadline_s
                if time.monotonic() > next_s:
                    again()
                    next_s = time.monotonic() + 0.5
                executor.spin_once(0.05)

        def show(frame, time_s, seconds):
            """Sent again if need be: on a busy machine the node drops frames as late."""
            jpeg = to_jpeg(frame)
            message = CompressedImage(format=jpeg.format, data=jpeg.data)
            message.header.stamp.sec, message.header.stamp.nanosec = divmod(
                round(time_s * 1e9), 10**9
            )
            scores.clear()
            until(
                lambda: any(not s.problem and abs(s.seconds - seconds) < 0.01 for s in scores),
                lambda: camera.publish(message),
            )
            return scores[-1]

        until(lambda: scores)
        assert "no frames on /overhead/image_raw" in scores[-1].problem
        camera = lab.create_publisher(CompressedImage, "overhead/image_raw/compressed", 1)
        frames = delivery()
        for number, frame in enumerate(frames):
            score = show(frame, 100 + number / 5, number / 5)
        assert (score.delivered, score.boxes, score.boxes_per_minute) == (1, 2, pytest.approx(15))
        assert [(r.marker, r.visible, round(r.travel_m, 1)) for r in score.robots] == [
            (7, True, 0.8)
        ]
        assert bytes(pictures[-1].data[:2]) == b"\xff\xd8"

        reset = lab.create_client(Trigger, "score/reset")
        until(reset.service_is_ready)
        asked = []  # More than once, since DDS can lose the answer to a new client.
        until(
            lambda: any(answer.done() for answer in asked),
            lambda: asked.append(reset.call_async(Trigger.Request())),
        )
        assert show(frames[0], 200, 0).delivered == 0
        node.destroy_node()
        lab.destroy_node()
