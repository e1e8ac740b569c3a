about: >
  V8's JsNativeJsRuntimeJsSampleMultiple: the same, entered 20 times, with each tick in another
  entry.
functions:
  start: [{repeat: 20, do: [{native: CallJsFunction, do: [{call: bar}]}]}]
  bar: [{call: CallBoundFunction}]
  CallBoundFunction: {kind: builtin, body: [{call: foo, tail: true}]}
  foo: [{work: 1ms}]
isolates:
  app: [{call: start}]
expect:
  - {stack: "start;CallJsFunction;bar;foo", nodes: 1, self: 20}
  - {stack: start, total: 20}
