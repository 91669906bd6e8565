about: Static, Dynamic and mixed data, with and without the future-latent loss
section: "5.1"
seeds: 3

# The paper's operator sees the whole arena, except in its section 5.2.
datasets:
  single: {kind: single, samples: 6000, view: direct}
  static: {kind: static, samples: 12000, view: direct}
  recovery: {kind: recovery, samples: 2000, view: direct}
  dynamic: {kind: dynamic, samples: 12000, view: direct, model: static, per_seed: false}

policies:
  static-world: {label: π static + world, data: [single, static, recovery]}
  dynamic-world: {label: π dynamic + world, data: [single, dynamic, recovery]}
  mixed-world:
    label: π mixed + world
    data: {single: all, static: 6000, dynamic: 6000, recovery: all}
  static: {label: π static, like: static-world, recipe: {loss: {world: 0}}}
  dynamic: {label: π dynamic, like: dynamic-world, recipe: {loss: {world: 0}}}
  mixed: {label: π mixed, like: mixed-world, recipe: {loss: {world: 0}}}
compare: [static, static-world, dynamic, dynamic-world, mixed, mixed-world]

evaluations:
  steady: {steady: true, seconds: 120, robots: [10, 20]}
  clearing: {robots: [10, 20]}

panels:
  - {title: Throughput in steady state}
  - {title: Throughput until the arena is clear, evaluation: clearing}
  - {kind: progress, evaluation: clearing}

claims:
  - text: π static beats π dynamic
    first: static
    second: dynamic
    robots: 10
  - text: π static beats π mixed
    first: static
    second: mixed
    robots: 10
  - text: π mixed beats π dynamic
    first: mixed
    second: dynamic
    robots: 10
  - text: π static travels farther than π dynamic
    first: static
    second: dynamic
    robots: 10
    measure: travel
  - text: The future-latent loss helps π dynamic
    first: dynamic-world
    second: dynamic
    robots: 10
  - text: The future-latent loss helps π mixed
    first: mixed-world
    second: mixed
    robots: 10
  - text: The future-latent loss hurts π static
    first: static
    second: static-world
    robots: 10
  - text: π static beats π dynamic with that loss
    first: static
    second: dynamic-world
    robots: 10
  - text: π static delivers more with 10 robots than with 20
    first: static
    second: static
    robots: 10
    second_robots: 20
  - text: Half the robots give more than half the throughput
    first: static
    second: static
    robots: 10
    second_robots: 20
    times: 0.5
