"""Evaluation of policies, and the demo."""

from pathlib import Path

SHIPPED_MODEL = Path(__file__).parent / "models" / "demo.tflite"
SHIPPED_MODELS = {"collection": SHIPPED_MODEL, "colour": SHIPPED_MODEL.with_name("colour.tflite")}
CLEARING_S = 120.0
STEADY_S = 300.0
