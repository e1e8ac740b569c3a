about: >
  The native walker looks up the VM's own C functions, with the frame rule at each address. A signal
  lands on each instruction from Scanner's epilogue to the end of Parser's.
vm: {natives: unannounced, code: packed}
profiler: {walker: native}
functions:
  main: [{native: eval, do: [{work: 1ms}, {call: Parser}, {call: script}]}]
  Parser: {kind: internal, body: [{work: 2ms}, {call: Scanner}]}
  Scanner: {kind: internal, body: [{work: 4ms}, {signal: native}]}
  script: [{work: 8ms}]
isolates:
  app: [{call: main}]
expect:
  - {stack: "main;eval", self: 1}
  - {stack: "main;eval;Parser", self: 5} # an epilogue has three instructions
  - {stack: "main;eval;Parser;Scanner", self: 7}
  - {stack: "main;eval;script", self: 8}
  - {counter: callers_recovered, count: 2} # at each return
  - {verdict: exact, count: 21}
