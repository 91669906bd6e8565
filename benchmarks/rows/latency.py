"""From a raw frame to a command."""

from functools import partial
from pathlib import Path

from rows import TEN_VGA, VGA, Cost, Row, named, scenes
from rows.models import models
from rows.timing import Race, Step

PI_CAMERA = (384, 216)  # As the shipped robot file sets it.
# For each of our models: its name, and its peers' functions, names and targets.
_CONTESTS = {
    "mobilenet": (
        "MobileNetV2",
        ("litert_streaming", "OpenCV and the same int8 model in LiteRT, streaming", 2),
        ("onnx_streaming", "OpenCV and ONNX Runtime in float, streaming", 2.5),
        ("five_frames", "OpenCV and float TFLite over all five frames", 8),
    ),
    "compact": ("`compact`", ("donkeycar", "OpenCV and Donkeycar's network in float TFLite", 5)),
}


def _ours(model: Path, pictures: Path) -> Step:
    from boxpush_core.images import RawImage
    from boxpush_policy import Policy

    policy, frames = Policy.load(model), list(map(RawImage.from_rgb, scenes.load(pictures)))
    return lambda number: policy.step(frames[number % len(frames)])


def _peer(function: str, folder: Path, pictures: Path) -> Step:
    from rows import peers

    drive, frames = getattr(peers, function)(folder), scenes.load(pictures)
    return lambda number: drive(frames[number % len(frames)])


def measure(folder: Path) -> list[Row]:
    rows = []
    for model, (name, *peers) in _CONTESTS.items():
        ours = partial(_ours, models(folder) / f"{model}.tflite")
        with Race(ours, *(partial(_peer, peer[0], models(folder)) for peer in peers)) as race:
            cost, *theirs = race.run(scenes.pictures(folder, VGA), rounds=20)
            large, *_ = race.run(scenes.pictures(folder, TEN_VGA), rounds=5)
        work, growth = f"{named(VGA)} frame to command, {name}", large.seconds / cost.seconds
        for (_, peer, target), its in zip(peers, theirs, strict=True):
            rows.append(Row(work, cost, peer, its, target, growth))
    from boxpush_policy.shipped import BASE, model_path

    with Race(partial(_ours, model_path(BASE))) as race:
        (cost,) = race.run(scenes.pictures(folder, PI_CAMERA), rounds=20)
    work = f"{named(PI_CAMERA)} frame to command, `base`"
    return [*rows, Row(work, cost, "a time limit", Cost(0.0005, None, None), 1, None)]
