about: All threads of an isolate feed one tree, and one may stop the profile that another started.
functions:
  task: [{work: 4.5ms}]
isolates:
  app:
    body: [{start: p}, {call: task}, {call: task}]
    threads:
      second: [{call: task}, {stop: p}]
      third: [{idle: 9ms}]
expect:
  - {stack: task, self: 8, nodes: 1}
  - {stack: (idle), self: 4}
  - {counter: signals, count: 12}
