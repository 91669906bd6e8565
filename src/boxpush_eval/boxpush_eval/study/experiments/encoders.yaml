about: π static with each recipe
section: "4.1"
uses: datasets

policies:
  static-mobilenet: {label: "π static, mobilenet", like: static, base: mobilenet}
  static-paper: {label: "π static, paper", like: static, base: paper, budgets: paper} # It wants a GPU.
compare: [static, static-mobilenet, static-paper]

evaluations:
  steady: {steady: true, seconds: 120, robots: [10, 20]}
