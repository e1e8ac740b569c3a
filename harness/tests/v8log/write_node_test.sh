#!/usr/bin/env bash
# V8's own tick processor reads our logs. Each count is worked out from the scenario, at 1 tick a ms.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/../cli/lib.sh"

needs node jq

# Leaves node's report in `report` and its JSON in `json`, for the scenario on standard input.
process() {
    cat >a.yaml
    exits 0 run a.yaml -o a.log "$@"
    # Any other V8 than the one that the log names says so, and then goes on.
    if [[ $(node -p process.versions.v8) != 11.3.244.* ]]; then
        sed -i "1s/.*/v8-version,$(node -p process.versions.v8 | cut -d- -f1 | tr . ,),0/" a.log
    fi
    gives 0 node --no-warnings --prof-process a.log
    same "$(<"$err")" ''
    [[ $(head -n 1 "$out") == 'Statistical profiling result '*' 0 unaccounted, '* ]] ||
        fail 'a complaint, or lost ticks'
    cp "$out" report
    gives 0 node --no-warnings --prof-process --preprocess a.log
    same "$(<"$err")" ''
    cp "$out" json
}

# rows 'TICKS NAME'...: all of the report's flat profile
rows() {
    same "$(sed -nE '/\[JavaScript\]/,/\[C\+\+\]/s/^ *([0-9]+) +[0-9.]+% +[0-9.]+% +/\1 /p' report | sort)" \
        "$(printf '%s\n' "$@" | sort)"
}

# stacks 'TICKS STATE OUTER;INNER'...: all of the JSON's ticks
stacks() {
    same "$(jq -r '.code as $code | [.ticks[] | "\(.vm) " + ([.s[range(0; .s | length; 2)] |
            $code[.].name | sub(" [^ ]*:[0-9]+:[0-9]+$"; "")] | reverse | join(";"))] |
            group_by(.)[] | "\(length) \(.[0])"' json | sort)" "$(printf '%s\n' "$@" | sort)"
}

test_natives_and_states() {
    process <<'END'
functions:
  main: {script: m.js, line: 4, column: 9, body: [{work: 1ms}, {native: sort, do: [{work: 2ms}, {call: less}]}, {gc: 4ms}]}
  less: {kind: builtin, body: [{work: 3ms}]}
isolates:
  app: [{call: main}, {idle: 5ms}, {work: 6ms}]
END
    rows '1 JS: ~main m.js:4:9' '2 Callback: sort' '3 Builtin: less'
    has report '(21 ticks,'
    grep -qE '^ +4 .* GC$' report || fail 'not 4 ticks of GC'
    stacks '1 0 main' '2 6 main;sort' '3 0 main;sort;less' '4 1 (runtime)' '5 8 (runtime)' '6 5 (runtime)'
}

test_moves_frees_and_reuse() {
    process <<'END'
functions:
  main: [{call: f}, {work: 1ms}, {free: f}, {call: g}]
  f: [{work: 1ms}, {move: main}, {move: f}, {work: 1ms}]
  g: [{work: 4ms}]
isolates:
  app: [{call: main}]
END
    same "$(grep -c ^code-move a.log)" 2
    rows '1 JS: ~main :1:1' '2 JS: ~f :1:1' '4 JS: ~g :1:1'
    stacks '1 0 main' '2 0 main;f' '4 0 main;g'
}

# A move takes a step to install the copy and one to patch each frame, here 1 ms each.
test_ticks_in_the_middle_of_a_move() {
    process <<'END'
vm: {prices: {move: 1ms}}
functions:
  main: [{call: f}]
  f: [{move: main}, {move: f}]
isolates:
  app: [{call: main}]
END
    stacks '4 0 main;f'
}

test_inlining_and_deopt() {
    process <<'END'
functions:
  outer: {script: a.js, line: 10, body: [{call: inner}, {work: 1ms}]}
  inner: {script: b.js, line: 20, body: [{work: 2ms}, {deopt: "wrong, map"}, {work: 4ms}]}
isolates:
  app: [{optimize: outer, inline: [inner]}, {call: outer}]
END
    rows '2 JS: *outer a.js:10:1' '4 JS: ~inner b.js:20:1' '1 JS: ~outer a.js:10:1'
    stacks '3 0 outer' '4 0 outer;inner'
    same "$(jq -r '.functions as $functions | .code[] | select(.kind == "Opt") |
            $functions[.source.fns[]].name, .source.inlined, .deopt.posText, .deopt.reason' json)" \
        $'inner b.js:20:1\nF0O10\n<b.js:22:1> inlined at <a.js:11:1>\nwrong, map'
}

test_odd_names() {
    process <<'END'
functions:
  "a,b \\n\n\"größe\" 関数 😀": {script: "x,y.js", body: [{work: 2ms}]}
isolates:
  app: [{call: "a,b \\n\n\"größe\" 関数 😀"}]
END
    stacks $'2 0 a,b \\n\n"größe" 関数 😀'
}

test_isolates_share_a_log_and_a_title_picks_ticks() {
    local scenario='functions: {f: [{work: 2ms}], g: [{work: 3ms}]}
isolates:
  one: [{start: first}, {call: f}, {stop: first}, {start: second}, {call: f}]
  two: [{start: first}, {call: g}]'
    process <<<"$scenario"
    rows '4 JS: ~f :1:1' '3 JS: ~g :1:1'
    process --profile second <<<"$scenario"
    rows '2 JS: ~f :1:1'
    exits 2 run a.yaml --format v8log --profile third
    same "$(<"$out")" ''
}

run_tests
