about: 60K samples against 20K
section: "5.3"
uses: datasets

# With those of `datasets`, three times as many of each kind.
datasets:
  single-more: {kind: single, samples: 12000, view: direct, seed: 1}
  static-more: {kind: static, samples: 24000, view: direct, seed: 1}
  recovery-more: {kind: recovery, samples: 4000, view: direct, seed: 1}
  dynamic-more:
    {kind: dynamic, samples: 24000, view: direct, seed: 1, model: static, per_seed: false}

policies:
  static-60k:
    label: π static, 60K
    like: static
    data: [single, single-more, static, static-more, recovery, recovery-more]
  dynamic-60k:
    label: π dynamic, 60K
    like: dynamic
    data: [single, single-more, dynamic, dynamic-more, recovery, recovery-more]
  dynamic-world-60k:
    label: π dynamic + world, 60K
    data: [single, single-more, dynamic, dynamic-more, recovery, recovery-more]
    recipe: {loss: {world_start: 0.1}} # Appendix B: from epoch 3 of 30, not from epoch 10
compare: [static-60k, dynamic-60k, dynamic-world-60k, static, dynamic, dynamic-world]

evaluations:
  steady: {steady: true, seconds: 120, robots: [10, 20]}

panels:
  - title: "60K samples (◇: 20K)"
    policies: [static-60k, dynamic-60k, dynamic-world-60k]
    marks: {static-60k: static, dynamic-60k: dynamic, dynamic-world-60k: dynamic-world}

claims:
  - text: 60K samples help π static in a crowd
    first: static-60k
    second: static
    robots: 20
  - text: They help π dynamic little
    first: dynamic-60k
    relation: not-above
    second: dynamic
    robots: 10
  - text: More data helps π dynamic more than the future-latent loss does
    first: dynamic-60k
    second: dynamic-world
    robots: 10
  - text: At 60K, π static still beats π dynamic
    first: static-60k
    second: dynamic-60k
    robots: 10
