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

panels:
  - title: "Onboard view (◇: privileged view)"
    policies: [static-onboard, dynamic-onboard, dynamic-world-onboard, onboard-operator]
    marks:
      static-onboard: static
      dynamic-onboard: dynamic
      dynamic-world-onboard: dynamic-world
      onboard-operator: privileged-operator

claims:
  - text: The onboard view teaches π static better
    first: static-onboard
    second: static
    robots: 10
  - text: The onboard view teaches π dynamic better
    first: dynamic-onboard
    second: dynamic
    robots: 10
  - text: It teaches π dynamic + world better
    first: dynamic-world-onboard
    second: dynamic-world
    robots: 10
  - text: Onboard, π static still beats π dynamic
    first: static-onboard
    second: dynamic-onboard
    robots: 10
  - text: Onboard, the future-latent loss still helps π dynamic
    first: dynamic-world-onboard
    second: dynamic-onboard
    robots: 10
