about: A thread that lives from 2.5 to 5.2 ms joins its isolate's ticks, at 3, 4 and 5 ms.
functions:
  serve: [{work: 10ms}]
  job: [{work: 2.7ms}]
isolates:
  app:
    body: [{call: serve}]
    threads:
      pool: {after: 2.5ms, body: [{call: job}]}
expect:
  - {stack: serve, self: 10}
  - {stack: job, self: 3}
  - {counter: sent_by_processor, count: 13}
