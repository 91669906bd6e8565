"""From a 640x480 frame to a command with MobileNetV2: our policy beside the usual way.

    ./run exec python benchmarks/policy_latency.py

The usual way is OpenCV's area resize, then float TFLite over all five frames. It gets its best
settings: XNNPACK, the five frames as one batch, only the newest frame resized, and no copy into
the interpreter but the one that it needs. Each side has one thread and the same weights, and they
take turns. Exits 1 below the target.
"""

import functools
import sys
import time
from collections.abc import Callable

import cv2
import numpy as np
from ai_edge_litert.interpreter import Interpreter

from boxpush_core.images import Pixels, RawImage
from boxpush_core.tables import table
from boxpush_policy.model_file import Model, ModelInfo
from boxpush_policy.policy import Policy
from boxpush_training import imagenet
from boxpush_training.backend import quiet, seed_everything, tf
from boxpush_training.conversion import int8_graph
from boxpush_training.encoders import mobilenet
from boxpush_training.network import Network
from boxpush_training.recipe import load_recipe

TARGET = 5.0
ROUNDS = 20
FRAMES_PER_ROUND = 25
SIZE = (96, 72)

Step = Callable[[Pixels], object]


def shrink(frame: Pixels) -> Pixels:
    return cv2.resize(frame, SIZE, interpolation=cv2.INTER_AREA)


def ours(network: Network, frames: list[Pixels]) -> Step:
    settings = network.settings
    small = np.array([shrink(frame) for frame in frames])
    embeddings = network.embed(small).numpy()
    past = settings.history - 1
    examples = [(small[i], embeddings[i - past : i]) for i in range(past, len(small))]
    info = ModelInfo(experts=settings.experts, history=settings.history)
    policy = Policy(Model(int8_graph(network, examples), info, ""))
    return lambda frame: policy.step(RawImage.from_rgb(frame))


def usual(network: Network) -> Step:
    length = network.settings.history

    def whole(window: tf.Tensor) -> tf.Tensor:
        return network.head.decide(tf.split(network.embed(window), length)).command

    owner = tf.Module()
    owner.weights = [variable.value for variable in network.variables.values()]
    shape = tf.TensorSpec((length, SIZE[1], SIZE[0], 3))
    with quiet():
        function = tf.function(whole, autograph=False).get_concrete_function(shape)
        graph = tf.lite.TFLiteConverter.from_concrete_functions([function], owner).convert()
    interpreter = Interpreter(model_content=graph, num_threads=1)
    interpreter.allocate_tensors()
    window = interpreter.tensor(interpreter.get_input_details()[0]["index"])
    command = interpreter.get_output_details()[0]["index"]
    window().fill(0)

    def step(frame: Pixels) -> object:
        window()[:-1] = window()[1:]
        window()[-1] = shrink(frame)
        interpreter.invoke()
        return interpreter.get_tensor(command)

    return step


def main() -> int:
    cv2.setNumThreads(1)
    seed_everything(0)
    coarse = np.random.default_rng(0).integers(0, 256, (FRAMES_PER_ROUND, 12, 16, 3), np.uint8)
    frames = [cv2.resize(picture, (640, 480)) for picture in coarse]
    # Real weights: random ones can fade to denormal numbers, which would slow the float side.
    encoder = functools.partial(mobilenet, weights=imagenet.load_weights(None))
    network = Network(load_recipe("mobilenet"), encoder)
    steps = {"boxpush": ours(network, frames), "OpenCV + float, five frames": usual(network)}

    times_ms: dict[str, list[tuple[float, float]]] = {name: [] for name in steps}
    for _ in range(ROUNDS):
        for name, step in steps.items():
            for frame in frames:
                wall_s, cpu_s = time.perf_counter(), time.thread_time()
                step(frame)
                cpu_s, wall_s = time.thread_time() - cpu_s, time.perf_counter() - wall_s
                times_ms[name].append((1000 * wall_s, 1000 * cpu_s))
    medians = {name: np.median(times, axis=0) for name, times in times_ms.items()}
    our_ms, their_ms = medians.values()
    rows = [[name, f"{wall:.2f}", f"{cpu:.2f}"] for name, (wall, cpu) in medians.items()]
    rows.append([f"speed-up (target {TARGET:g}x)", *(f"{x:.1f}x" for x in their_ms / our_ms)])
    print(table(["median", "ms", "CPU ms"], rows))
    return int(their_ms[0] / our_ms[0] < TARGET)


if __name__ == "__main__":
    sys.exit(main())
