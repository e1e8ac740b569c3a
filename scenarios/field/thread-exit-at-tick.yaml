about: >
  One thread ends at the instant of a tick, and the next begins half an interval later. The sender
  never signals the one that has gone: it sends two signals, one, and four to the first thread.
functions:
  serve: [{work: 4ms}]
  first: [{work: 2ms}]
  second: [{work: 0.5ms}]
isolates:
  app:
    body: [{call: serve}]
    threads:
      one: [{call: first}]
      two: {after: 2.5ms, body: [{call: second}]}
expect:
  - {stack: first, self: 2}
  - {stack: second, self: 1}
  - {counter: sent_by_processor, count: 7}
hunt: {runs: 200}
