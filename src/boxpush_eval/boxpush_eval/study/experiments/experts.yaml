about: 1 to 4 experts, the routing loss and its sign, and one wide LSTM
section: 5.6, C, D
uses: datasets
seeds: 3

policies:
  experts-1: {label: 1 expert, like: static, recipe: {network: {experts: 1}}}
  experts-2: {label: 2 experts, like: static}
  experts-3: {label: 3 experts, like: static, recipe: {network: {experts: 3}}}
  experts-4: {label: 4 experts, like: static, recipe: {network: {experts: 4}}}
  no-routing: {label: no routing loss, like: static, recipe: {loss: {routing: 0}}}
  negative-routing: {label: negative routing loss, like: static, scale: {loss: {routing: -1}}}
  lstm-191: {label: one LSTM of 191, like: static, recipe: {network: {experts: 1, hidden: 191}}}

evaluations:
  steady: {steady: true, seconds: 120, robots: 10}
