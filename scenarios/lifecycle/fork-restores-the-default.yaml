about: >
  The child of a profiled process has the signal's default action again, so the program there dare not raise
  it. Its log runs alone, though the parent had a profile.
isolates:
  app:
    - start: p
    - fork: [{signal: program}, {log: on}, {work: 2ms}, {log: off}]
    - work: 1ms
expect:
  - {counter: os_raised, count: 3}
  - {counter: logged, count: 2}
  - {profile: p, stack: (program), self: 1}
hunt: {runs: 100}
