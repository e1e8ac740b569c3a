about: V8's CollectCpuProfile asks that three branches exist. Here each has an exact count.
functions:
  start: [{repeat: 10, do: [{call: foo}]}]
  foo: [{call: delay}, {call: bar}, {call: baz}]
  bar: [{call: delay}, {call: delay}]
  baz: [{repeat: 3, do: [{call: delay}]}]
  delay: [{call: loop}]
  loop: [{work: 1ms}]
isolates:
  app: [{call: start}]
expect:
  - {stack: "start;foo;delay;loop", self: 10}
  - {stack: "start;foo;bar;delay;loop", self: 20}
  - {stack: "start;foo;baz;delay;loop", self: 30}
  - {stack: start, total: 60}
