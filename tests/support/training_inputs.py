"""Small inputs for training: a bag with a rule to learn, and stand-in ImageNet weights."""

import numpy as np
from safetensors.numpy import save_file

from boxpush_core.bag_writer import BagWriter
from boxpush_core.bags import message_types as types
from boxpush_core.camera.mount import MOUNT_TOPIC
from boxpush_core.command import Command
from boxpush_core.images import RawImage


def box_at(side, corner=150):
    """An orange box on a grey floor, from the left edge (1) to the right (-1)."""
    pixels = np.full((120, 160, 3), 150, np.uint8)
    pixels[:4, :4] = corner  # so that no two frames of a drive need be alike
    left = round(65 - 60 * side)
    pixels[50:90, left : left + 30] = 230, 120, 20
    return RawImage.from_rgb(pixels)


def write_steering_bag(path, frames=120, linear=0.2, first=0, upside_down=None):
    """The operator turns towards the box, at up to 1.5 rad/s."""
    with BagWriter(path) as bag:
        if upside_down is not None:
            bag.write(1, MOUNT_TOPIC, types.typestore().types[types.BOOL](upside_down))
        for number in range(frames):
            side = float(np.sin((first + number) * 0.7))
            bag.frame(1 + number / 5, box_at(side, (first + number) % 256))
            bag.command(1 + number / 5, Command(linear, 1.5 * side))
        bag.command(1 + frames / 5, Command(linear, 0.0))
    return path


def timm_layers():
    """(convolution, norm, kernel shape, stride) in timm's mobilenetv2_100, block by block."""
    yield [("conv_stem", "bn1", (32, 3, 3, 3), 2)]
    name = "blocks.0.0."
    yield [
        (name + "conv_dw", name + "bn1", (32, 1, 3, 3), 1),
        (name + "conv_pw", name + "bn2", (16, 32, 1, 1), 1),
    ]
    widths = [16, 24, 24, 32, 32, 32, 64, 64, 64, 64, 96, 96, 96, 160, 160, 160, 320]
    for number in range(1, 17):
        before, after = widths[number - 1 : number + 1]
        name = f"blocks.{sorted(set(widths)).index(after)}.{number - widths.index(after)}."
        stride = 2 if number in (1, 3, 6, 13) else 1
        yield [
            (name + "conv_pw", name + "bn1", (6 * before, before, 1, 1), 1),
            (name + "conv_dw", name + "bn2", (6 * before, 1, 3, 3), stride),
            (name + "conv_pwl", name + "bn3", (after, 6 * before, 1, 1), 1),
        ]
    yield [("conv_head", "bn2", (1280, 320, 1, 1), 1)]


def write_random_weights(path):
    random = np.random.default_rng(0)
    weights = {}
    for convolution, norm, shape, _ in (layer for block in timm_layers() for layer in block):
        levels = random.integers(-127, 128, shape)
        levels[:, 0, 0, 0] = random.choice([-127, 127], shape[0])  # int8 holds these exactly
        weights[f"{convolution}.weight"] = levels / 60 / np.prod(shape[1:]) ** 0.5
        for part in "weight", "running_var":
            weights[f"{norm}.{part}"] = random.uniform(0.7, 1.3, shape[0])
        for part in "bias", "running_mean":
            weights[f"{norm}.{part}"] = random.normal(0, 0.05, shape[0])
    # So that it is still exact once the colours' deviations are folded into it.
    weights["conv_stem.weight"] *= np.array([0.229, 0.224, 0.225])[:, None, None] / 0.226
    save_file({name: array.astype(np.float32) for name, array in weights.items()}, path)
    return path
