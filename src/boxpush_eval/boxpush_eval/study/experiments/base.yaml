about: The shipped model, which the traffic operator teaches in thousands of simulated labs

# Each round's policy drives the next round's fleets, and the operator labels all that they see.
# A tenth of the data is in the plain look.
datasets:
  fleet-1: &varied {rules: traffic, conditions: varied, every_robot: true, kind: dynamic, robots: 20, samples: 30000}
  mid-trial-1: {<<: *varied, kind: static, robots: 10, samples: 35000}
  trouble-1: {<<: *varied, kind: recovery, robots: 3, samples: 15000}
  # As the robot's camera sends them, so that the model records that shape.
  full-size-1: {<<: *varied, kind: static, robots: 10, samples: 3000, seed: 1, frame_size: [384, 216]}

  crowd-2: {<<: *varied, robots: 40, samples: 38000, seed: 2, pupil: round-1}
  fleet-2: {<<: *varied, robots: 12, samples: 35000, seed: 3, pupil: round-1}
  mid-trial-2: {<<: *varied, kind: static, robots: 10, samples: 30000, seed: 2, pupil: round-1}
  trouble-2: {<<: *varied, kind: recovery, robots: 3, samples: 20000, seed: 2, pupil: round-1}
  plain-2: {<<: *varied, conditions: usual, robots: 30, samples: 21000, seed: 4, pupil: round-1}

  crowd-3: {<<: *varied, robots: 40, samples: 57000, seed: 5, pupil: round-2}
  fleet-3: {<<: *varied, robots: 12, samples: 60000, seed: 6, pupil: round-2}
  mid-trial-3: {<<: *varied, kind: static, robots: 10, samples: 30000, seed: 3, pupil: round-2}
  trouble-3: {<<: *varied, kind: recovery, robots: 3, samples: 25000, seed: 3, pupil: round-2}
  plain-3: {<<: *varied, conditions: usual, robots: 40, samples: 28000, seed: 7, pupil: round-2}

policies:
  round-1:
    base: compact
    data: [fleet-1, mid-trial-1, trouble-1, full-size-1]
    recipe:
      network:
        convolutions:
          - {filters: 16, kernel: 3, stride: 3}
          - {filters: 32, kernel: 3, stride: 2}
          - {filters: 64, kernel: 3, stride: 2}
          - {filters: 80, kernel: 3, stride: 2}
        embedding: 64
        history: 2
      loss: {world: 0}
      training: {epochs: 6, run: 12, batch: 144, learning_rate: 2e-3, validation: 0.02}
      augmentation: {brightness: 0.2, floor: 0, blur_px: 0, shift_x: 0, shift_y: 0, roll_deg: 0}
  round-2:
    like: round-1
    start_from: round-1
    data: [fleet-1, mid-trial-1, trouble-1, full-size-1, crowd-2, fleet-2, mid-trial-2, trouble-2, plain-2]
    recipe: {training: {optimizer: muon, epochs: 3, run: 4, batch: 192, learning_rate: 2.5e-3, weight_decay: 0.02}}
  base:
    like: round-2
    start_from: round-2
    data: [fleet-1, mid-trial-1, trouble-1, full-size-1, crowd-2, fleet-2, mid-trial-2, trouble-2, plain-2,
           crowd-3, fleet-3, mid-trial-3, trouble-3, plain-3]
    recipe: {training: {epochs: 7, run: 6, batch: 240}}

compare: [base]
evaluations:
  varied: {steady: true, seconds: 60, robots: 10, runs: 2, conditions: varied}
