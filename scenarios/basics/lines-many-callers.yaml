about: >
  Seventy lines call one function, twice over. Their nodes differ only in the line, share buckets in a
  table that grows twice, and have ids too large for one byte in the list of samples.
profiler: {lines: caller}
functions:
  helper: [{work: 1ms}]
  main: [
    &c {call: helper},
    *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c,
    *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c,
    *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c,
  ]
isolates:
  app: [{start: p, max_samples: 140}, {repeat: 2, do: [{call: main}]}]
expect:
  - {stack: "main;helper", nodes: 70, self: 140}
  - {stack: "main;helper", call_line: 2, self: 2}
  - {stack: "main;helper", call_line: 71, self: 2}
  - {samples: 140}
  - {counter: samples_unlisted, count: 0}
