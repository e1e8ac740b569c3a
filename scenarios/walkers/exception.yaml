about: An exception unwinds two functions, an entry frame and an exit frame. Walks are whole afterwards.
functions:
  main: [{try: [{call: load}]}, {work: 1ms}, {call: report}]
  load: [{native: read, do: [{call: parse}]}]
  parse: [{work: 4ms}, {throw: syntax error}]
  report: [{work: 2ms}]
isolates:
  app: [{call: main}]
expect:
  - {stack: "main;load;read;parse", self: 4}
  - {stack: main, self: 1}
  - {stack: "main;report", self: 2}
