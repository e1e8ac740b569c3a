vm: {prices: {step: 20us}}
functions:
  main:
    - {optimize: f, inline: [g]}
    - {repeat: 2, do: [call: f, move: f]}
    - try: [{call: thrower, depth: 3}]
    - {free: g, announce: false}
    - {call: g, tail: true}
  f: {script: a.js, line: 4, body: [call: g, call: stub, {optimize: f, osr: true}, work: 1ms]}
  g: [work: 1ms..2ms, deopt: why, {native: n, do: [{deopt: lazy, of: f}, call: inner, call: leaf]}]
  leaf: [gc: 1ms, {allocate: A, bytes: 8}, {native: m, exit: fast, do: [work: 1ms]}]
  thrower: [bailout: never, compile: g, throw: up]
  stub: {kind: stub, body: [work: 1ms]}
  inner: {kind: internal, body: [work: 1ms]}
isolates: {app: [call: main]}
expect: [{stack: "main;f", self: 1..}, {counter: ring_full, count: 0}]
