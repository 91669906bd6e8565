"""The range of a camera's YUV. A Pi's is full and a USB camera's limited, but no Image says so.

Launch files import this, so it needs no locked package.
"""

from typing import Literal

# std_msgs/Empty, kept for late listeners. Only a robot whose camera may send such YUV has it.
FULL_RANGE_TOPIC = "camera/full_range_yuv"

YuvRange = Literal["limited", "full"]
YuvRule = YuvRange | Literal["camera"]  # One range for every camera, or each camera's own.


def range_by(rule: YuvRule, camera_is_full: bool) -> YuvRange:
    if rule == "camera":
        return "full" if camera_is_full else "limited"
    return rule
