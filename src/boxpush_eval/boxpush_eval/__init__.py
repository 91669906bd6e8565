"""Evaluation of policies, and the demo."""

CLEARING_S = 120.0
STEADY_S = 300.0
