about: >
  The program raises the signal three times for its own use, in a profile too short for a tick. Each
  is passed on, and that the run has no sample is no fault.
vm: {handler: plain}
isolates:
  app: [{signal: program}, {signal: program}, {signal: program}]
expect:
  - {counter: passed_on, count: 3}
  - {verdict: exact, count: 0}
