about: >
  Taking a profile loses no tick and keeps their phase, where a stop and a start every 1.5 ms
  would keep 4 of these 6. Each part has the options of the first, with a cap of its own on the
  list. Ticks that wait in the ring go with the part that they fell in, and other profiles go on.
profiler: {lines: caller}
functions:
  main:
    - repeat: 4
      do: [{call: parse, line: 7}, {take: all}, {take: capped}, {take: slow}, {take: absent}]
  parse: [{work: 1500us}]
isolates:
  app:
    - start: all
    - {start: capped, max_samples: 1}
    - {start: slow, interval: 3ms}
    - start: whole
    - drain: pause
    - call: main
expect:
  - {profile: all, stack: "main;parse", call_line: 7, self: 6}
  - {profile: all, samples: 6}
  - {profile: capped, samples: 4}
  - {profile: slow, stack: "main;parse", self: 2}
  - {profile: whole, stack: "main;parse", self: 6}
  - {counter: samples_unlisted, count: 2}
