"""Brings a base's driver up, and keeps its motor power as the emergency stop demands."""

import time
from collections.abc import Callable
from typing import Any

from lifecycle_msgs.msg import State, Transition
from lifecycle_msgs.srv import ChangeState, GetState
from std_srvs.srv import SetBool

from boxpush_ros.node.timers import steady_timer

_TEND_S = 0.25
_RETRY_S = 1.0


class _Caller:
    """Calls a service without waiting. A call can get lost, so it may be made again in time."""

    def __init__(self, node: Any, service_type: Any, name: str) -> None:
        self.client = node.create_client(service_type, name)
        self._future: Any = None
        self._called_s = -_RETRY_S

    def call(self, request: Any, then: Callable[[Any], None], at_once: bool = False) -> None:
        due = at_once or time.monotonic() - self._called_s >= _RETRY_S
        if not due or not self.client.service_is_ready():
            return
        if self._future is not None:
            self.client.remove_pending_request(self._future)
        self._called_s = time.monotonic()
        self._future = self.client.call_async(request)
        self._future.add_done_callback(lambda done: then(done.result()))


class Motors:
    """`lifecycle_node` names a driver that must be configured and activated first, if any."""

    def __init__(self, node: Any, lifecycle_node: str, on: bool) -> None:
        self._wanted = on
        self._powered = False  # As far as we know.
        self._power = _Caller(node, SetBool, "motor_power")
        self._managed = bool(lifecycle_node)
        self._active = not self._managed
        if self._managed:
            self._get_state = _Caller(node, GetState, f"{lifecycle_node}/get_state")
            self._change_state = _Caller(node, ChangeState, f"{lifecycle_node}/change_state")
            self._may_activate = True
        steady_timer(node, _TEND_S, self._tend)

    @property
    def has_switch(self) -> bool:
        return bool(self._power.client.service_is_ready())

    @property
    def problem(self) -> str:
        if not self._active:
            return "the base's driver is not active: see its messages, and 'boxpush check'."
        if self._wanted and self.has_switch and not self._powered:
            return "the motors are not on: see the messages of the base's driver."
        return ""

    def switch(self, on: bool) -> None:
        self._wanted, self._powered = on, False
        self._send_power(at_once=True)

    def _tend(self) -> None:
        if self._managed:
            self._get_state.call(GetState.Request(), self._on_state)
        if not self.has_switch:
            self._powered = False
        self._send_power()

    def _send_power(self, at_once: bool = False) -> None:
        wanted = self._wanted

        def answered(response: Any) -> None:
            self._powered = wanted and self._wanted and response.success

        # "Off" is repeated, in case anyone else switches the motors on. "On" waits for the
        # activation, at which the Pi Mouse's driver switches them off.
        if not wanted or (self._active and not self._powered):
            self._power.call(SetBool.Request(data=wanted), answered, at_once)

    def _on_state(self, response: Any) -> None:
        state = response.current_state.id
        self._active = state == State.PRIMARY_STATE_ACTIVE
        self._powered &= self._active
        if state == State.PRIMARY_STATE_UNCONFIGURED:
            self._may_activate = True
            self._request(Transition.TRANSITION_CONFIGURE)
        elif state == State.PRIMARY_STATE_INACTIVE and self._may_activate:
            self._request(Transition.TRANSITION_ACTIVATE)
        elif self._active:
            self._may_activate = False  # Whoever deactivates it from now on means it.

    def _request(self, transition: int) -> None:
        def answered(response: Any) -> None:
            if response.success:
                self._get_state.call(GetState.Request(), self._on_state, at_once=True)

        request = ChangeState.Request(transition=Transition(id=transition))
        self._change_state.call(request, answered, at_once=True)
