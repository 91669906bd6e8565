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
