"""The network, its encoders and their pretrained weights."""
