about: The shipped model of the colour task, which starts from what `base` has learned to see
uses: base
task: colour

datasets:
  sorting-1: &varied {conditions: varied, every_robot: true, kind: static, robots: 4, samples: 30000}
  sorting-plain-1: &plain {<<: *varied, conditions: usual, samples: 20000, seed: 1}
  sorting-full-size-1: {<<: *varied, samples: 1500, seed: 2, frame_size: [384, 216]}

policies:
  base-colour:
    like: round-2
    start_from: round-2
    data: [sorting-1, sorting-plain-1, sorting-full-size-1]
    recipe: {training: {epochs: 4}}

compare: [base-colour]
evaluations:
  clearing: {robots: 3, runs: 1}
