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

panels:
  - {kind: fleet}

claims:
  - text: Data among 10 robots is better for 10
    first: static
    second: static-among-20
    robots: 10
  - text: Data among 20 robots is better for 20
    first: static-among-20
    second: static
    robots: 20
  - text: 40 robots deliver more than 20, with data among 10
    first: static
    second: static
    robots: 40
    second_robots: 20
  - text: 40 robots deliver more than 20, with data among 20
    first: static-among-20
    second: static-among-20
    robots: 40
    second_robots: 20
