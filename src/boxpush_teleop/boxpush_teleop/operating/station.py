"""The operator's end of a recording: what to send to the robot, and what to tell the person."""

from collections.abc import Callable

from boxpush_core.command import Limits
from boxpush_core.labels.kinds import misspelling_of
from boxpush_core.labels.marks import KINDS, OperatorState
from boxpush_teleop.devices.intent import HOLD, Device, Doubt, Intent, Press
from boxpush_teleop.devices.rumble import ALARM, REFUSED, STILL_THERE, Rumble, confirmation
from boxpush_teleop.operating.episodes import Episodes, Reply
from boxpush_teleop.operating.gate_news import GateNews
from boxpush_teleop.recording.status import LatestStatus

SEND_PERIOD_S = 0.05
_REMIND_EVERY_S = 10.0
_FORGOTTEN_AFTER_S = 20.0  # longer than driving to the next episode's start takes


class Station:
    """`say(text, is_warning)` tells the person. `limits` are the device's top speeds."""

    def __init__(
        self, device: Device, limits: Limits, episodes: Episodes, say: Callable[[str, bool], None]
    ) -> None:
        self.episodes = episodes
        self.status = LatestStatus()
        self.gate = GateNews()
        self.rumble = Rumble()
        self.has_robot = True  # False while there is nothing to drive
        self._limits = limits
        self._device = device
        self._say = say
        self._sent: Intent | None = None
        self._pressed = False
        self._problems: tuple[list[str], list[str]] | None = None  # the gate's, the recorder's
        self._alarm_s = -float("inf")
        self._samples = 0
        self._doubt = Doubt.NONE
        self._top_speed = ""
        self._wanted: list[str] = []
        self._was_driving = False

    def intent(self, now_s: float) -> Intent | None:
        """The device's, as far as the robot will obey it: nothing else may become a label."""
        intent = self._device.intent(now_s)
        if intent and intent.driving and (self.gate.problems(now_s) or not self.has_robot):
            return HOLD
        return intent and self.gate.within_limits(intent)

    def press(self, press: Press, now_s: float) -> bool:
        """Whether it was carried out."""
        return self._press(press, now_s).done

    def press_from_afar(self, press: Press, now_s: float) -> Reply:
        """A window's button. While the device is silent so are we, and the mark would be lost."""
        if self._device.intent(now_s) is None:
            return Reply(False, "teleop is silent: connect its pad, or press one of its keys")
        return self._press(press, now_s)

    def _press(self, press: Press, now_s: float) -> Reply:
        reply = self.episodes.press(press, now_s)
        self._pressed = True
        self._say(reply.text, not reply.done)
        kinds = list(dict.fromkeys([*KINDS, *self.episodes.kinds]))
        self.rumble.play(
            confirmation(press, reply.done, kinds.index(self.episodes.kind) + 1), now_s
        )
        if reply.done and press is Press.START and self._all_problems(now_s):
            self._alarm(now_s)
        return reply

    def has_news(self, now_s: float) -> bool:
        return self._pressed or self.intent(now_s) != self._sent

    def message(self, now_s: float) -> OperatorState | None:
        """What to send now; None to stay silent."""
        self._mind_the_contact(now_s)
        self._sent, self._pressed = self.intent(now_s), False
        return None if self._sent is None else self.episodes.state(self._sent, now_s)

    def farewell(self, now_s: float) -> OperatorState | None:
        """The last message. It stops a robot that we drive, and does not release it."""
        if self._sent is None:
            return None
        # Whoever quits may have just seen that the pad is lost.
        if self._doubt is not Doubt.LOST and (contact := self._device.contact(now_s)):
            self.episodes.erase_since(contact.sure_s, now_s)
        return self.episodes.state(HOLD if self._sent.driving else self._sent, now_s)

    def watch(self, now_s: float) -> None:
        """Raises the alarm on a new problem, and again and again while an episode suffers it."""
        self._notice_a_forgotten_start(now_s)
        self._notice_a_limit(now_s)
        self._follow_the_mix(now_s)
        of_gate, of_recorder = self.gate.problems(now_s), list(self.status.get(now_s).problems)
        # Not recording is normal at the start, and in a plain take-over.
        before = self._problems or ([], of_recorder)
        self._problems = of_gate, of_recorder
        driving = bool(self._sent and self._sent.driving)
        tries_in_vain = of_gate and driving and not self._was_driving
        self._was_driving = driving
        problems = {*of_gate, *of_recorder}
        overdue = self.episodes.episode and now_s - self._alarm_s > _REMIND_EVERY_S
        if problems.difference(*before) or (problems and overdue) or tries_in_vain:
            self._alarm(now_s)
        if before[0] and not of_gate:
            self._say("the robot obeys again", False)
        if before[1] and not of_recorder:
            self._say("the recorder is ready", False)

    def summary(self, now_s: float) -> str:
        status = self.status.get(now_s)
        figures = [status.rates, status.mix] if status.kinds else []
        limit = [self.gate.top_speed] if self.gate.slows(self._limits) else []
        return " | ".join([*self._all_problems(now_s), str(self.episodes), *limit, *figures])

    def _all_problems(self, now_s: float) -> list[str]:
        return [*self.gate.problems(now_s), *self.status.get(now_s).problems]

    def _follow_the_mix(self, now_s: float) -> None:
        """The recorder's mix is where a lab names its kinds, so it also shows up a misspelt one."""
        before, self._wanted = self._wanted, self.status.get(now_s).wanted
        if self._wanted == before:
            return
        self.episodes.offer(self._wanted)
        kind = self.episodes.kind
        if kind not in (*KINDS, *self._wanted) and (meant := misspelling_of(kind, self._wanted)):
            self._say(f"the kind is '{kind}', but the mix asks for '{meant}': is one a slip?", True)
            self.rumble.play(REFUSED, now_s)

    def _notice_a_limit(self, now_s: float) -> None:
        before, self._top_speed = self._top_speed, self.gate.top_speed
        if self._top_speed != before and self.gate.slows(self._limits):
            self._say(f"{self._top_speed}, so that is the most that is sent and recorded", True)
            self.rumble.play(REFUSED, now_s)

    def _mind_the_contact(self, now_s: float) -> None:
        contact = self._device.contact(now_s)
        before, self._doubt = self._doubt, contact.doubt if contact else Doubt.NONE
        if contact is None or self._doubt is before:
            return
        if self._doubt is Doubt.RISING:
            self.rumble.play(STILL_THERE, now_s)
        elif self._doubt is Doubt.LOST:
            erased_s = self.episodes.erase_since(contact.sure_s, now_s)
            erased = f", and its last {erased_s:.1f} s are erased" if erased_s else ""
            self._say(f"the pad may be lost, so the robot waits{erased}: move a stick", True)
            self.rumble.play(REFUSED, now_s)

    def _notice_a_forgotten_start(self, now_s: float) -> None:
        # Until our first Start, driving counts unless the bag has episodes from before we were
        # restarted. Only the recorder's count can tell.
        status = self.status.get(now_s)
        before, self._samples = self._samples, sum(status.samples)
        if not self.episodes.started and (status.problems or self._samples != before):
            self.episodes.outside_s = 0.0
        if self.episodes.outside_s > _FORGOTTEN_AFTER_S:
            self.episodes.outside_s = 0.0
            self._say("no episode is open: this driving does not count", True)
            self.rumble.play(REFUSED, now_s)

    def _alarm(self, now_s: float) -> None:
        self._alarm_s = now_s
        self.rumble.play(ALARM, now_s)
        for problem in self._all_problems(now_s):
            self._say(problem, True)
