about: The walk crosses four entry frames, and steps over C code that keeps junk in fp.
functions:
  a: [{native: n1, frame_pointer: junk, do: [{call: b}]}]
  b: [{native: n2, do: [{native: n3, do: [{call: c}]}]}]
  c: [{native: n4, frame_pointer: junk, do: [{call: d}, {work: 1ms}]}]
  d: [{work: 2ms}]
isolates:
  app: [{call: a}]
expect:
  - {stack: "a;n1;b;n2;n3;c;n4;d", self: 2}
  - {stack: "a;n1;b;n2;n3;c;n4", self: 1}
