"""Experiments: which policies to train on which demonstrations, and how to compare them."""

from pathlib import Path

EXPERIMENTS = Path(__file__).parent / "experiments"
# What runs when no experiment is named, in this order.
PAPER = (
    "datasets",
    "operator-view",
    "data-scale",
    "ablation",
    "population",
    "no-static",
    "experts",
    "colour",
    "bootstrap",
    "encoders",
)
MAX_SEEDS = 100
LEDGER = "ledger.jsonl"  # in a study's folder
