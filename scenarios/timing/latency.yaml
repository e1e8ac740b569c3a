about: A signal raised in one function is delivered in the next, and rightly shows that one.
sampler: {latency: 300us}
functions:
  raised_in: [{work: 1.2ms}]
  delivered_in: [{work: 500us}]
isolates:
  app: [{call: raised_in}, {call: delivered_in}]
expect:
  - {stack: raised_in, absent: true}
  - {stack: delivered_in, self: 1}
  - {verdict: exact, count: 1}
