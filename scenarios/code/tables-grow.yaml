about: >
  Forty functions outgrow the first 32 buckets of the tables of functions and of nodes. Each is found
  again afterwards: when it is called twice, and when its code is freed and made anew. A second
  profile begins after every function has left the table.
functions: {
  f1: &body [{work: 1ms}], f2: *body, f3: *body, f4: *body, f5: *body, f6: *body, f7: *body,
  f8: *body, f9: *body, f10: *body, f11: *body, f12: *body, f13: *body, f14: *body,
  f15: *body, f16: *body, f17: *body, f18: *body, f19: *body, f20: *body, f21: *body,
  f22: *body, f23: *body, f24: *body, f25: *body, f26: *body, f27: *body, f28: *body,
  f29: *body, f30: *body, f31: *body, f32: *body, f33: *body, f34: *body, f35: *body,
  f36: *body, f37: *body, f38: *body, f39: *body, f40: *body,
  call_all: [
    {call: f1}, {call: f2}, {call: f3}, {call: f4}, {call: f5}, {call: f6}, {call: f7},
    {call: f8}, {call: f9}, {call: f10}, {call: f11}, {call: f12}, {call: f13}, {call: f14},
    {call: f15}, {call: f16}, {call: f17}, {call: f18}, {call: f19}, {call: f20}, {call: f21},
    {call: f22}, {call: f23}, {call: f24}, {call: f25}, {call: f26}, {call: f27}, {call: f28},
    {call: f29}, {call: f30}, {call: f31}, {call: f32}, {call: f33}, {call: f34}, {call: f35},
    {call: f36}, {call: f37}, {call: f38}, {call: f39}, {call: f40},
  ],
  free_all: [
    {free: f1}, {free: f3}, {free: f5}, {free: f7}, {free: f9}, {free: f11}, {free: f13},
    {free: f15}, {free: f17}, {free: f19}, {free: f21}, {free: f23}, {free: f25}, {free: f27},
    {free: f29}, {free: f31}, {free: f33}, {free: f35}, {free: f37}, {free: f39}, {free: f40},
    {free: f38}, {free: f36}, {free: f34}, {free: f32}, {free: f30}, {free: f28}, {free: f26},
    {free: f24}, {free: f22}, {free: f20}, {free: f18}, {free: f16}, {free: f14}, {free: f12},
    {free: f10}, {free: f8}, {free: f6}, {free: f4}, {free: f2},
  ]}
isolates:
  app:
    - start: first
    - {repeat: 2, do: [{call: call_all}]}
    - call: free_all
    - call: call_all
    - stop: first
    - call: free_all
    - start: second
    - call: call_all
expect:
  - {profile: first, stack: call_all, total: 120}
  - {profile: first, stack: "call_all;f1", nodes: 1, self: 3}
  - {profile: first, stack: "call_all;f31", nodes: 1, self: 3}
  - {profile: first, stack: "call_all;f32", nodes: 1, self: 3}
  - {profile: first, stack: "call_all;f40", nodes: 1, self: 3}
  - {profile: second, stack: call_all, total: 40}
  - {counter: code_freed, count: 80}
  - {counter: code_evicted, count: 0}
