import pytest
from hypothesis import given
from hypothesis import strategies as st
from rclpy.serialization import serialize_message
from sensor_msgs.msg import CompressedImage, Image

from boxpush_core.images import BadFrame
from boxpush_ros.robot.wire import read_frame

words = st.text("abé_;", max_size=9)
numbers = st.integers(0, 2**31 - 1)


@given(words, words, numbers, numbers, st.booleans(), st.binary(max_size=9))
def test_it_reads_what_ros_serialises(frame_id, text, seconds, number, big, data):
    raw = Image(height=number, width=7, encoding=text, is_bigendian=big, step=9, data=data)
    compressed = CompressedImage(format=text, data=data)
    for message, fields in ((raw, (number, 7, text, big, 9, data)), (compressed, (text, data))):
        message.header.frame_id = frame_id
        message.header.stamp.sec, message.header.stamp.nanosec = seconds, 5
        frame = read_frame(serialize_message(message), message is compressed)
        assert frame == (seconds * 10**9 + 5, fields)


def test_a_message_cut_short_is_a_bad_frame():
    with pytest.raises(BadFrame):
        read_frame(serialize_message(Image())[:20], False)
