about: One node has more classes than a table has buckets, so some share one. Each is counted apart.
functions:
  make:
    - {allocate: A1}
    - {allocate: A2}
    - {allocate: A3}
    - {allocate: A4}
    - {allocate: A5}
    - {allocate: B1}
    - {allocate: B2}
    - {allocate: B3}
    - {allocate: B4}
    - {allocate: B5}
    - {allocate: C1}
    - {allocate: C2}
    - {allocate: C3}
    - {allocate: C4}
    - {allocate: C5}
    - {allocate: D1}
    - {allocate: D2}
    - {allocate: D3}
    - {allocate: D4}
    - {allocate: D5}
    - {allocate: E1}
    - {allocate: E2}
    - {allocate: E3}
    - {allocate: E4}
    - {allocate: E5}
    - {allocate: F1}
    - {allocate: F2}
    - {allocate: F3}
    - {allocate: F4}
    - {allocate: F5}
    - {allocate: G1}
    - {allocate: G2}
    - {allocate: G3}
    - {allocate: G4}
isolates:
  app: [{call: make}, {call: make}]
expect:
  - {stack: make, allocations: 68}
