# The paper's network, trained so that a CPU is enough. Keys not named here are as in paper.yaml.
network:
  encoder: mobilenet
  frozen_norm: true
  frozen_blocks: 7
  pooling: learned
loss:
  huber_delta: 0.1
  routing: 0.0005 # a Huber loss with a tenth of the delta is about a tenth as large
  world: 0.0005
training:
  epochs: 8
  min_steps: 600
  batch: 96
  run: 16
  learning_rate: 2e-3
  backbone_rate: 0.1
  schedule: cosine
  clip_norm: 1.0
augmentation:
  brightness: 0.4
  gamma: 0.15
  tint: 0.06
  saturation: 0.2
  floor: 0.35
  blur_px: 0.8
  shift_x: 0.01
  shift_y: 0.06
  roll_deg: 2
