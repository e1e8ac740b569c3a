about: A name is any text. Only a semicolon and a line break change, in folded stacks.
functions:
  "get \"x\" <b>": [{work: 1ms}, {call: "a;b"}]
  "a;b": [{work: 2ms}, {call: "two\nlines"}]
  "two\nlines": [{work: 3ms}, {call: größe}]
  größe: [{work: 4ms}]
  no: [{work: 5ms}]
isolates:
  app: [{call: "get \"x\" <b>"}, {call: no}]
expect:
  - {stack: 'get "x" <b>', self: 1}
  - {stack: 'get "x" <b>;a:b', self: 2}
  - {stack: 'get "x" <b>;a:b;two lines', self: 3}
  - {stack: 'get "x" <b>;a:b;two lines;größe', self: 4}
  - {stack: no, self: 5}
