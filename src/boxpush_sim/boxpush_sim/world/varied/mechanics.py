"""How a lab's robots and boxes move."""

import numpy as np

from boxpush_core.arena import Arena
from boxpush_sim.world.conditions import Paint, Variation
from boxpush_sim.world.physics import Materials
from boxpush_sim.world.varied.dice import Dice


def draw_materials(dice: Dice) -> Materials:
    return Materials(
        wheel_friction=dice.uniform(0.35, 0.9),
        box_friction=dice.uniform(0.2, 0.6),
        contact_friction=dice.ratio(0.1, 0.6),
        robot_mass=dice.uniform(0.85, 1.25),
        box_mass=dice.ratio(0.4, 2.5),
        motor_lag_s=dice.sometimes(0.7, 0.01, 0.12),
        plates_touch=dice.chance(0.5),
    )


def draw_variation(usual: Variation, arena: Arena, dice: Dice) -> Variation:
    """The paints are left as the files name them, for each room to change."""
    speed = 0.97 + dice.about(0.2)
    gains = [speed * (1 + dice.about(0.05)) for _ in range(usual.wheel_gains.size)]
    return usual._replace(
        paint=Paint.plain(arena),
        wheel_gains=np.reshape(gains, usual.wheel_gains.shape),
        delay_s=dice.triangular(0.02, 0.25, 0.06),
    )
