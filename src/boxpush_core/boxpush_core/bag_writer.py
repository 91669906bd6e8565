"""Writes a rosbag2 bag as Jazzy's recorder does (MCAP, version 9), without ROS."""

import os
import time
from collections import Counter
from pathlib import Path
from typing import Any, Self

import mcap.writer
import numpy as np
import yaml

from boxpush_core.bags import message_types as types
from boxpush_core.command import Command
from boxpush_core.errors import UserError
from boxpush_core.files.outputs import atomic
from boxpush_core.images import CompressedImage, RawImage
from boxpush_core.labels.marks import OperatorState

FLUSH_INTERVAL_S = 1.0


class BagWriter:
    """One robot's topics, in the new or empty folder `path`. Each `time_s` is a receive time.

    What was written reaches the disk once a second, so a crash or a power cut loses no more.
    """

    def __init__(self, path: Path | str, namespace: str = "") -> None:
        self.path = Path(path)
        if self.path.exists() and (self.path.is_file() or any(self.path.iterdir())):
            raise UserError(f"{self.path} already exists: choose another name for the bag.")
        self.path.mkdir(parents=True, exist_ok=True)
        self._prefix = "/".join(["", *filter(None, namespace.split("/")), ""])
        self._store = types.typestore()
        self._file_name = f"{self.path.resolve().name}_0.mcap"
        self._file = (self.path / self._file_name).open("xb")
        self._mcap = mcap.writer.Writer(self._file, compression=mcap.writer.CompressionType.NONE)
        self._mcap.start(profile="ros2")
        self._channels: dict[tuple[str, str], int] = {}
        self._counts: Counter[int] = Counter()
        self._span_ns: tuple[int, int] | None = None
        self._flushed_s = time.monotonic()

    def frame(self, time_s: float, image: RawImage | CompressedImage) -> None:
        header = self._header(time_s, "camera")
        data = np.frombuffer(image.data, np.uint8)
        if isinstance(image, CompressedImage):
            topic = "camera/image_raw/compressed"
            self.write(time_s, topic, self._new(types.COMPRESSED_IMAGE, header, image.format, data))
        else:
            layout = image.height, image.width, image.encoding, 0, image.step
            self.write(time_s, "camera/image_raw", self._new(types.IMAGE, header, *layout, data))

    def operator(self, time_s: float, state: OperatorState) -> None:
        verdicts = [self._new(types.VERDICT, *verdict) for verdict in state.verdicts]
        self.write(time_s, "operator", self._new(types.OPERATOR, *state[:-1], verdicts))

    def command(self, time_s: float, command: Command) -> None:
        vector = "geometry_msgs/msg/Vector3"
        linear = self._new(vector, command.linear, 0.0, 0.0)
        twist = self._new(types.TWIST, linear, self._new(vector, 0.0, 0.0, command.angular))
        self.write(time_s, "cmd_vel", self._new(types.TWIST_STAMPED, self._header(time_s), twist))

    def write(self, time_s: float, topic: str, message: Any) -> None:
        """Writes any message of `message_types.typestore()` on a topic under the namespace."""
        type_name = message.__msgtype__
        channel = self._channel(self._prefix + topic, type_name)
        time_ns = round(time_s * 1e9)
        data: Any = self._store.serialize_cdr(message, type_name)
        self._mcap.add_message(channel, log_time=time_ns, data=data, publish_time=time_ns)
        self._counts[channel] += 1
        first_ns, last_ns = self._span_ns or (time_ns, time_ns)
        self._span_ns = min(first_ns, time_ns), max(last_ns, time_ns)
        if time.monotonic() - self._flushed_s >= FLUSH_INTERVAL_S:
            self._mcap.flush()
            self._sync()

    def close(self) -> None:
        if self._file.closed:
            return
        information = self._information()
        with self._file:
            self._mcap.add_metadata("rosbag2", {"serialized_metadata": _dump(information)})
            self._mcap.finish()
            self._sync()
        with atomic(self.path / "metadata.yaml") as partial:
            partial.write_text(_dump({"rosbag2_bagfile_information": information}), "utf-8")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _sync(self) -> None:
        self._file.flush()
        os.fsync(self._file.fileno())
        self._flushed_s = time.monotonic()

    def _new(self, type_name: str, *fields: Any) -> Any:
        return self._store.types[type_name](*fields)

    def _header(self, time_s: float, frame_id: str = "") -> Any:
        stamp = self._new("builtin_interfaces/msg/Time", *divmod(round(time_s * 1e9), 10**9))
        return self._new("std_msgs/msg/Header", stamp, frame_id)

    def _channel(self, topic: str, type_name: str) -> int:
        if (topic, type_name) not in self._channels:
            definition, _ = self._store.generate_msgdef(type_name, ros_version=2)
            schema = self._mcap.register_schema(type_name, "ros2msg", definition.encode())
            type_hash = self._store.hash_rihs01(type_name)
            details = {"offered_qos_profiles": "[]", "topic_type_hash": type_hash}
            channel = self._mcap.register_channel(topic, "cdr", schema, details)
            self._channels[topic, type_name] = channel
        return self._channels[topic, type_name]

    def _information(self) -> dict[str, Any]:
        first_ns, last_ns = self._span_ns or (0, 0)

        def extent() -> dict[str, Any]:
            return {
                "duration": {"nanoseconds": last_ns - first_ns},
                "starting_time": {"nanoseconds_since_epoch": first_ns},
                "message_count": self._counts.total(),
            }

        topics = [
            {
                "topic_metadata": {
                    "name": topic,
                    "type": type_name,
                    "serialization_format": "cdr",
                    "offered_qos_profiles": [],
                    "type_description_hash": self._store.hash_rihs01(type_name),
                },
                "message_count": self._counts[channel],
            }
            for (topic, type_name), channel in self._channels.items()
        ]
        return {
            "version": 9,
            "storage_identifier": "mcap",
            **extent(),
            "topics_with_message_count": topics,
            "compression_format": "",
            "compression_mode": "",
            "relative_file_paths": [self._file_name],
            "files": [{"path": self._file_name, **extent()}],
            "custom_data": None,
            "ros_distro": "jazzy",
        }


def _dump(document: dict[str, Any]) -> str:
    return yaml.safe_dump(document, sort_keys=False, allow_unicode=True)
