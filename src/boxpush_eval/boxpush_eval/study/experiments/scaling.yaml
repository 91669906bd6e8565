about: Throughput against fleet size, by the paper's protocol and with traffic rules
seeds: 3

datasets:
  onboard-single: {kind: single, samples: 6000}
  onboard-static: {kind: static, samples: 12000}
  onboard-recovery: {kind: recovery, samples: 2000}

  # The three rounds of `traffic`, which the demo follows too. A fleet's take-overs are in two bags,
  # so that two cores can record them.
  single-1: {rules: traffic, kind: single, samples: 1500}
  static-1: {rules: traffic, kind: static, samples: 3000, robots: 20}
  recovery-1: {rules: traffic, kind: recovery, samples: 1500}
  fleet-2a: {rules: traffic, kind: dynamic, samples: 2500, robots: 30, seed: 1, model: round-1}
  fleet-2b: {rules: traffic, kind: dynamic, samples: 2500, robots: 30, seed: 2, model: round-1}
  recovery-2: {rules: traffic, kind: recovery, samples: 2000, seed: 1, pupil: round-1}
  fleet-3a: {rules: traffic, kind: dynamic, samples: 2000, robots: 40, seed: 3, model: round-2}
  fleet-3b: {rules: traffic, kind: dynamic, samples: 2000, robots: 20, seed: 4, model: round-2}
  recovery-3: {rules: traffic, kind: recovery, samples: 3000, seed: 2, pupil: round-2}

  paper-single: {rules: traffic, kind: single, samples: 6000}
  paper-static: {rules: traffic, kind: static, samples: 12000}
  paper-recovery: {rules: traffic, kind: recovery, samples: 2000}

policies:
  baseline:
    base: compact
    data: [onboard-single, onboard-static, onboard-recovery]
    evaluations: steady
  traffic:
    base: traffic
    start_from: round-2
    data: [single-1, static-1, recovery-1, fleet-2a, fleet-2b, recovery-2, fleet-3a, fleet-3b, recovery-3]

  # What each part adds.
  round-1: &ablation
    base: traffic
    data: [single-1, static-1, recovery-1]
    seeds: 1
    robots: 40
    runs: 5
    evaluations: steady
  round-2:
    <<: *ablation
    start_from: round-1
    data: [single-1, static-1, recovery-1, fleet-2a, fleet-2b, recovery-2]
    recipe: {training: {epochs: 6}}
  no-take-overs:
    <<: *ablation
    data: [paper-single, paper-static, paper-recovery]
  no-recovery-take-overs:
    <<: *ablation
    start_from: round-1
    data: [single-1, static-1, recovery-1, fleet-2a, fleet-2b, fleet-3a, fleet-3b]
  plain-operator: {driver: onboard, robots: 40, runs: 3, evaluations: steady}
  traffic-operator: {driver: traffic, robots: 40, runs: 3, evaluations: steady}

evaluations:
  steady: {steady: true, robots: [1, 10, 20, 40], runs: 10, first_seed: 6000}
  clearing: {robots: [10, 20, 40], runs: 10, first_seed: 6000}

panels:
  - {kind: fleet, title: Throughput in steady state, policies: [baseline, traffic]}
  - {kind: fleet, title: Robots lost in 300 s, measure: lost, policies: [baseline, traffic]}

claims:
  - {text: Twice the baseline with 40 robots, first: traffic, second: baseline, robots: 40, times: 2}
  - {text: 1.5 times the baseline with 20, first: traffic, second: baseline, robots: 20, times: 1.5}
  - {text: Above the baseline with 10, first: traffic, second: baseline, robots: 10}
  - {text: Above the baseline with 1, first: traffic, second: baseline, robots: 1}
  - {text: 10 robots deliver more than 1, first: traffic, second: traffic, robots: 10, second_robots: 1}
  - {text: 20 robots deliver more than 10, first: traffic, second: traffic, robots: 20, second_robots: 10}
  - {text: 40 robots deliver more than 20, first: traffic, second: traffic, robots: 40, second_robots: 20}
