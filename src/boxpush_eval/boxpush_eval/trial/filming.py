"""Films into a bag on a thread of its own, so that no camera or disk can hold up a stop."""

import contextlib
import threading
import time
from pathlib import Path

from boxpush_core.bag_writer import BagWriter
from boxpush_core.camera.selector import Choice, FrameSelector
from boxpush_core.errors import UserError
from boxpush_core.images import CompressedImage
from boxpush_eval.overhead import RATE_HZ
from boxpush_eval.trial.cameras import Pictures, as_jpeg

FILM_RATE_HZ = 2 * RATE_HZ
SILENT_AFTER_S = 5.0
_CLOSE_WITHIN_S = 2.0


class Filming:
    def __init__(self, pictures: Pictures, name: str) -> None:
        self.latest: CompressedImage | None = None
        self.failure = ""  # For good, unlike silence.
        self._name = name
        self._heard_s = time.monotonic()
        self._wall_ahead_s = time.time() - time.monotonic()  # So that no clock step is filmed.
        self._bag: BagWriter | None = None
        self._lock, self._closing = threading.Lock(), threading.Event()
        # A daemon, since a read of a dead webcam may never return.
        self._thread = threading.Thread(target=self._run, args=[pictures], daemon=True)
        self._thread.start()

    @property
    def problem(self) -> str:
        silent = self.latest is None or time.monotonic() - self._heard_s > SILENT_AFTER_S
        return self.failure or (f"no frames from {self._name}: check the camera." if silent else "")

    def record(self, path: Path) -> None:
        """The bag begins now, with the newest picture."""
        assert self.latest is not None
        with self._lock:
            self._bag = BagWriter(path, "overhead")
            self._write(self.latest)

    def end_recording(self) -> None:
        with self._lock:
            bag, self._bag = self._bag, None
            if bag:
                bag.close()

    def close(self) -> None:
        self._closing.set()
        self._thread.join(_CLOSE_WITHIN_S)

    def _write(self, jpeg: CompressedImage) -> None:
        if self._bag:
            self._bag.frame(time.monotonic() + self._wall_ahead_s, jpeg)

    def _run(self, pictures: Pictures) -> None:
        selector = FrameSelector(FILM_RATE_HZ)
        try:
            with contextlib.closing(pictures):
                for image in pictures:
                    if self._closing.is_set():
                        return
                    if image and selector.offer(time.monotonic()) is not Choice.SKIP:
                        jpeg = as_jpeg(image)
                        with self._lock:
                            self._write(jpeg)
                        self.latest, self._heard_s = jpeg, time.monotonic()
        except UserError as error:
            self.failure = str(error)
        except Exception as error:  # Whatever it is, the trial must learn of it.
            self.failure = f"filming failed: {error}"
