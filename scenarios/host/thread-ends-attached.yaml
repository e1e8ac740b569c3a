about: >
  A thread ends without detaching, and its successor gets the same pthread_t. The first is sent nothing
  once it has gone, and the second is sampled as itself.
functions:
  main: [{work: 8ms}]
  first: [{work: 2ms}]
  second: [{work: 3ms}]
isolates:
  app:
    body: [{call: main}]
    threads:
      careless: {handle: 7, ending: abrupt, after: 500us, body: [{call: first}]}
      successor: {handle: 7, ending: abrupt, after: 4500us, body: [{call: second}]}
expect:
  - {stack: main, self: 8}
  - {stack: first, self: 2}
  - {stack: second, self: 3}
  - {counter: sent_by_processor, count: 13}
hunt: {runs: 100}
