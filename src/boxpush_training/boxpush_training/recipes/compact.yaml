# A small encoder trained from scratch, for the demo and for studies on a CPU.
base: paper
network:
  encoder: compact
  convolutions:
    - {filters: 24, kernel: 4, stride: 4}
    - {filters: 48, kernel: 3, stride: 2}
    - {filters: 64, kernel: 3, stride: 2}
  dense: 128
  hidden: 64
loss:
  huber_delta: 0.1
  routing: 0.0005 # a Huber loss with a tenth of the delta is about a tenth as large
  world: 0.0005
training:
  epochs: 30
  min_steps: 600
  batch: 128
  run: 16
  learning_rate: 3e-3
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
