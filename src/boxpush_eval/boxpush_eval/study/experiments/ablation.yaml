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
