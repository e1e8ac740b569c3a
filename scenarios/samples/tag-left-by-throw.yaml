about: An exception that leaves a tag's block brings the outer tag back.
functions:
  main: [{tag: outer, do: [{try: [{call: f}]}, {work: 3ms}]}]
  f: [{tag: inner, do: [{work: 2ms}, {throw: error}]}]
isolates:
  app: [{call: main}]
expect:
  - {tag: inner, count: 2}
  - {tag: outer, count: 3}
  - {tag: default, count: 0}
