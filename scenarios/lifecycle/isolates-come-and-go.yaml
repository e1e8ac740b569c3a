about: An isolate starts and ends, at a phase of its own, while another is profiled throughout.
functions:
  serve: [{work: 10ms}]
  job: [{work: 3ms}]
isolates:
  host: [{call: serve}]
  worker: {after: 2.5ms, body: [{call: job}]}
expect:
  - {profile: host, stack: serve, self: 10}
  - {profile: worker, stack: job, self: 3}
  - {counter: signals, count: 13}
  - {counter: lost_unanswered, count: 0}
