# shellcheck shell=bash
# Shared by the tests of the exports. Each count is worked out from a scenario, at 1 tick a ms.
here=$(realpath "$(dirname "$0")")
# shellcheck source=../cli/lib.sh
source "$here/../cli/lib.sh"

# holds FILE FILTER JSON
holds() {
    same "$(jq -c "$2" "$1")" "$3"
}

# In app, main has 2 ticks and parse, inlined into it, 3 on line 41 and 5 on line 42. Of those 5, 4
# are under the tag io. In worker, parse has its 8 again. main allocates 2 Arrays of 32 bytes.
rich_scenario() {
    cat >"$1" <<'END'
functions:
  main:
    script: app.js
    line: 10
    body: [{work: 2ms}, {repeat: 2, do: [{allocate: Array, bytes: 32}]}, {call: parse, line: 15}]
  parse:
    script: parser.js
    line: 40
    column: 5
    body:
      - {work: 3ms, line: 41}
      - {work: 1ms, line: 42}
      - {tag: io, do: [{work: 4ms, line: 42}]}
isolates:
  app: [{start: all}, {optimize: main, inline: [parse]}, {call: main}]
  worker: [{start: all}, {call: parse}]
END
}

hostile=$'</script> "q" \'s\' a;b\nc \\ ]]> & # TODO \e[31m 解析 😀'

# The name is that of a function, script, isolate, title, tag, class and reason. It takes 3 ticks.
hostile_scenario() {
    jq -n --arg n "$hostile" '{
        functions: {($n): {script: $n, body: [{tag: $n, do: [{work: "3ms"}]}, {allocate: $n},
            {bailout: $n}]}},
        isolates: {($n): [{start: $n}, {call: $n}]}}' >"$1"
}
