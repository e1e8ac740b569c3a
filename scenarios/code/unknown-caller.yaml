about: >
  The core had no memory to learn of the function unknown. Ticks in what that calls keep the frames
  inside it. In the exit stub there are none, so those ticks are unwalkable.
functions:
  unknown: [{signal: exit-frame}, {native: read, do: [{work: 1ms}]}, {call: stub}]
  stub: {kind: stub, body: [{work: 2ms}]}
  warm: [{native: read}]
isolates:
  app: [{call: warm}, {compile: stub}, {memory: off}, {compile: unknown}, {memory: on}, {call: unknown}]
expect:
  - {stack: "(truncated);read", self: 1..}
  - {stack: "(truncated);stub", self: 2}
  - {counter: lost_unwalkable, count: 1..}
  - {counter: lost_unresolved, count: 0}
