about: >
  A function goes from the interpreter to baseline code, to optimised code, and back by a deopt. It is
  one frame throughout, and so is the function that was inlined in it.
vm: {interpreter: machine-stack}
functions:
  hot: [{call: inner}, {work: 1ms}]
  inner: [{work: 2ms}, {deopt: overflow}, {work: 4ms}]
isolates:
  app:
    - call: hot
    - compile: hot
    - call: hot
    - {optimize: hot, inline: [inner]}
    - call: hot
expect:
  - {stack: hot, self: 3}
  - {stack: "hot;inner", self: 18}
  - {counter: deopts, count: 1}
  - {counter: code_created, count: 7} # two stubs, the loop, two bytecodes, and two tiers of hot
