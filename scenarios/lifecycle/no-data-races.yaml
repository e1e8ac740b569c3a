about: >
  Two threads and both of the profiler's own go through each call that shares state, and something orders
  every pair of their accesses. A ring of two slots is reused all the time.
profiler: {check_races: true, ring: 2}
functions:
  busy: [{work: 1ms}, {sample: now}, {allocate: Node}, {dump: managed}]
  fresh: [{work: 1ms}]
isolates:
  app:
    body:
      - {start: p}
      - {log: on}
      - {repeat: 3, do: [{call: fresh}, {move: fresh}, {free: fresh}]}
      - {take: p}
      - {drain: pause}
      - {drain: resume}
      - {work: 3500us}
      - {stop: p}
      - {work: 2ms}
      - {log: off}
    threads:
      worker: {after: 200us, body: [{repeat: 3, do: [{call: busy}]}, {idle: 2ms, announced: true}]}
expect:
  - {check: data-race, count: 0}
  - {stack: fresh, self: 3}
  - {stack: busy, self: 3, requests: 3}
hunt: {runs: 200}
