"""One person's drive of robot 0 in the simulator, recorded as a robot's would be. No Qt here."""

import shutil
from dataclasses import dataclass

from boxpush_core.arena import Arena
from boxpush_core.bag_writer import BagWriter
from boxpush_core.command import CONTROL_RATE_HZ, STOP, Limits
from boxpush_core.description import Description
from boxpush_core.images import to_jpeg
from boxpush_core.labels.marks import KINDS
from boxpush_sim.demonstrations.collection import episode_seed
from boxpush_sim.drivers import Driver
from boxpush_sim.simulation import CONTROL_STEP_S, Simulation
from boxpush_sim.tasks import task_of
from boxpush_sim.world.conditions import USUAL, Conditions
from boxpush_teleop.devices.intent import Device, Press
from boxpush_teleop.operating.episodes import Episodes
from boxpush_teleop.operating.station import Station
from boxpush_teleop.recording.health import disk_problems
from boxpush_teleop.recording.status import Status
from boxpush_teleop.recording.tally import Tally

JPEG_QUALITY = 95
TICKS_PER_STEP = 5
TICK_S = CONTROL_STEP_S / TICKS_PER_STEP
_PAUSE_S = 1.0  # in the bag between two scenes, so that no history spans both


@dataclass(frozen=True)
class Scenes:
    arena: Arena
    robots: int
    seed: int
    policy: Driver | None  # drives the other robots of a dynamic scene
    conditions: Conditions = USUAL
    description: Description | None = None

    def make(self, kind: str, number: int) -> Simulation:
        robots = 1 if kind == "single" else self.robots
        seed = episode_seed(self.seed, kind, number)
        stage, robot = task_of(self.arena).rules().stages[kind], self.description
        return Simulation(
            self.arena, robots, seed, conditions=self.conditions, description=robot, stage=stage
        )


class SimulatedDrive:
    """All times are simulated, so a slow computer slows the game and leaves the labels right."""

    def __init__(
        self, scenes: Scenes, device: Device, episodes: Episodes, tally: Tally, bag: BagWriter
    ) -> None:
        self.station = Station(device, Limits(), episodes, self._say)
        self.said = ""
        self.was_driven = False
        self._scenes, self._tally, self._bag = scenes, tally, bag
        self._ticks = 0
        self._scene = 0
        self._set_scene()

    @property
    def now_s(self) -> float:
        return self._ticks * TICK_S

    def press(self, press: Press) -> None:
        done = self.station.press(press, self.now_s)
        if done and press in (Press.SAVE, Press.DISCARD, Press.KIND):
            self.new_scene()

    def new_scene(self) -> None:
        self._wants_scene = True

    def tick(self) -> None:
        if self._ticks % TICKS_PER_STEP == 0:
            self._begin_step()
        # Or the seconds in the hole would count as driven, and use up an erase.
        self.station.has_robot = not self.simulation.lost[0]
        state = self.station.message(self.now_s)
        command = STOP
        if state:
            self._bag.operator(self._bag_s, state)
            self._tally.operator(self._bag_s, state)
            command = Limits().clamp(state.command)
            self.was_driven |= not command.is_stop
        self._bag.command(self._bag_s, command)
        self.simulation.step([command, *self._peer_commands], TICK_S)
        self._ticks += 1

    def finish(self) -> None:
        """Writes a verdict that was given since the last tick."""
        if state := self.station.farewell(self.now_s):
            self._bag.operator(self._bag_s, state)
            self._tally.operator(self._bag_s, state)

    def status(self) -> Status:
        """Also gives it to the station, as a robot would."""
        status = self._tally.status()._replace(
            bag=str(self._bag.path),
            frame_rate_hz=CONTROL_RATE_HZ,
            free_bytes=shutil.disk_usage(self._bag.path).free,
        )
        status = status._replace(problems=disk_problems(status.free_bytes))
        self.station.status.heard(status, self.now_s)
        return status

    @property
    def _bag_s(self) -> float:
        return self.now_s + self._scene * _PAUSE_S

    def _begin_step(self) -> None:
        if self._wants_scene:
            self._set_scene()
        if not self.simulation.lost[0]:
            frame = to_jpeg(self.simulation.pixels(0), JPEG_QUALITY)
            self._bag.frame(self._bag_s, frame)
            self._tally.picture(self._bag_s, frame)
        if self._peers:
            others = range(1, self.simulation.robots)
            self._peer_commands = [self._peers.command(self.simulation, i) for i in others]

    def _set_scene(self) -> None:
        kind = self.station.episodes.kind
        if kind not in KINDS:  # a lab's own
            kind = "dynamic" if self._scenes.policy else "static"
        self._scene += 1
        self._wants_scene = False
        self.simulation = self._scenes.make(kind, self._scene)
        self._peers = self._scenes.policy if kind == "dynamic" else None
        self._peer_commands = [STOP] * (self.simulation.robots - 1)

    def _say(self, text: str, is_warning: bool) -> None:
        self.said = text
