about: A profile's interval is rounded up to whole sampler intervals, from one nanosecond over.
isolates:
  app:
    - {start: under, interval: 1999999ns}
    - {start: exact, interval: 2ms}
    - {start: over, interval: 2000001ns}
    - work: 12ms
expect:
  - {profile: under, stack: (program), self: 6}
  - {profile: exact, stack: (program), self: 6}
  - {profile: over, stack: (program), self: 4}
