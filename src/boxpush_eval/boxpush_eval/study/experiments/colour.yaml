about: π static against π mixed on the colour task
section: "5.7"
task: colour

# 15K samples among 5 robots, in the shares of the paper's Figure 2.
datasets:
  colour-single: {kind: single, samples: 4500, view: direct}
  colour-static: {kind: static, samples: 9000, view: direct}
  colour-recovery: {kind: recovery, samples: 1500, view: direct}
  colour-dynamic: {kind: dynamic, samples: 4500, view: direct, model: colour-static, per_seed: false}

policies:
  colour-static:
    label: π static
    data: [colour-single, colour-static, colour-recovery]
    recipe: {loss: {world: 0}}
  colour-mixed:
    label: π mixed
    like: colour-static
    data: {colour-single: all, colour-static: 4500, colour-dynamic: all, colour-recovery: all}

evaluations:
  clearing: {robots: [3, 6]}

panels:
  - {measure: delivered}
  - {kind: progress}

claims:
  - text: π mixed sorts no more boxes than π static
    first: colour-mixed
    relation: not-above
    second: colour-static
    robots: 3
    measure: delivered
  - text: π mixed sorts no more boxes than π static
    first: colour-mixed
    relation: not-above
    second: colour-static
    robots: 6
    measure: delivered
