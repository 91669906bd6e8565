"""Who demonstrates, and how: every operator that `collect` and `evaluate` can name."""

from typing import NamedTuple

from boxpush_core.errors import UserError
from boxpush_sim.demonstrations.recorders import Recorder, disturbed, with_take_overs
from boxpush_sim.drivers import (
    Driver,
    OnboardOperator,
    PrivilegedOperator,
    RandomDriver,
    ScriptedOperator,
    TrafficOperator,
)


class Protocol(NamedTuple):
    """The operator's rules also say how its episodes start."""

    operator: ScriptedOperator
    recorder: Recorder
    steady: bool = False  # In Dynamic episodes, where a large fleet would run out of boxes.


PROTOCOLS = {
    "onboard": Protocol(OnboardOperator(), disturbed),
    "privileged": Protocol(PrivilegedOperator(), disturbed),
    "traffic": Protocol(TrafficOperator(), with_take_overs, steady=True),
}
SCRIPTED_DRIVERS = (*PROTOCOLS, "random")
RULES = tuple(dict.fromkeys(protocol.operator.rules for protocol in PROTOCOLS.values()))


def find_protocol(rules: str, view: str) -> Protocol:
    for protocol in PROTOCOLS.values():
        if (protocol.operator.rules, protocol.operator.view) == (rules, view):
            return protocol
    if rules not in RULES:
        raise UserError(f"no rules '{rules}': use {', '.join(RULES)}.")
    raise UserError(f"the {rules} rules are driven by camera: leave out the view.")


def scripted_driver(name: str, seed: int = 0) -> Driver:
    if name not in SCRIPTED_DRIVERS:
        raise UserError(f"no driver '{name}': use model, {', '.join(SCRIPTED_DRIVERS)}.")
    return PROTOCOLS[name].operator if name in PROTOCOLS else RandomDriver(seed)
