about: >
  V8's JsNativeJsRuntimeJsSample: the same through a bound function, whose builtin jumps to the
  target and leaves no frame.
functions:
  start: [{native: CallJsFunction, do: [{call: bar}]}]
  bar: [{call: CallBoundFunction}]
  CallBoundFunction: {kind: builtin, body: [{work: 1ms}, {call: foo, tail: true}]}
  foo: [{work: 4ms}]
isolates:
  app: [{call: start}]
expect:
  - {stack: "start;CallJsFunction;bar;foo", self: 4}
  - {stack: "start;CallJsFunction;bar;CallBoundFunction", self: 1, total: 1}
