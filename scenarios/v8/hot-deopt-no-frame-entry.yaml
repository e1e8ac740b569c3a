about: >
  V8's HotDeoptNoFrameEntry: a tiny callee of a hot function stays under that function, before and
  after a deopt. Every tick is in a prologue: 4 for each of 10 calls.
vm: {prices: {prologue: 1ms}}
functions:
  start: [{call: bar}]
  bar:
    - start: p
    - {repeat: 5, do: [{call: foo}]}
    - deopt: not a Smi
    - {repeat: 5, do: [{call: foo}]}
  foo: []
isolates:
  app: [{optimize: bar}, {call: start}]
expect:
  - {stack: "start;bar;foo", self: 40}
  - {stack: "start;foo", absent: true}
  - {stack: "start;bar", deopts: 1, reason: not a Smi}
  - {counter: callers_recovered, count: 20}
