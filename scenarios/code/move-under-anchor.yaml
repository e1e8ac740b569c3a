about: >
  The anchor of a thread in a fast native holds a return address too, and is patched with its frames.
  g then takes the old address.
functions:
  f: [{native: sqrt, exit: fast, do: [{work: 4ms}]}]
  g: [{work: 2ms}]
isolates:
  app:
    body: [{work: 1.5ms}, {signal: move}, {move: f, others: patched}, {call: g}]
    threads:
      worker: [{call: f}]
expect:
  - {stack: "f;sqrt", self: 4}
  - {stack: g, self: 2}
  - {stack: (program), self: 3} # at 1 ms, after the event, and before the worker is patched
  - {counter: code_freed, count: 1}
