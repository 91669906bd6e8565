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

panels:
  - {title: Number of experts, policies: [experts-1, experts-2, experts-3, experts-4]}
  - title: Routing loss, and one wide LSTM
    policies: [experts-2, no-routing, negative-routing, experts-1, lstm-191]
  - {kind: entropy, title: Routing entropy, policies: [experts-2, no-routing, negative-routing]}

claims:
  - text: Two experts beat one
    first: experts-2
    second: experts-1
    robots: 10
  - text: Three are no better than two
    first: experts-3
    relation: not-above
    second: experts-2
    robots: 10
  - text: Four are no better than two
    first: experts-4
    relation: not-above
    second: experts-2
    robots: 10
  - text: The routing loss raises throughput
    first: experts-2
    second: no-routing
    robots: 10
  - text: So does its negative, if the paper meant that sign
    first: negative-routing
    second: no-routing
    robots: 10
  - text: The routing loss makes the entropy fall
    first: experts-2
    second: no-routing
    robots: 10
    measure: entropy_fall
  - text: So does its negative, if the paper meant that sign
    first: negative-routing
    second: no-routing
    robots: 10
    measure: entropy_fall
  - text: One LSTM of 191 beats one of the usual size
    first: lstm-191
    second: experts-1
    robots: 10
  - text: Two experts beat one LSTM of 191
    first: experts-2
    second: lstm-191
    robots: 10
