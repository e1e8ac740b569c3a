about: >
  At 4 bytes a sample, the list outgrows its first 4,096 bytes and then 8,192, and keeps every sample.
  A profile that asks for no list has none, and counts no hit as left out.
isolates:
  app: [{start: all}, {start: none, max_samples: 0}, {work: 2100ms}]
expect:
  - {profile: all, samples: 2100}
  - {profile: none, samples: 0}
  - {profile: none, stack: (program), self: 2100}
  - {counter: samples_unlisted, count: 0}
