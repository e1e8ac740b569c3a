about: A reason not to optimise shows on the node, whether it came with the code or later.
functions:
  early: {bailout: too large, body: [{work: 1ms}]}
  late: [{work: 2ms}]
isolates:
  app:
    - call: late
    - {bailout: deoptimised too often, of: late}
    - optimize: early
    - optimize: late
    - call: early
expect:
  - {stack: early, self: 1, bailout: too large}
  - {stack: late, self: 2, bailout: deoptimised too often}
  - {counter: code_created, count: 4} # two stubs, and nothing optimised
