about: Further rounds of Dynamic data, and π static fine-tuned on Dynamic
section: "6"
uses: datasets

# In each round the other robots run the policy of the round before. π dynamic is round 1.
datasets:
  dynamic-round-2: {kind: dynamic, samples: 12000, view: direct, seed: 2, model: dynamic, per_seed: false}
  dynamic-round-3: {kind: dynamic, samples: 12000, view: direct, seed: 3, model: round-2, per_seed: false}

policies:
  round-2: {label: round 2, like: dynamic, data: [single, dynamic-round-2, recovery]}
  round-3: {label: round 3, like: dynamic, data: [single, dynamic-round-3, recovery]}
  fine-tuned:
    label: π static, fine-tuned
    like: static
    start_from: static
    data: [dynamic]
    scale: {training: {epochs: 0.34, learning_rate: 0.1}}
compare: [static, dynamic, round-2, round-3, fine-tuned]

evaluations:
  steady: {steady: true, seconds: 120, robots: [10, 20]}

claims:
  - text: A second round does not overtake π static
    first: round-2
    relation: not-above
    second: static
    robots: 10
  - text: Nor does a third
    first: round-3
    relation: not-above
    second: static
    robots: 10
  - text: Nor does fine-tuning on Dynamic
    first: fine-tuned
    relation: not-above
    second: static
    robots: 10
