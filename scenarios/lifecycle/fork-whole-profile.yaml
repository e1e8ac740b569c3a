about: >
  A child's profile reaches the output with all that it holds, and so does that of the child's own
  child. The second isolate has no thread there, and the parent's profile has none of this.
functions:
  main:
    - work: 1ms
    - fork:
        - {start: child, max_samples: 10}
        - {optimize: hot}
        - {tag: red, do: [{call: hot}]}
        - fork: [{start: grandchild}, {call: cold}]
    - work: 1ms
  hot:
    script: hot.js
    body: [{work: 2ms}, {allocate: Point}, {sample: now}, {deopt: map}, {work: 1ms}]
  cold: {bailout: eval, body: [{work: 4ms}]}
isolates:
  app: [{start: parent}, {call: main}]
  other: [{start: other}, {call: cold}]
expect:
  - {profile: parent, stack: main, total: 2}
  - {profile: other, stack: cold, self: 4}
  - {profile: child, stack: "main;hot", self: 3, requests: 1, allocations: 1}
  - {profile: child, stack: "main;hot", line: 2, self: 2}
  - {profile: child, stack: "main;hot", deopts: 1, reason: map, frames: "hot.js:5"}
  - {profile: child, tag: red, count: 3}
  - {profile: child, samples: 3}
  - {profile: grandchild, stack: "main;cold", self: 4, bailout: eval}
  - {verdict: exact, count: 13}
hunt: {runs: 50}
