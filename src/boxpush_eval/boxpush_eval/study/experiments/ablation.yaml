about: π static at 60K without Single, and without Recovery
section: "5.4"
uses: data-scale

policies:
  no-single:
    label: without Single
    like: static
    data: [static, static-more, recovery, recovery-more]
  no-recovery:
    label: without Recovery
    like: static
    data: [single, single-more, static, static-more]
compare: [static-60k, no-single, no-recovery]

evaluations:
  steady: {steady: true, seconds: 120, robots: [10, 20]}

claims:
  - text: Recovery matters little in a sparse arena
    first: static-60k
    relation: like
    second: no-recovery
    robots: 10
  - text: Recovery is essential in a crowd
    first: static-60k
    second: no-recovery
    robots: 20
  - text: Without Single a policy still works, taken as half the rate
    first: no-single
    second: static-60k
    robots: 10
    times: 0.5
  - text: Single helps in a crowd
    first: static-60k
    second: no-single
    robots: 20
