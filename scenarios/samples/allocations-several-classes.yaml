about: One node counts three classes apart, and finds each again. A hunt refuses it memory for each.
functions:
  f:
    bailout: too big
    body: [{allocate: A}, {allocate: B, bytes: 8}, {allocate: B, bytes: 24}, {allocate: C}]
isolates:
  app: [{call: f}, {call: f}]
expect:
  - {stack: f, class: A, allocations: 2}
  - {stack: f, class: B, allocations: 4}
  - {stack: f, class: C, allocations: 2}
  - {stack: f, bailout: too big}
hunt: {runs: 400}
