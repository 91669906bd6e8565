about: Throughput against fleet size, by the paper's protocol and with traffic rules
seeds: 3

datasets:
  onboard-single: {kind: single, samples: 6000}
  onboard-static: {kind: static, samples: 12000}
  onboard-recovery: {kind: recovery, samples: 2000}

policies:
  baseline: {base: compact, data: [onboard-single, onboard-static, onboard-recovery]}

evaluations:
  steady: {steady: true, robots: [1, 10, 20, 40], runs: 10, first_seed: 5000}
  clearing: {robots: [10, 20, 40], runs: 10, first_seed: 5000}

panels:
  - {kind: fleet, title: Throughput in steady state}
