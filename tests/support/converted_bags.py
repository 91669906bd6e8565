"""The messages of an MCAP file as other writers store them."""

import mcap.reader
import mcap.writer
from rosbags import rosbag1
from rosbags.typesys import Stores, get_typestore

from boxpush_core.bags.message_types import typestore


def _messages(source):
    with source.open("rb") as file:
        yield from mcap.reader.make_reader(file).iter_messages()


def rewritten(source, target, ros1=False, chunk_size=50_000, **options):
    with target.open("wb") as file:
        writer = mcap.writer.Writer(file, chunk_size=chunk_size, **options)
        writer.start("ros1" if ros1 else "ros2")
        channels = {}
        for schema, channel, message in _messages(source):
            if channel.id not in channels:
                name = schema.name.replace("/msg/", "/") if ros1 else schema.name
                number = writer.register_schema(name, "ros1msg" if ros1 else "ros2msg", schema.data)
                encoding = "ros1" if ros1 else "cdr"
                channels[channel.id] = writer.register_channel(channel.topic, encoding, number)
            data = _ros1_bytes(message, schema) if ros1 else message.data
            writer.add_message(channels[channel.id], message.log_time, data, 0)
        writer.add_attachment(0, 0, "calibration", "text/plain", b"\x05" * 100)
        writer.finish()
    return target


def as_ros1_mcap(source, target):
    return rewritten(source, target, ros1=True)


def as_ros1(source, target, compression=None):
    """With relative topic names, as `rosbag record cmd_vel` stores them."""
    writer, store = rosbag1.Writer(target), get_typestore(Stores.ROS1_NOETIC)
    writer.chunk_threshold = 50_000
    if compression:
        writer.set_compression(writer.CompressionFormat[compression])
    with writer:
        topics = {}
        for schema, channel, message in _messages(source):
            if channel.id not in topics:
                name = channel.topic.lstrip("/")
                topics[channel.id] = writer.add_connection(name, schema.name, typestore=store)
            writer.write(topics[channel.id], message.log_time, _ros1_bytes(message, schema))
    return target


def _ros1_bytes(message, schema):
    return bytes(typestore().cdr_to_ros1(message.data, schema.name))
