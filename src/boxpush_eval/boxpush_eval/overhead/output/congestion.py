"""The map of where robots spent their time, and where they were stuck."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Polygon

from boxpush_eval.overhead.geometry import landmarks
from boxpush_eval.overhead.tracking.robots import MAP_CELL_M, RobotTracks


def plot_congestion(fleet: RobotTracks, path: Path) -> None:
    figure = Figure(figsize=(10, 4.4))
    figure.subplots_adjust(left=0.07, right=0.96, bottom=0.12, top=0.92, wspace=0.22)
    right, top = np.divide(fleet.arena.size_m, 2)
    height_m, width_m = np.multiply(fleet.presence_s.shape, MAP_CELL_M)
    extent = -right, width_m - right, -top, height_m - top
    maps = {"Where robots were": fleet.presence_s, "Where they were stuck": fleet.stuck_s}
    for axes, (title, seconds) in zip(figure.subplots(1, 2), maps.items(), strict=True):
        most_s = max(seconds.max(), 1)
        image = axes.imshow(seconds, "YlOrRd", origin="lower", extent=extent, vmin=0, vmax=most_s)
        for goal in fleet.arena.goals:
            corners_m = landmarks.rectangle(goal.centre_m, goal.size_m)
            axes.add_patch(Polygon(corners_m, fill=False, linestyle="--"))
        axes.set(
            title=title, xlabel="x (m)", ylabel="y (m)", xlim=(-right, right), ylim=(-top, top)
        )
        figure.colorbar(image, label=f"robot-seconds in each {100 * MAP_CELL_M:g} cm square")
    figure.savefig(path, dpi=110)
