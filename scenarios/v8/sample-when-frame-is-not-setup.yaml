about: >
  V8's SampleWhenFrameIsNotSetup: a callee that is all prologue (4 steps) and epilogue (3) never
  loses its caller, though in 3 of the 7 it has no frame.
vm: {prices: {prologue: 1ms, epilogue: 1ms}}
functions:
  start: [{call: loop}]
  loop: [{start: p}, {repeat: 10, do: [{call: delay}]}, {stop: p}]
  delay: []
isolates:
  app: [{call: start}]
expect:
  - {stack: "start;loop;delay", self: 70}
  - {stack: "start;delay", absent: true}
  - {counter: callers_recovered, count: 30}
