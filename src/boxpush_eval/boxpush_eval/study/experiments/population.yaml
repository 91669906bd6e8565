about: Static data among 10 or 20 robots, deployed with 10, 20 and 40
section: "5.5"
uses: datasets

datasets:
  static-among-20: {kind: static, samples: 12000, view: direct, robots: 20}

policies:
  static-among-20: {label: π static among 20, like: static, data: [single, static-among-20, recovery]}
compare: [static, static-among-20]

evaluations:
  steady: {steady: true, seconds: 120, robots: [10, 20, 40]}
