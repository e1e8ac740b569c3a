about: A signal on a thread that was never attached is counted and otherwise left alone.
vm: {helper: true}
isolates:
  app: [{work: 1ms}, {signal: helper}, {work: 1ms}]
expect:
  - {stack: (program), self: 2}
  - {counter: lost_stray, count: 1}
  - {counter: signals, count: 2}
  - {verdict: declined, count: 1}
