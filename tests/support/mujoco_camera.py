"""Every robot's frame as MuJoCo's own software renderer draws it.

A script, because OSMesa must be chosen before MuJoCo is imported and cannot share a process with
TensorFlow: python mujoco_camera.py ROBOTS SEED ROWS OUT.npz
"""

import math
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np


def reference_frames(robots, seed, rows):
    """Frames drawn `rows` high and area-resized to 96 x 72, and the CPU seconds that each took."""
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "frames.npz")
        command = [sys.executable, __file__, *map(str, (robots, seed, rows, out))]
        subprocess.run(command, env={**os.environ, "MUJOCO_GL": "osmesa"}, check=True)
        with np.load(out) as saved:
            return saved["frames"], float(saved["seconds"])


def _words(numbers):
    return " ".join(map(str, numbers))


def _xml(simulation, width, height):
    parts = []
    for x, y, z, yaw, *rest in simulation.scene.cuboids.tolist():
        size, colour = np.maximum(rest[:3], 1e-4), np.divide(rest[3:], 255)
        parts.append(
            f'<geom type="box" pos="{x} {y} {z}" euler="0 0 {yaw}" size="{_words(size)}" '
            f'rgba="{_words(colour)} 1" material="matt"/>'
        )
    for robot, (x, y, yaw) in enumerate(simulation.robot_poses):
        tilt = simulation.pinhole(robot).tilt
        axes = _words([0, -1, 0, math.sin(tilt), 0, math.cos(tilt)])
        camera = f'<camera pos="0 0 0.17" xyaxes="{axes}" fovy="67"/>'
        parts.append(f'<body pos="{x} {y} 0" euler="0 0 {yaw}">{camera}</body>')
    light = simulation.variation.light
    sky = _words(np.divide(light.background, 255))
    return f"""<mujoco><compiler angle="radian"/><statistic extent="1"/>
      <visual><global offwidth="{width}" offheight="{height}"/><quality offsamples="4"/>
        <headlight active="0"/><map znear="0.04" zfar="20"/></visual>
      <asset><material name="matt" specular="0"/>
        <texture type="skybox" builtin="flat" rgb1="{sky}" rgb2="{sky}" width="4" height="24"/>
      </asset>
      <worldbody><light directional="true" castshadow="false" dir="{_words(-np.array(light.sun))}"
        ambient="{_words([light.ambient] * 3)}" diffuse="{_words([math.hypot(*light.sun)] * 3)}"
        specular="0 0 0"/>{"".join(parts)}</worldbody></mujoco>"""


def _main(robots, seed, rows, out):
    import mujoco

    from boxpush_core.arena import load_arena
    from boxpush_sim.simulation import Simulation

    # MuJoCo's pixels are square, so the 102 degrees across come from the picture's width.
    columns = round(rows * math.tan(math.radians(51)) / math.tan(math.radians(33.5)))
    model = mujoco.MjModel.from_xml_string(
        _xml(Simulation(load_arena(), robots, seed), columns, rows)
    )
    data = mujoco.MjData(model)
    mujoco.mj_forward(model, data)
    with mujoco.Renderer(model, rows, columns) as renderer:

        def draw(robot):
            renderer.update_scene(data, camera=robot)
            return cv2.resize(renderer.render(), (96, 72), interpolation=cv2.INTER_AREA)

        draw(0)  # The first frame also compiles shaders.
        start_s = time.process_time()
        frames = [draw(robot) for robot in range(robots)]
        np.savez(out, frames=frames, seconds=(time.process_time() - start_s) / robots)


if __name__ == "__main__":
    _main(*map(int, sys.argv[1:4]), sys.argv[4])
