"""The ROS message types that bags hold, and their definitions, without ROS."""

import functools
from pathlib import Path

from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore

IMAGE = "sensor_msgs/msg/Image"
COMPRESSED_IMAGE = "sensor_msgs/msg/CompressedImage"
TWIST = "geometry_msgs/msg/Twist"
TWIST_STAMPED = "geometry_msgs/msg/TwistStamped"
OPERATOR = "boxpush_msgs/msg/Operator"
VERDICT = "boxpush_msgs/msg/Verdict"
POLICY_STATUS = "boxpush_msgs/msg/PolicyStatus"
GATE_STATE = "boxpush_msgs/msg/GateState"
CLOCK = "rosgraph_msgs/msg/Clock"


@functools.cache
def typestore() -> Typestore:
    """Jazzy's types and ours. Those that we read are the same from Humble to Kilted."""
    store = get_typestore(Stores.ROS2_JAZZY)
    for name in (VERDICT, OPERATOR, GATE_STATE):
        # Links to the files of boxpush_msgs, which cannot be built without ROS.
        definition = Path(__file__).with_name("msg") / f"{Path(name).name}.msg"
        store.register(get_types_from_msg(definition.read_text(encoding="utf-8"), name))
    return store
