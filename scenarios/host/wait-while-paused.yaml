about: >
  An announced wait gets no signal, and under a pause nothing counts it either. Its four ticks are
  missed, and that the run has no sample is no fault.
isolates:
  app: [{drain: pause}, {idle: 4500us, announced: true}]
expect:
  - {counter: lost_missed, count: 4}
  - {counter: signals, count: 0}
