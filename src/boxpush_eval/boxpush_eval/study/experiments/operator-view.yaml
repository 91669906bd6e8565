about: An operator who watches the robot's camera, against one who sees the whole arena
section: "5.2"
uses: datasets
seeds: 3

datasets:
  single-onboard: {kind: single, samples: 6000, view: onboard}
  static-onboard: {kind: static, samples: 12000, view: onboard}
  recovery-onboard: {kind: recovery, samples: 2000, view: onboard}
  dynamic-onboard:
    {kind: dynamic, samples: 12000, view: onboard, model: static-onboard, per_seed: false}

policies:
  static-onboard:
    label: π static, onboard
    like: static
    data: [single-onboard, static-onboard, recovery-onboard]
  dynamic-onboard:
    label: π dynamic, onboard
    like: dynamic
    data: [single-onboard, dynamic-onboard, recovery-onboard]
  dynamic-world-onboard:
    label: π dynamic + world, onboard
    data: [single-onboard, dynamic-onboard, recovery-onboard]
  onboard-operator: {label: onboard operator, driver: onboard}
  privileged-operator: {label: privileged operator, driver: privileged}
compare:
  - static-onboard
  - dynamic-onboard
  - dynamic-world-onboard
  - onboard-operator
  - static
  - dynamic
  - dynamic-world
  - privileged-operator

evaluations:
  steady: {steady: true, seconds: 120, robots: [10, 20]}
