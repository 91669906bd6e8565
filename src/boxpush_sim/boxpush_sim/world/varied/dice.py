"""Random numbers and colours, of the kinds that describe a lab."""

import colorsys
import random

import numpy as np

from boxpush_sim.world.camera import Triple


class Dice(random.Random):
    """Python's generator, since a look takes hundreds of single draws and NumPy's are slow."""

    @classmethod
    def seeded_by(cls, rng: np.random.Generator) -> "Dice":
        return cls(int(rng.integers(2**63)))

    def chance(self, share: float) -> bool:
        return self.random() < share

    def ratio(self, low: float, high: float) -> float:
        """Each doubling is as likely as the next."""
        return float(low * (high / low) ** self.random())

    def about(self, reach: float) -> float:
        """Within `reach` of zero, and more often near it."""
        return reach * (self.random() - self.random())

    def sometimes(self, share: float, low: float, high: float) -> float:
        return self.uniform(low, high) if self.chance(share) else 0.0

    def colour(
        self,
        hue_deg: tuple[float, float] = (0, 360),
        saturation: tuple[float, float] = (0, 1),
        value: tuple[float, float] = (20, 250),
    ) -> Triple:
        hue = self.uniform(*hue_deg) / 360 % 1
        return colorsys.hsv_to_rgb(hue, self.uniform(*saturation), self.uniform(*value))

    def grey(self, darkest: float = 15, lightest: float = 250) -> Triple:
        return self.colour(saturation=(0, 0.12), value=(darkest, lightest))

    def wood(self) -> Triple:
        return self.colour((22, 44), (0.2, 0.62), (90, 230))

    def anything(self) -> Triple:
        """Most things in a room are dull."""
        return self.choice((self.grey, self.grey, self.wood, self.colour, self.colour))()

    def like(self, colour: Triple, change: float = 1.0) -> Triple:
        """Another maker's paint of the same name. Orange stays between red and yellow."""
        hue, saturation, value = colorsys.rgb_to_hsv(*colour)
        return colorsys.hsv_to_rgb(
            (hue + self.about(change * 13 / 360)) % 1,
            min(1.0, saturation * (1 + self.about(0.3 * change))),
            min(255.0, value * (1 - 0.07 * change + self.about(0.3 * change))),
        )
