version: 1
task: ../collection.yaml
datasets:
  alone: {kind: single, samples: 200}
policies:
  small:
    data: alone
    base: paper
    recipe: {network: {encoder: compact, hidden: 8}, training: {epochs: 3, run: 16}}
    seeds: 2
  teacher: {driver: onboard}
evaluations:
  short: {steady: true, seconds: 20, robots: 4, runs: 2}
claims:
  - {text: The teacher is faster, first: teacher, second: small, robots: 4}
