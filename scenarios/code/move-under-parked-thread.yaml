about: >
  At the instant of a tick, f's frame is patched under a thread that waits in a native, and g takes
  the old address. A handler that has read that address must number its tick before it is freed.
vm: {prices: {move: 0.25ms}} # a step after the event, and one before the patch
functions:
  f: [{native: wait, do: [{idle: 1.5ms}]}]
  g: []
isolates:
  app:
    body: [{work: 0.5ms}, {move: f, others: patched}, {compile: g}]
    threads:
      worker: [{call: f}]
expect:
  - {stack: "f;wait", nodes: 1, self: 1}
  - {counter: code_moved, count: 1}
  - {counter: code_freed, count: 1}
hunt: {strategy: exhaustive, bound: 1, faults: false}
