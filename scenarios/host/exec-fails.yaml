about: After an exec that fails, sampling goes on in the same phase.
functions:
  before: [{work: 2700us}]
  after: [{work: 2400us}]
isolates:
  app: [{call: before}, {exec: fails}, {call: after}]
expect:
  - {stack: before, self: 2}
  - {stack: after, self: 3}
hunt: {runs: 100}
