about: >
  At each tick, f moves under a thread that waits in a native, and g takes its old address. A handler
  that has read the old return address must have its tick numbered before that address is freed.
functions:
  f: [{native: wait, do: [{idle: 4.5ms}]}]
  g: []
isolates:
  app:
    body:
      - repeat: 4
        do: [{work: 1ms}, {move: f, others: patched}, {call: g}, {free: g}]
    threads:
      worker: [{call: f}]
expect:
  - {stack: "f;wait", nodes: 1, self: 4}
  - {counter: code_moved, count: 4}
  - {counter: code_freed, count: 8}
hunt: {runs: 300, faults: false}
