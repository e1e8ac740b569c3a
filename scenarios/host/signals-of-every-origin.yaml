about: >
  The program's handler wants its siginfo, and gets it however the signal was sent. Neither a timer nor
  sigqueue makes one a tick, since it lacks the core's value.
vm: {handler: siginfo}
isolates:
  app:
    - {signal: program, by: setitimer}
    - {signal: program, by: timer}
    - {signal: program, by: raise}
    - {signal: program, by: kill}
    - {signal: program, by: sigqueue}
    - work: 2ms
expect:
  - {stack: (program), self: 2}
  - {counter: passed_on, count: 5}
hunt: {runs: 100}
