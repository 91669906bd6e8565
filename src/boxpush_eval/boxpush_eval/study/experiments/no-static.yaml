about: π single, which never saw a Static demonstration
section: E
uses: data-scale

policies:
  single:
    label: π single
    like: static
    data: {single: all, single-more: 9000, recovery: all, recovery-more: 3000}
compare: [static, single]

evaluations:
  steady: {steady: true, seconds: 120, robots: [10, 20]}

claims:
  - text: π static beats π single
    first: static
    second: single
    robots: 10
  - text: In a crowd the two are alike
    first: static
    relation: like
    second: single
    robots: 20
