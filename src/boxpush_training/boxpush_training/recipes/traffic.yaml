# For the three rounds of docs/scaling.md: half the time an epoch, and half the epochs.
base: compact
network:
  convolutions:
    - {filters: 16, kernel: 4, stride: 4}
    - {filters: 32, kernel: 3, stride: 2}
    - {filters: 64, kernel: 3, stride: 2}
training:
  epochs: 14
