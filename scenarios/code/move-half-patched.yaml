about: >
  A signal lands after the copy and after each of three frames is patched, so some stacks hold
  addresses in both the old code and the new.
functions:
  f: [{signal: move}, {move: f}]
isolates:
  app: [{call: f, depth: 3}]
expect:
  - {stack: "f;f;f", self: 4}
  - {verdict: exact, count: 4}
