"""A recipe: every setting of a training run. The defaults here are the paper's Table 1."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, model_validator

from boxpush_core.camera.yuv import YuvRange
from boxpush_core.command import CONTROL_RATE_HZ
from boxpush_core.files.settings import Settings, parse_settings, read_yaml, shipped_or_file

RECIPES = Path(__file__).parent / "recipes"
DEFAULT_RECIPE = "mobilenet"
MAX_EPOCHS = 10_000

Share = Annotated[float, Field(ge=0, le=1)]
Width = Annotated[int, Field(ge=1, le=2048)]


class InputSettings(Settings):
    width: int = Field(default=96, ge=32, le=320)
    height: int = Field(default=72, ge=32, le=240)
    rate_hz: float = Field(default=CONTROL_RATE_HZ, ge=1, le=60)
    yuv_range: YuvRange = "limited"  # Of the bags that do not say.


class Convolution(Settings):
    filters: Width
    kernel: int = Field(ge=1, le=11)
    stride: int = Field(ge=1, le=8)


class NetworkSettings(Settings):
    encoder: str = "mobilenet"
    head: str = "huber"
    embedding: Width = 36
    history: int = Field(default=5, ge=2, le=32)
    experts: int = Field(default=2, ge=1, le=16)
    hidden: Width = 128
    router_hidden: Width = 64
    # Of the mobilenet encoder:
    frozen_norm: bool = False
    frozen_blocks: int = Field(default=0, ge=0, le=17)
    blocks: int | None = Field(default=None, ge=1, le=17)
    crop_top: float = Field(default=0.0, ge=0, le=0.75)
    pooling: Literal["mean", "learned", "none"] = "mean"
    # Of the compact encoder:
    convolutions: tuple[Convolution, ...] = (
        Convolution(filters=24, kernel=4, stride=4),
        Convolution(filters=48, kernel=3, stride=2),
        Convolution(filters=64, kernel=3, stride=2),
    )
    dense: Width = 128


class LossSettings(Settings):
    huber_delta: float = Field(default=1.0, gt=0)
    routing: float = 0.005
    world: float = Field(default=0.0005, ge=0)
    horizon: int = Field(default=2, ge=1, le=16)
    world_start: Share = 1 / 3
    world_ramp: Share = 1 / 3
    extra: dict[str, float] = Field(default_factory=dict)


class TrainingSettings(Settings):
    epochs: int = Field(default=30, ge=1, le=MAX_EPOCHS)
    min_steps: int = Field(default=0, ge=0)
    batch: int = Field(default=128, ge=1, le=4096)
    run: int = Field(default=1, ge=1, le=256)
    optimizer: Literal["adamw", "muon"] = "adamw"
    learning_rate: float = Field(default=1e-4, gt=0, le=1)
    backbone_rate: float = Field(default=1.0, gt=0, le=1)
    schedule: Literal["constant", "cosine"] = "constant"
    weight_decay: Share = 1e-4
    clip_norm: float | None = Field(default=None, gt=0)
    validation: float = Field(default=0.1, gt=0, le=0.5)

    @model_validator(mode="after")
    def _run_fits_batch(self) -> "TrainingSettings":
        if self.run > self.batch:
            raise ValueError(f"run ({self.run}) must not be larger than batch ({self.batch})")
        return self


class AugmentationSettings(Settings):
    """Each value is the largest change, and 0 turns it off."""

    brightness: Share = 0.0
    gamma: Share = 0.0
    tint: Share = 0.0
    saturation: Share = 0.0
    floor: Share = 0.0
    blur_px: float = Field(default=0.0, ge=0, le=5)
    shift_x: Share = 0.0
    shift_y: Share = 0.0
    roll_deg: float = Field(default=0.0, ge=0, le=30)


class Recipe(Settings):
    base: str | None = None
    input: InputSettings = InputSettings()
    network: NetworkSettings = NetworkSettings()
    loss: LossSettings = LossSettings()
    training: TrainingSettings = TrainingSettings()
    augmentation: AugmentationSettings = AugmentationSettings()

    def changed(self, changes: Mapping[str, Any], source: object = "recipe") -> "Recipe":
        """This recipe with some keys replaced, such as {"network": {"experts": 4}}."""
        values = self.model_dump()
        for key, change in changes.items():
            if isinstance(values.get(key), dict) and isinstance(change, Mapping | None):
                change = values[key] | dict(change or {})
            values[key] = change
        return parse_settings(Recipe, values, source)


def load_recipe(name: str) -> Recipe:
    """A shipped recipe, or a user's file. Each holds only what differs from its `base`."""
    path = shipped_or_file(name, RECIPES, "recipe")
    values = read_yaml(path) or {}
    if not isinstance(values, Mapping):
        return parse_settings(Recipe, values, path)
    base = parse_settings(_Base, {"base": values.get("base") or DEFAULT_RECIPE}, path).base
    start = Recipe() if path == RECIPES / f"{base}.yaml" else load_recipe(base)
    return start.changed({**values, "base": path.stem if path.parent == RECIPES else base}, path)


class _Base(Settings):
    base: Literal["mobilenet", "paper", "compact", "traffic"]
