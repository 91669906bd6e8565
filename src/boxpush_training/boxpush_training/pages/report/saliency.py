"""What the network looks at."""

import cv2
import numpy as np

from boxpush_core.images import Pixels
from boxpush_training.backend import tf
from boxpush_training.data.windows import Indices, Windows
from boxpush_training.model.network import Network

BLUR_PX = 2.0
GLOW = np.array([255, 0, 200])


def saliency(network: Network, windows: Windows, places: Indices) -> Pixels:
    """Each frame in grey, with a glow where a small change would move the command most."""
    batch = windows.batch(places, 1)
    history = batch.frames.reshape(-1, *batch.frames.shape[2:])[batch.history]
    earlier = [network.embed(frames) for frames in history.swapaxes(0, 1)[:-1]]
    newest = tf.constant(history[:, -1], tf.float32)
    with tf.GradientTape(persistent=True) as tape:
        tape.watch(newest)
        axes = tf.unstack(network.decide([*earlier, network.embed(newest)]).command, axis=1)
    strengths = np.abs([tape.gradient(axis, newest) for axis in axes]).sum(axis=(0, -1))

    pictures = []
    for frame, strength in zip(history[:, -1], strengths, strict=True):
        smooth = np.asarray(cv2.GaussianBlur(strength, (0, 0), BLUR_PX))
        share = 0.85 * (smooth[..., None] / max(smooth.max(), 1e-12)) ** 2
        pictures.append((1 - share) * frame.mean(axis=-1, keepdims=True) + share * GLOW)
    return np.array(pictures, np.uint8)
