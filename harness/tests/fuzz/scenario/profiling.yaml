version: 1
seed: 3
sampler: {interval: 1ms, jitter: 100us, latency: 10us, clock: wall, delivery: anywhere}
profiler: {max_depth: 4, ring: 2, walker: auto, lines: caller}
functions:
  f: &body
    - {tag: t, do: [work: 2ms, sample: now, dump: native]}
    - {corrupt: saved-fp, with: loop, do: [work: 1ms]}
    - signal: epilogue
  g: {<<: {kind: builtin}, body: *body}
isolates:
  a:
    body: [{start: p, interval: 2ms}, log: on, drain: pause, {call: f, depth: 6}, drain: resume, stop: p]
    threads: {t: {after: 1ms, body: [start: q, call: g, idle: 2ms]}}
  b: {after: 2ms, body: [memory: off, start: p, work: 1ms, memory: on, start: p, signal: now, call: f]}
hunt: {runs: 2, token: v1-101h1023ts3}
