"""Bags -> a trained network -> policy.tflite. `train` and `resume` are the package's Python API."""

import contextlib
import functools
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from boxpush_core.cli.tables import for_shell
from boxpush_core.command import Limits
from boxpush_core.errors import UserError
from boxpush_core.files.outputs import claimed_folder, locked
from boxpush_policy.model_file import ModelInfo
from boxpush_policy.shipped import run_folder
from boxpush_training.backend import device_name, seed_everything
from boxpush_training.data import trained_frames
from boxpush_training.data.dataset import Dataset, load_dataset
from boxpush_training.data.dataset_file import DatasetFile, Source
from boxpush_training.data.split import held_out
from boxpush_training.data.windows import Windows, limits_of
from boxpush_training.export.model_files import export
from boxpush_training.fit import checkpoint, provenance, schedule
from boxpush_training.fit.checkpoint import Reading, RunState
from boxpush_training.fit.loop import fit
from boxpush_training.fit.trainer import Trainer
from boxpush_training.heads import HeadMaker, Huber
from boxpush_training.losses import Loss
from boxpush_training.model import imagenet
from boxpush_training.model.encoders import Encoder, compact, mobilenet
from boxpush_training.model.network import Network
from boxpush_training.pages.report.page import write_report
from boxpush_training.recipe import DEFAULT_RECIPE, LossSettings, Recipe, load_recipe

DEFAULT_TOLERANCE = 0.05


class Extensions(NamedTuple):
    """Your own encoders, losses and action heads, by the names that a recipe gives them."""

    encoders: Mapping[str, Encoder] = {}
    losses: Mapping[str, Loss] = {}
    heads: Mapping[str, HeadMaker] = {}


NO_EXTENSIONS = Extensions()


class Trained(NamedTuple):
    model: Path
    float_model: Path
    report: Path
    epochs: int
    training_samples: int
    validation_samples: int
    linear_error_m_s: float  # mean absolute, on held-out samples
    angular_error_rad_s: float
    int8_difference: float  # from Keras, as a share of the limits


def train(
    bags: Sequence[Source],
    out: Path | None = None,
    *,
    recipe: str | Recipe | None = None,
    epochs: int | None = None,
    seed: int = 0,
    world_loss: bool | None = None,
    start_from: Path | None = None,
    imagenet_weights: Path | None = None,
    tolerance: float = DEFAULT_TOLERANCE,
    extensions: Extensions = NO_EXTENSIONS,
    namespace: str | None = None,
    camera_topic: str | None = None,
    command_topic: str | None = None,
) -> Trained:
    """Starts a run. The arguments are the options of `boxpush train`, or their files as objects."""
    earlier = checkpoint.read(run_folder(start_from)) if start_from else None
    recipe = _choose_recipe(recipe, earlier.state if earlier else None)
    if epochs is not None:
        recipe = recipe.changed({"training": {"epochs": epochs, "min_steps": 0}})
    if world_loss is not None:
        weight = (recipe.loss.world or LossSettings().world) if world_loss else 0
        recipe = recipe.changed({"loss": {"world": weight}})
    reading = Reading(
        bags=_named(bags),
        namespace=namespace,
        camera_topic=camera_topic,
        command_topic=command_topic,
    )
    with claimed_folder(out, "train") as folder:
        dataset = _read(reading, recipe)
        limits = limits_of(dataset)
        if earlier:  # keeps what the network's outputs mean, unless the new bags are faster
            limits = Limits(*map(max, limits, earlier.state.limits))
        training, validation = _split(dataset, recipe, limits)
        per_epoch = training.steps_per_epoch(recipe.training.run, recipe.training.batch)
        epochs = schedule.epoch_count(recipe.training, per_epoch)
        recipe = recipe.changed({"training": {"epochs": epochs, "min_steps": 0}})

        pretrained = recipe.network.encoder == "mobilenet" and not earlier
        weights = imagenet.load_weights(imagenet_weights) if pretrained else None
        trainer = _build(recipe, seed, extensions, weights)
        if earlier:
            earlier.restore(trainer.network.variables)
        state = RunState(
            recipe=recipe,
            seed=seed,
            reading=reading,
            samples_sha256=provenance.samples_sha256(dataset),
            limits=limits,
            provenance={
                "bags": dataset.sources,
                trained_frames.KEY: trained_frames.record(dataset, training.index),
                "recipe": recipe.model_dump(mode="json"),
                "seed": seed,
                "code": provenance.code_version(),
                "started_from": earlier.state.provenance if earlier else None,
            },
        )
        checkpoint.write(folder, state, trainer.variables)
        with _resumable(folder):
            return _finish(trainer, training, validation, state, folder, tolerance)


def resume(
    folder: Path,
    bags: Sequence[Source] | None = None,
    *,
    tolerance: float = DEFAULT_TOLERANCE,
    extensions: Extensions = NO_EXTENSIONS,
) -> Trained:
    """Goes on from a run's last checkpoint. Give `bags` only if they have moved."""
    checkpoint.read(folder)
    busy = f"{folder} is still training: wait for it, or stop it first."
    with locked(folder, busy), _resumable(folder):
        last, again = checkpoint.read(folder), f"--from {for_shell(folder)}"
        state = last.state
        if (folder / "policy.tflite").exists() and (folder / "report.html").exists():
            raise UserError(f"{folder} is finished: to train it further, use {again}")
        if bags:
            moved = {"bags": _named(bags), "directory": str(Path.cwd())}
            state = state.model_copy(update={"reading": state.reading.model_copy(update=moved)})
        if not Path(state.reading.directory).is_dir():
            raise UserError(f"{state.reading.directory} is gone: name the run's bags with --bags.")
        dataset = _read(state.reading, state.recipe)
        if provenance.samples_sha256(dataset) != state.samples_sha256:
            raise UserError(
                f"the bags no longer give the samples that {folder} began with: name the original "
                f"ones with --bags, or train on these with {again}"
            )
        training, validation = _split(dataset, state.recipe, state.limits)
        trainer = _build(state.recipe, state.seed, extensions, None)
        last.restore(trainer.variables)
        return _finish(trainer, training, validation, state, folder, tolerance)


def _choose_recipe(chosen: str | Recipe | None, earlier: RunState | None) -> Recipe:
    if chosen is None:
        return earlier.recipe if earlier else load_recipe(DEFAULT_RECIPE)
    recipe = load_recipe(chosen) if isinstance(chosen, str) else chosen
    if earlier and (recipe.input, recipe.network) != (earlier.recipe.input, earlier.recipe.network):
        raise UserError(
            "the recipe's 'input' or 'network' differs from the run given with --from: "
            "make them the same, or leave --recipe out."
        )
    return recipe


def _named(bags: Sequence[Source]) -> tuple[str | DatasetFile, ...]:
    return tuple(bag if isinstance(bag, DatasetFile) else str(bag) for bag in bags)


def _read(reading: Reading, recipe: Recipe) -> Dataset:
    print(f"Training on the {device_name()}.", file=sys.stderr)
    topics = reading.model_dump(exclude={"bags", "directory"})
    sampling = recipe.input.model_dump()
    if recipe.input.yuv_range == "limited":
        sampling["yuv_range"] = "camera"  # Which is limited too, unless a bag says otherwise.
    with contextlib.chdir(reading.directory):
        return load_dataset(reading.bags, **topics, **sampling)


def _split(dataset: Dataset, recipe: Recipe, limits: Limits) -> tuple[Windows, Windows]:
    held = held_out(dataset, recipe.training.validation)
    reach = recipe.network.history, recipe.loss.horizon if recipe.loss.world else 0
    return Windows(dataset, ~held, limits, *reach), Windows(dataset, held, limits, *reach)


def _build(
    recipe: Recipe, seed: int, extensions: Extensions, weights: imagenet.Weights | None
) -> Trainer:
    encoders: dict[str, Encoder] = {
        "compact": compact,
        "mobilenet": functools.partial(mobilenet, weights=weights),
        **extensions.encoders,
    }
    heads: dict[str, HeadMaker] = {"huber": Huber, **extensions.heads}
    encoder = _find("encoder", recipe.network.encoder, encoders)
    losses = {name: _find("loss", name, extensions.losses) for name in recipe.loss.extra}
    head = _find("head", recipe.network.head, heads)
    seed_everything(seed)
    return Trainer(Network(recipe, encoder, head), recipe, losses)


def _find[Part](what: str, name: str, known: Mapping[str, Part]) -> Part:
    if name not in known:
        raise UserError(
            f"the recipe's {what} '{name}' is unknown (known: {', '.join(known) or 'none'}): "
            "pass your own from Python, as docs/training.md shows."
        )
    return known[name]


@contextlib.contextmanager
def _resumable(folder: Path) -> Iterator[None]:
    try:
        yield
    except (KeyboardInterrupt, OSError):
        print(f"To go on: boxpush train --resume {for_shell(folder)}", file=sys.stderr)
        raise


def _finish(
    trainer: Trainer,
    training: Windows,
    validation: Windows,
    state: RunState,
    folder: Path,
    tolerance: float,
) -> Trained:
    recipe = state.recipe
    print(
        f"{len(training)} samples train and {len(validation)} are held out; "
        f"{recipe.training.epochs} epochs, into {folder}",
        file=sys.stderr,
    )
    state = fit(trainer, training, validation, state, folder)
    print("Exporting to int8, and comparing it with Keras.", file=sys.stderr)
    scores, predictions = trainer.validate(validation, 1.0)
    info = ModelInfo(
        **recipe.input.model_dump(exclude={"yuv_range"}),
        yuv_range=training.dataset.yuv_rule,
        limits=state.limits,
        history=recipe.network.history,
        experts=recipe.network.experts,
        camera_sizes=training.dataset.camera_sizes,
        upside_down=training.dataset.upside_down,
        provenance=state.provenance,
    )
    agreement = export(trainer.network, info, training, validation, predictions, folder, tolerance)
    write_report(folder / "report.html", state, trainer.network, validation, predictions, agreement)
    return Trained(
        model=folder / "policy.tflite",
        float_model=folder / "float.tflite",
        report=folder / "report.html",
        epochs=recipe.training.epochs,
        training_samples=len(training),
        validation_samples=len(validation),
        linear_error_m_s=scores["linear_error"] * state.limits.linear,
        angular_error_rad_s=scores["angular_error"] * state.limits.angular,
        int8_difference=agreement.difference,
    )
