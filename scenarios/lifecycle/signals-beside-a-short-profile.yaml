about: >
  Three signals reach an isolate that has no profile, while another's profile is too short for a
  tick. Each is rightly declined, and that the run has no sample is no fault.
functions:
  signalled: [{work: 100us}, {signal: now}, {signal: now}, {signal: now}]
isolates:
  plain: [{call: signalled}]
  profiled: [{start: short}, {work: 500us}]
expect:
  - {counter: lost_late, count: 3}
  - {verdict: declined, count: 3}
  - {verdict: exact, count: 0}
