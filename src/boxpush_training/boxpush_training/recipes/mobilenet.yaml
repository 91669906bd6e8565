# The paper's network, with compact's losses, schedule and augmentation, so that a CPU is enough.
base: compact
network:
  encoder: mobilenet
  hidden: 128
  frozen_norm: true
  frozen_blocks: 7
  pooling: learned
training:
  epochs: 8
  batch: 96
  learning_rate: 2e-3
  backbone_rate: 0.1
