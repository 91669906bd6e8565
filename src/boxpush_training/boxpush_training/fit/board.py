"""TensorBoard's logs. TensorFlow's own writer fails on a folder whose name is not UTF-8."""

import shutil
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from tensorboard.compat.proto.event_pb2 import Event
from tensorboard.plugins.scalar.summary_v2 import scalar_pb
from tensorboard.summary.writer.record_writer import RecordWriter

Epoch = Mapping[str, Mapping[str, float]]  # "training" or "validation" -> score -> value


class Board:
    def __init__(self, folder: Path, epochs: Sequence[Epoch]) -> None:
        # A killed run may have logged epochs that its checkpoint does not hold.
        shutil.rmtree(folder, ignore_errors=True)
        self._folder, self._file_name = folder, f"events.out.tfevents.{time.time():.0f}"
        for number, epoch in enumerate(epochs, 1):
            self.add(number, epoch)

    def add(self, number: int, epoch: Epoch) -> None:
        for part, scores in epoch.items():
            (self._folder / part).mkdir(parents=True, exist_ok=True)
            with (self._folder / part / self._file_name).open("ab") as file:
                for name, value in scores.items():
                    event = Event(
                        wall_time=time.time(), step=number, summary=scalar_pb(name, value)
                    )
                    RecordWriter(file).write(event.SerializeToString())
