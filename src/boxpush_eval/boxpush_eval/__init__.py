"""Evaluation of policies, and the demo."""

from pathlib import Path

SHIPPED_MODEL = Path(__file__).parent / "models" / "demo.tflite"
SORTING_MODEL = SHIPPED_MODEL.with_name("colour.tflite")
DRIVERS = ("model", "onboard", "privileged", "traffic", "random")
CLEARING_S = 120.0
STEADY_S = 300.0
