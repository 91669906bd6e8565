about: The shipped model of the colour task, which starts from what `base` has learned to see
uses: base
task: colour

# As in base.yaml, each round's policy drives the next round's fleets.
datasets:
  sorting-1: &varied {conditions: varied, every_robot: true, kind: static, robots: 4, samples: 30000}
  sorting-plain-1: &plain {<<: *varied, conditions: usual, samples: 20000, seed: 1}
  sorting-full-size-1: {<<: *varied, samples: 1500, seed: 2, frame_size: [384, 216]}

  sorting-2: {<<: *varied, samples: 30000, seed: 3, pupil: sorting-round-1}
  sorting-plain-2: {<<: *plain, samples: 25000, seed: 4, pupil: sorting-round-1}
  sorting-run-2: {<<: *plain, kind: dynamic, samples: 25000, seed: 5, pupil: sorting-round-1}

  sorting-3: {<<: *varied, samples: 25000, seed: 6, pupil: sorting-round-2}
  sorting-plain-3: {<<: *plain, samples: 25000, seed: 7, pupil: sorting-round-2}
  sorting-run-3: {<<: *plain, kind: dynamic, samples: 35000, seed: 8, pupil: sorting-round-2}
  sorting-varied-run-3: {<<: *varied, kind: dynamic, samples: 15000, seed: 9, pupil: sorting-round-2}

policies:
  sorting-round-1:
    like: round-2
    start_from: round-2
    data: [sorting-1, sorting-plain-1, sorting-full-size-1]
    recipe: {training: {epochs: 4}}
  sorting-round-2:
    like: round-2
    start_from: sorting-round-1
    data: [sorting-1, sorting-plain-1, sorting-full-size-1, sorting-2, sorting-plain-2, sorting-run-2]
  base-colour:
    like: round-2
    start_from: sorting-round-2
    data: [sorting-1, sorting-plain-1, sorting-full-size-1, sorting-2, sorting-plain-2, sorting-run-2,
           sorting-3, sorting-plain-3, sorting-run-3, sorting-varied-run-3]
    recipe: {training: {epochs: 6, run: 6, batch: 240}}

compare: [base-colour]
evaluations:
  clearing: {robots: 3, runs: 1}
