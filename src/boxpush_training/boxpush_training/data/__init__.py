"""Bags to samples, and samples to batches. Nothing here needs TensorFlow."""
