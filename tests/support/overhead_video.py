"""A simulated run as a webcam above the arena would film it, rendered by MuJoCo, and its truth.

The seed draws the camera's place, its lens, the light and a person. The scorer learns none of it.
"""

import json
import math
import os
from pathlib import Path

import cv2
import imageio_ffmpeg
import numpy as np

os.environ.setdefault("MUJOCO_GL", "osmesa")
import mujoco

from boxpush_core.arena import load_arena
from boxpush_core.description import pimouse
from boxpush_eval import overhead
from boxpush_sim import drivers
from boxpush_sim.simulation import Simulation
from boxpush_sim.world.physics import STEP_S

SIZE = (1280, 720)
_SIGNS = np.array([(-1, 1), (1, 1), (1, -1), (-1, -1)])  # Clockwise from the top left.


class Webcam:
    """Tilted up to 28 degrees, with barrel distortion and an off-centre sensor."""

    def __init__(self, arena, rng):
        tilt, azimuth = np.radians(rng.uniform(3, 28)), rng.uniform(-math.pi, math.pi)
        away = np.array([*math.sin(tilt) * np.array([math.cos(azimuth), math.sin(azimuth)]), 0])
        away[2] = math.cos(tilt)
        self.position = away * max(arena.size_m) * rng.uniform(0.9, 1.25)
        roll = np.radians(rng.uniform(-4, 4))
        right = np.cross([math.sin(roll), math.cos(roll), 0], away)
        right /= np.linalg.norm(right)
        self.axes = np.array([right, np.cross(right, away), -away])  # Right, down, forwards.
        k1 = rng.uniform(-0.2, -0.04)
        self.distortion = np.array([k1, k1 * k1 * rng.uniform(0.5, 1), 0, 0])
        rim = np.c_[_SIGNS * (np.add(arena.size_m, (0.4, 0.1)) / 2), [arena.wall_height_m] * 4]
        # Turned until the arena is in the middle of the picture, and zoomed until it fills it.
        self.matrix = np.eye(3)
        for _ in range(3):
            seen = self.project(rim)
            x, y = (seen.max(axis=0) + seen.min(axis=0)) / 2
            self.axes = cv2.Rodrigues(np.array([y, -x, 0]))[0] @ self.axes
        focal = rng.uniform(0.92, 0.97) * min(np.divide(SIZE, 2) / abs(self.project(rim)).max(0))
        cx, cy = np.divide(SIZE, 2) + rng.uniform(-8, 8, 2)
        self.matrix = np.array([[focal, 0, cx], [0, focal, cy], [0, 0, 1]])
        # MuJoCo's pinhole picture need only reach a little beyond the walls.
        local = (rim - self.position) @ self.axes.T
        reach = 1.08 * abs(local[:, :2] / local[:, 2:]).max(axis=0)
        self.pinhole_size = tuple(int(side) for side in 2 * np.ceil(reach * focal * 1.1))
        self.fovy_deg = math.degrees(2 * math.atan(reach[1]))
        pinhole = np.diag([self.pinhole_size[1] / 2 / reach[1]] * 2 + [1])
        pinhole[:2, 2] = np.subtract(self.pinhole_size, 1) / 2
        pixels = np.dstack(np.meshgrid(*map(np.arange, SIZE))).astype(np.float32)
        self.warp = cv2.undistortPoints(
            pixels.reshape(-1, 1, 2), self.matrix, self.distortion, P=pinhole
        ).reshape(pixels.shape)

    def project(self, points_m):
        local = (np.asarray(points_m, float) - self.position) @ self.axes.T
        origin = np.zeros(3)
        return cv2.projectPoints(local, origin, origin, self.matrix, self.distortion)[0][:, 0]


class Sensor:
    """Uneven light, vignetting, drifting exposure, blur and noise."""

    def __init__(self, rng):
        self.rng = rng
        x, y = np.meshgrid(np.linspace(-1.78, 1.78, SIZE[0]), np.linspace(-1, 1, SIZE[1]))
        slope, patch = rng.uniform(-0.22, 0.22, 2), rng.uniform(-0.7, 0.7, 2)
        gain = (1 + slope[0] * x + slope[1] * y) * (1 - 0.12 * (x * x + y * y))
        gain *= 1 - rng.uniform(0.15, 0.4) * np.exp(
            -((x - patch[0]) ** 2 + (y - patch[1]) ** 2) * 5
        )
        self.gain = (128 * gain[..., None] * rng.uniform(0.93, 1.07, 3)).clip(0, 255).astype("u1")
        self.noise = rng.normal(0, rng.uniform(2, 5), (SIZE[1] + 64, SIZE[0] + 64, 3)).astype("i1")
        self.blur, self.phase = rng.uniform(0.4, 0.7), rng.uniform(0, 6)

    def capture(self, light, time_s):
        exposure = 1 + 0.08 * math.sin(time_s / 4 + self.phase)
        picture = cv2.GaussianBlur(light, (3, 3), self.blur)
        picture = cv2.multiply(picture, self.gain, scale=exposure / 128)
        x, y = self.rng.integers(64, size=2)
        return cv2.add(picture, self.noise[y : y + SIZE[1], x : x + SIZE[0]], dtype=cv2.CV_8U)


def _numbers(values):
    return " ".join(f"{value:.5f}" for value in np.ravel(values))


def _card(marker, marker_m, card_m):
    """The printed card as a texture, with the contrast of toner on paper."""
    square = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50).generateImageMarker(
        marker, 48
    )
    card = np.pad(square, round(24 * (card_m / marker_m - 1)), constant_values=255)
    return cv2.imencode(".png", np.dstack([card.clip(30, 240)] * 3))[1].tobytes()


def _person(rng):
    shirt, skin = rng.uniform(0.1, 0.6, 3) * (0.6, 1, 1), np.multiply((0.9, 0.68, 0.55), 0.9)
    skin *= rng.uniform(0.5, 1.1)
    limbs = [((0, 0, 0.95, 0.3, 0, 1.25), 0.17, shirt), ((0.5, 0, 1.36, 0.52, 0, 1.38), 0.1, skin)]
    for side in (-1, 1):
        limbs.append(((0, 0.1 * side, 0.4, 0, 0.1 * side, 0.9), 0.08, (0.15, 0.18, 0.3)))
        limbs.append(((0.3, 0.22 * side, 1.25, 0.45, 0.25 * side, 0.7), 0.045, skin))
    return "".join(
        f'<geom type="capsule" fromto="{_numbers(ends)}" size="{r}" rgba="{_numbers(rgb)} 1"/>'
        for ends, r, rgb in limbs
    )


class Studio:
    """The simulator's scene in MuJoCo, with markers, two lamps (one casts shadows) and a person."""

    def __init__(self, simulation, webcam, rng):
        self.simulation, arena = simulation, simulation.arena
        card_m, half_m = overhead.ARENA_CARD_M, np.divide(arena.size_m, 2)
        robot_card_m = pimouse().marker.size_m, pimouse().marker.card_m
        cards = dict.fromkeys(range(simulation.robots), robot_card_m)
        places = dict.fromkeys(cards, (0, 0, 0))
        for marker, sign in zip(overhead.ARENA_IDS, _SIGNS, strict=True):
            cards[marker] = overhead.ARENA_MARKER_M, card_m
            # Laid by hand, so a few millimetres off.
            centre_m = sign * (half_m + np.array([card_m, -card_m]) / 2) + rng.normal(0, 0.003, 2)
            places[marker] = (*centre_m, arena.wall_height_m + 0.002)
        geoms = "".join(
            f'<geom type="box" size="{_numbers(np.maximum(row[4:7], 2e-4))}" '
            f'rgba="{_numbers(row[7:10].clip(0, 255) / 255)} 1"/>'
            for row in simulation.scene.cuboids
        )
        assets = ""
        for n, (_, side_m) in cards.items():
            assets += f'<texture name="t{n}" type="2d" file="{n}.png"/>'
            assets += f'<material name="m{n}" texture="t{n}" specular="0"/>'
            geoms += f'<geom type="box" size="{side_m / 2} {side_m / 2} 0.001" material="m{n}" '
            geoms += f'pos="{_numbers(places[n])}" rgba="1 1 1 1"/>'
        sun, (width, height) = rng.uniform(-0.45, 0.45, 2), webcam.pinhole_size
        self.model = mujoco.MjModel.from_xml_string(
            f"""<mujoco><statistic extent="{max(arena.size_m)}" center="0 0 0"/>
            <visual><global offwidth="{width}" offheight="{height}"/>
              <quality shadowsize="1024" offsamples="0" numslices="12" numstacks="6" numquads="1"/>
              <headlight ambient=".42 .42 .42" diffuse=".15 .15 .15" specular="0 0 0"/>
              <map znear="0.1" zfar="5" shadowclip="0.75"/></visual>
            <default><geom contype="0" conaffinity="0"/></default><asset>{assets}</asset>
            <worldbody>{geoms}
              <geom type="plane" size="9 9 9" pos="0 0 -0.2"
                rgba="{_numbers(rng.uniform(0.2, 0.8) * rng.uniform(0.85, 1.15, 3))} 1"/>
              <light directional="true" pos="{_numbers(-3 * sun)} 3" dir="{_numbers(sun)} -1"
                diffuse=".42 .42 .42" specular="0 0 0"/>
              <camera pos="{_numbers(webcam.position)}" fovy="{webcam.fovy_deg}"
                xyaxes="{_numbers(webcam.axes[:2] * [[1], [-1]])}"/>
              <body mocap="true">{_person(rng)}</body></worldbody></mujoco>""",
            {f"{n}.png": _card(n, *sizes) for n, sizes in cards.items()},
        )
        self.data = mujoco.MjData(self.model)
        self.renderer = mujoco.Renderer(self.model, height, width)

    def render(self, person_m, person_yaw):
        self.data.mocap_pos[0] = (*person_m, 0)
        self.data.mocap_quat[0] = math.cos(person_yaw / 2), 0, 0, math.sin(person_yaw / 2)
        mujoco.mj_forward(self.model, self.data)
        rows = self.simulation.scene.cuboids
        x, y, yaw = self.simulation.robot_poses.T
        behind_m = pimouse().marker.behind_axle_m
        # Just above the robot's highest part, which sinks with it into a hole.
        owners = self.simulation.scene.owners
        tops_m = [(rows[:, 2] + rows[:, 6])[owners == robot].max() for robot in range(len(x))]
        cards = np.c_[
            x - behind_m * np.cos(yaw), y - behind_m * np.sin(yaw), tops_m, yaw - np.pi / 2
        ]
        poses = np.r_[rows[:, :4], cards]
        cos, sin, zero = np.cos(poses[:, 3]), np.sin(poses[:, 3]), np.zeros(len(poses))
        self.data.geom_xpos[: len(poses)] = poses[:, :3]
        self.data.geom_xmat[: len(poses)] = np.c_[
            cos, -sin, zero, sin, cos, zero, zero, zero, zero + 1
        ]
        self.renderer.update_scene(self.data, 0)
        return self.renderer.render()


def _walk(arena, webcam, seconds, rng):
    """Someone who steps in, stoops between the camera and a goal's edge, and leaves again."""
    goal = arena.goals[rng.integers(len(arena.goals))]
    hidden_m = goal.centre_m + rng.uniform(-0.5, 0.5, 2) * goal.size_m
    yaw = rng.uniform(-math.pi, math.pi)
    ahead = np.array([math.cos(yaw), math.sin(yaw)])
    stand_m = hidden_m + (webcam.position[:2] - hidden_m) * 1.1 / webcam.position[2] - 0.2 * ahead
    far_m, pause_s = max(arena.size_m), rng.uniform(2, 4)
    walk_s = far_m / 1.2
    begin_s = rng.uniform(1, max(1, min(seconds - 2 * walk_s - pause_s - 1, 15)))
    times_s = begin_s + np.cumsum([0, walk_s, pause_s, walk_s])

    def where(time_s):
        return stand_m + ahead * np.interp(time_s, times_s, [-far_m, 0, 0, far_m], 99, 99), yaw

    return where


def film(path, task, robots, seed, seconds, fps=5, steady=False):
    """Writes the video, and beside it the truth, which it returns. `fps` is 5, 10 ... 30."""
    arena, rng = load_arena(task), np.random.default_rng([seed, 77])
    simulation, driver = Simulation(arena, robots, seed, steady), drivers.OnboardOperator()
    webcam, sensor = Webcam(arena, rng), Sensor(rng)
    studio, person = Studio(simulation, webcam, rng), _walk(arena, webcam, seconds, rng)
    options = ["-preset", "superfast", "-crf", str(rng.integers(20, 27)), "-threads", "1"]
    encoder = imageio_ffmpeg.write_frames(
        str(path), SIZE, fps=fps, quality=None, output_params=options
    )
    next(encoder)
    steps = []
    for frame in range(round(seconds * fps) + 1):
        light = studio.render(*person(simulation.time_s))
        light = cv2.remap(light, webcam.warp, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
        encoder.send(sensor.capture(light, simulation.time_s))
        steps.append(
            {
                "time_s": simulation.time_s,
                "delivered": simulation.delivered,
                "delivery_times_s": simulation.delivery_times_s,
                "travel_m": simulation.travel_m.round(4).tolist(),
                "lost": int(simulation.lost.sum()),
                "boxes_m": simulation.box_poses[:, :2].round(4).tolist(),
            }
        )
        if frame % (fps // 5) == 0:
            commands = drivers.fleet_commands(driver, simulation)
        simulation.step(commands, STEP_S * round(((frame + 1) / fps - simulation.time_s) / STEP_S))
    encoder.close()
    studio.renderer.close()
    # As a person would read them off the picture: whole pixels, and not quite right.
    corners = webcam.project(np.c_[_SIGNS * np.divide(arena.size_m, 2), np.zeros(4)])
    clicked = (corners + rng.normal(0, 1.5, (4, 2))).round().astype(int).tolist()
    truth = {"task": task, "robots": robots, "seed": seed, "corners": clicked, "steps": steps}
    truth["camera_m"] = webcam.position.tolist()
    Path(path).with_suffix(".json").write_text(json.dumps(truth))
    return truth
