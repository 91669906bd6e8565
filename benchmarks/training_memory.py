"""Peak memory of `boxpush train` on many samples: one epoch, the export and the report.

    ./run exec python benchmarks/training_memory.py [--recipe mobilenet] [--learn-every 1]

The frames are tiny in the bag, and full-sized from the cache on, which takes 21 kB of temporary
disk space for each sample. `--learn-every N` saves time: every batch is still read and augmented,
but the network learns from one in N.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from boxpush_core.bag_writer import BagWriter
from boxpush_core.command import CONTROL_RATE_HZ, Command
from boxpush_core.images import RawImage

BAGS = 30

# The `boxpush` command, but a skipped step repeats the scores of the last real one.
BOXPUSH = """
import itertools, sys
from boxpush_core.cli import main
from boxpush_training.fit.trainer import Trainer
learn, steps, scores = Trainer.learn, itertools.count(), {}
def learn_or_skip(*arguments):
    if next(steps) % int(sys.argv[1]) == 0:
        scores.update(learn(*arguments))
    return scores
Trainer.learn = learn_or_skip
sys.exit(main(sys.argv[2:]))
"""


def write_bag(path: Path, samples: int, random: np.random.Generator) -> None:
    with BagWriter(path) as bag:
        for number, pixels in enumerate(random.integers(0, 256, (samples + 1, 6, 8, 3), np.uint8)):
            bag.frame(1 + number / CONTROL_RATE_HZ, RawImage.from_rgb(pixels))
            bag.command(1 + number / CONTROL_RATE_HZ, Command(0.2, pixels[3, 4, 0] / 128 - 1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=600_000)
    parser.add_argument("--recipe", default="mobilenet")
    parser.add_argument("--learn-every", type=int, default=1, metavar="N")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        for number in range(BAGS):
            path = Path(folder, "bags", str(number))
            write_bag(path, options.samples // BAGS, np.random.default_rng(number))
        command = [sys.executable, "-c", BOXPUSH, str(options.learn_every), "train"]
        command += ["--bags", "bags", "--recipe", options.recipe, "--epochs", "1"]
        environment = os.environ | {"BOXPUSH_CACHE": f"{folder}/cache"}
        subprocess.run(command, cwd=folder, env=environment, check=True)
    peak_gb = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e9
    print(f"Peak resident memory for {options.samples} samples: {peak_gb:.2f} GB")


if __name__ == "__main__":
    main()
