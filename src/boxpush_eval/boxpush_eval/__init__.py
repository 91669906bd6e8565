"""Evaluation of policies, and the demo."""
