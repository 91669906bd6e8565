"""The ROS message types that bags hold, and their definitions, without ROS."""

import functools
from pathlib import Path

from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore

IMAGE = "sensor_msgs/msg/Image"
COMPRESSED_IMAGE = "sensor_msgs/msg/CompressedImage"
COMPRESSED_VIDEO = "foxglove_msgs/msg/CompressedVideo"
FFMPEG_PACKET = "ffmpeg_image_transport_msgs/msg/FFMPEGPacket"
VIDEOS = (COMPRESSED_VIDEO, FFMPEG_PACKET)
TWIST = "geometry_msgs/msg/Twist"
TWIST_STAMPED = "geometry_msgs/msg/TwistStamped"
BOOL = "std_msgs/msg/Bool"
OPERATOR = "boxpush_msgs/msg/Operator"
VERDICT = "boxpush_msgs/msg/Verdict"
POLICY_STATUS = "boxpush_msgs/msg/PolicyStatus"
GATE_STATE = "boxpush_msgs/msg/GateState"
CLOCK = "rosgraph_msgs/msg/Clock"

# The fields of types from packages that Jazzy does not come with.
_FOREIGN = {
    COMPRESSED_VIDEO: "builtin_interfaces/Time timestamp, string frame_id, uint8[] data, "
    "string format",
    FFMPEG_PACKET: "std_msgs/Header header, int32 width, int32 height, string encoding, "
    "uint64 pts, uint8 flags, bool is_bigendian, uint8[] data",
}


@functools.cache
def typestore() -> Typestore:
    """Jazzy's types and ours. Those that we read are the same from Humble to Kilted."""
    store = get_typestore(Stores.ROS2_JAZZY)
    for name in (VERDICT, OPERATOR, GATE_STATE):
        # Links to the files of boxpush_msgs, which cannot be built without ROS.
        definition = Path(__file__).with_name("msg") / f"{Path(name).name}.msg"
        store.register(get_types_from_msg(definition.read_text(encoding="utf-8"), name))
    for name, fields in _FOREIGN.items():
        store.register(get_types_from_msg(fields.replace(", ", "\n"), name))
    return store
