"""A guess at a job's CPU time, fitted to the `cpu_s` of a study on one core of an AMD EPYC."""

from boxpush_eval.study.jobs import Collecting, Job, Running, Training

_SAMPLE_S = 0.0006
_ROBOT_SECOND_S = 0.0009
_EXPORT_S = 8.0
_CONVOLUTION_FILTER_S = 1.25e-6  # a frame, for each filter of the compact encoder
_MOBILENET_FRAME_S = 0.0021
_UNFROZEN = 3.0  # as against the mobilenet recipe, whose first blocks do not learn
_HEAD_S = 2.3e-7  # a window, for each unit of each expert


def seconds(job: Job) -> float:
    if isinstance(job, Running):
        return _ROBOT_SECOND_S * job.run.robots * job.run.seconds
    if isinstance(job, Collecting):
        peers = job.keywords["robots"] if "model" in job.policies else 0
        return job.samples * (_SAMPLE_S + peers * _ROBOT_SECOND_S / 5)
    assert isinstance(job, Training)
    network, training = job.recipe.network, job.recipe.training
    frame_s = _MOBILENET_FRAME_S * (1 if network.frozen_blocks else _UNFROZEN)
    if network.encoder == "compact":
        frame_s = _CONVOLUTION_FILTER_S * sum(layer.filters for layer in network.convolutions)
    # Consecutive windows share their frames.
    future = job.recipe.loss.horizon if job.recipe.loss.world else 0
    frames = (training.run + network.history - 1 + future) / training.run
    window_s = frames * frame_s + _HEAD_S * network.experts * network.hidden
    return _EXPORT_S + job.samples * training.epochs * window_s


def in_words(time_s: float) -> str:
    if time_s < 90:
        return f"{time_s:.0f} s"
    return f"{time_s / 60:.0f} min" if time_s < 5400 else f"{time_s / 3600:.1f} h"
