"""Keras to an int8 TFLite file, checked against Keras."""
