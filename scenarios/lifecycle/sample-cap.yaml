about: Past its cap a profile lists no more samples, but its tree goes on counting.
isolates:
  app:
    - {start: capped, max_samples: 3}
    - {start: roomy, max_samples: 10}
    - work: 10ms
expect:
  - {profile: capped, samples: 3}
  - {profile: capped, stack: (program), self: 10}
  - {profile: roomy, samples: 10}
  - {counter: samples_unlisted, count: 7}
