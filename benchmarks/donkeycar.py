"""Steering error on real camera data: ./run exec python benchmarks/donkeycar.py TUB --out DIR

TUB is the unpacked tub from the tests of Donkeycar (github.com/autorope/donkeycar, MIT licence):
1,000 frames from a car that a person drove. The first 800 become a bag, one frame a control step,
and the int8 model then steers through the last 200.
"""

import argparse
import json
from pathlib import Path
from typing import NamedTuple

import numpy as np

from boxpush_core.bag_writer import BagWriter
from boxpush_core.cli.tables import table
from boxpush_core.command import CONTROL_RATE_HZ, Command
from boxpush_core.files.outputs import claimed_folder
from boxpush_core.images import CompressedImage
from boxpush_policy.policy import Policy
from boxpush_training.pipeline import train

TESTED_SHARE = 0.2


class Record(NamedTuple):
    image: CompressedImage
    command: Command  # throttle and steering as they are, but ROS turns left for a positive value


def read_tub(tub: Path) -> list[Record]:
    rows = map(json.loads, (tub / "catalog_0.catalog").read_text().splitlines())
    return [
        Record(
            CompressedImage("jpeg", (tub / "images" / row["cam/image_array"]).read_bytes()),
            Command(row["user/throttle"], -row["user/angle"]),
        )
        for row in rows
    ]


def write_bag(path: Path, records: list[Record]) -> None:
    with BagWriter(path) as bag:
        for number, record in enumerate(records):
            bag.frame(1 + number / CONTROL_RATE_HZ, record.image)
            bag.command(1 + number / CONTROL_RATE_HZ, record.command)
        bag.command(1 + len(records) / CONTROL_RATE_HZ, records[-1].command)


def steering_error(model: Path, records: list[Record]) -> float:
    policy = Policy.load(model)
    return float(
        np.mean([abs(policy.step(image).angular - shown.angular) for image, shown in records])
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tub", type=Path)
    parser.add_argument("--out", type=Path)
    parser.add_argument("--recipe", default=str(Path(__file__).with_suffix(".yaml")))
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    parser.add_argument("--tune", action="store_true", help="use the first 800 frames alone")
    options = parser.parse_args()

    records = read_tub(options.tub)
    if options.tune:
        records = records[: -round(TESTED_SHARE * len(records))]
    cut = len(records) - round(TESTED_SHARE * len(records))
    errors = {}
    with claimed_folder(options.out, "donkeycar") as out:
        write_bag(out / "bag", records[:cut])
        for seed in options.seeds:
            trained = train([out / "bag"], out / f"seed-{seed}", recipe=options.recipe, seed=seed)
            errors[f"seed {seed}"] = steering_error(trained.model, records[cut:])
    errors["mean"] = float(np.mean(list(errors.values())))
    steering = np.array([record.command.angular for record in records])
    errors["a constant"] = float(np.abs(steering[cut:] - steering[:cut].mean()).mean())
    print(table(["", "steering error"], [(name, f"{error:.3f}") for name, error in errors.items()]))


if __name__ == "__main__":
    main()
