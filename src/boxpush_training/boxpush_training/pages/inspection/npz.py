"""A dataset's samples as an .npz file, written without holding all frames in memory."""

import zipfile
from pathlib import Path

import numpy as np

from boxpush_core.cli.progress import progress
from boxpush_core.files.outputs import atomic
from boxpush_training.data.dataset import Dataset

_BATCH = 512


def write(path: Path, dataset: Dataset) -> None:
    samples = np.flatnonzero(dataset.labelled)
    shape = len(samples), dataset.sampling.height, dataset.sampling.width, 3
    with atomic(path) as partial, zipfile.ZipFile(partial, "w") as archive:
        for name in ("actions", "episode", "segment", "time_s"):
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.lib.format.write_array(member, getattr(dataset, name)[samples])
        with (
            archive.open("frames.npy", "w", force_zip64=True) as member,
            progress(f"writing {path.name}", len(samples), "samples") as bar,
        ):
            header = {"descr": "|u1", "fortran_order": False, "shape": shape}
            np.lib.format.write_array_header_1_0(member, header)
            for start in range(0, len(samples), _BATCH):
                frames = dataset.read(samples[start : start + _BATCH])
                member.write(frames.tobytes())
                bar.update(len(frames))
