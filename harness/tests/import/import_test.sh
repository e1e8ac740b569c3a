#!/usr/bin/env bash
# Usage: import_test.sh PROFSIM
# Logs written by hand, one for each trap of the format.
# shellcheck source=../cli/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/../cli/lib.sh"

# log [LINE]...: writes v8.log, where main is bytecode at 0x1000 and parse is baseline code at
# 0x2000. The lines follow, from line 5.
log() {
    printf '%s\n' v8-version,11,3,244,8,-node.38,0 profiler,begin,500 \
        'code-creation,JS,10,1,0x1000,256,main /a.js:1:1,0x10,~' \
        'code-creation,JS,11,2,0x2000,256,parse /a.js:4:9,0x20,^' "$@" >v8.log
}

# tick PC [FRAME]...
tick() {
    local IFS=,
    echo "tick,$1,1000,0,0x0,0${2:+,}${*:2}"
}

# folds [LINE]...: what v8.log, or the `input`, gives with the `flag`, and with the `warning` alone.
folds() {
    exits 0 import "${input:-v8.log}" --format folded ${flag:+"$flag"}
    same "$(cat "$out")" "$(printf '%s\n' "$@")"
    same "$(cat "$err")" "${warning:-}"
}

# Leaves the JSON in $out with no white space.
as_json() {
    exits 0 import v8.log --format json "$@"
    tr -d ' \n' <"$out" >compact && mv compact "$out"
}

test_tiers_share_a_node() {
    log 'code-creation,JS,13,3,0x3000,16,parse /a.js:4:9,0x20,*' \
        'code-creation,JS,12,3,0x4000,16,parse /a.js:4:9,0x20,+' \
        "$(tick 0x2000 0x1008)" "$(tick 0x3000 0x1008)" "$(tick 0x4000 0x1008)"
    folds 'main;parse 3'
    as_json
    same "$(grep -o '"name":"parse"' "$out" | wc -l)" 1
    has "$out" '"script":"/a.js","line":4,"column":9'
}

test_bytecode_frames_are_not_return_addresses() {
    log 'code-creation,JS,10,3,0x1100,16,next /a.js:7:1,0x30,~' \
        'code-creation,JS,10,3,0x1110,16,never /a.js:8:1,0x40,' \
        "$(tick 0x2000 0x1110 0x1100 0x1000)" "$(tick 0x1000 0x2100)"
    folds 'main;next;never;parse 1' 'parse;main 1'
}

test_handlers_are_hidden_and_builtins_are_not() {
    log code-creation,BytecodeHandler,0,3,0x100,16,Add code-creation,Builtin,2,3,0x200,16,ArrayMap \
        'code-creation,RegExp,3,3,0x300,16,a b:1:2' \
        "$(tick 0x104 0x1000)" "$(tick 0x204 0x104 0x1000)" "$(tick 0x300 0x1000)" "$(tick 0x104)"
    folds '(program) 1' 'main 1' 'main;ArrayMap 1' 'main;a b:1:2 1'
}

test_unknown_addresses_are_shown_and_counted() {
    log "$(tick 0x9000 0x9100 0x2008 0x9200 0x1000)" "$(tick 0x2100)"
    folds '(unresolved) 1' 'main;parse;(unresolved) 1'
    as_json
    has "$out" '"counters":{"ticks":2,"unresolved_ticks":2,'
    has "$out" '"skipped_frames":2,'
    exits 0 import v8.log
    has_line "$out" '  unresolved_ticks  2'
    has "$out" 'interval 500us'
    lacks "$out" verdicts
}

test_states() {
    log tick,0x2000,1,0,0x0,1 tick,0x9000,2,0,0x0,8 tick,0x9000,3,0,0x0,7 tick,0x0,4,0,0x0,5 \
        tick,0x9000,5,0,0x0,4,0x1000 tick,0x2000,6,0,0x0,0,overflow,0x1000
    folds '(garbage collector) 1' '(idle) 1' '(program) 2' 'main;(unresolved) 1' 'main;parse 1'
    as_json
    has "$out" '"failed_ticks":1,'
    has "$out" '"overflows":1,'
}

test_a_callback_replaces_the_pc_and_the_top_of_stack_is_ignored() {
    log 'code-creation,Callback,-2,3,0x500,1,get size' tick,0x9000,1,1,0x500,6,0x1000 \
        tick,0x2000,2,0,0x2008,0,0x1000
    folds 'main;get size 1' 'main;parse 1'
}

test_relative_frames() {
    log "$(tick 0x2008 -1000 0x1000 +0x1000)"
    folds 'parse;main;main;parse 1'
}

test_255_frames_are_truncated() {
    local frames
    mapfile -t frames < <(yes 0x1000 | head -n 254)
    log "$(tick 0x2000 "${frames[@]}")" "$(tick 0x2000 0x9000 "${frames[@]}")"
    folds "(truncated);$(printf 'main;%.0s' "${frames[@]}")parse 1" \
        "$(printf 'main;%.0s' "${frames[@]}")parse 1"
}

test_moves_reuse_and_deletion() {
    log code-move,0x2000,0x5000 "$(tick 0x50ff)" "$(tick 0x2000 0x1000)" code-move,0x7000,0x8000 \
        'code-creation,JS,13,3,0x5080,16,newer /a.js:9:1,0x20,*' "$(tick 0x5080)" \
        "$(tick 0x5000 0x1000)" code-delete,0x5080 "$(tick 0x5080 0x1000)"
    folds 'main;(unresolved) 3' 'newer 1' 'parse 1'
}

# top inlines parse at line 2, which inlines leaf at line 5. Leaf has its own script.
inlined_log() {
    log 'script-source,7,/a.js,1\n2\x2C\xe9\u4e00\x0d\n3\u20284\n5' \
        'code-source-info,0x2000,7,0,9,,,' \
        'code-creation,JS,10,3,0x3000,16,leaf /b.js:1:1,0x30,~' 'script-source,8,/b.js,\n\n\nx' \
        'code-source-info,0x3000,8,0,4,C0O3,,' sfi-move,0x30,0x38 \
        'code-creation,JS,13,4,0x4000,64,top /a.js:1:5,0x30,*' "$(tick 0x9000 0x1000)" \
        'code-source-info,0x4000,7,0,9,C0O0C8O10I0C16O2I1C32O8,F1O7F0O12I0,S0x38S0x20' "$@"
}

test_inlining() {
    inlined_log "$(tick 0x4010)" "$(tick 0x400f)" "$(tick 0x4020)" "$(tick 0x1000 0x4020)"
    folds 'main;(unresolved) 1' 'top 1' 'top;parse 1' 'top;parse;leaf 1' 'top;parse;leaf;main 1'
    flag=--no-inline folds 'main;(unresolved) 1' 'top 3' 'top;main 1'
}

test_lines() {
    inlined_log "$(tick 0x4010)" "$(tick 0x400f)" "$(tick 0x400f)" "$(tick 0x4000)"
    as_json
    same "$(grep -o '"lines":\[[^]]*]' "$out" | grep hits | sort | xargs)" \
        'lines:[{line:1,hits:1}] lines:[{line:3,hits:1}] lines:[{line:4,hits:2}]'
    as_json --no-inline
    has "$out" '"lines":[{"line":1,"hits":1},{"line":2,"hits":3}]'
}

test_code_that_inlines_itself_or_an_unknown_function() {
    log 'code-creation,JS,13,4,0x4000,64,fib /a.js:1:5,0x30,*' \
        'code-source-info,0x4000,7,0,9,C0O0I1,FO1F0O1I0,S0x99' "$(tick 0x4000)"
    folds 'fib;fib;(unresolved) 1'
}

test_deopts() {
    local where='</b.js:3:1> inlined at </a.js:5:1> inlined at </a.js:2:4>'
    inlined_log "$(tick 0x4010 0x1000)" \
        "code-deopt,5,96,0x4000,1,2,dependency-change,$where,code dependencies" \
        'code-deopt,6,96,0x4000,-1,-1,deopt-lazy,<unknown>,(unknown)' \
        "code-deopt,7,96,0x9000,1,2,deopt-eager,$where,wrong map" "$(tick 0x4000 0x1000)"
    folds 'main;(unresolved) 1' 'main;top 1' 'main;top;parse;leaf 1'
    exits 0 import v8.log
    same "$(grep -A2 ' top$' "$out" | sed -n 's/^ *- deopt //p')" \
        '"code dependencies" at "/b.js:3;/a.js:5;/a.js:2" count 1'$'\n''"deopt-lazy" at "0" count 1'
    has_line "$out" '  unplaced_deopts   1'
}

# named TEXT NAME [SCRIPT]: a function that is logged as TEXT has that folded name.
named() {
    log 'code-creation,Script,10,3,0x4000,16, my app.js:1:1,0x40,~' \
        "code-creation,JS,13,3,0x3000,16,$1,0x30,*" "$(tick 0x3000)"
    folds "$2 1"
    exits 0 import v8.log --format json
    [[ -z ${3:-} ]] || has "$out" "\"script\": \"$3\""
}

test_names() {
    named ' /x y.js:1:2' '(anonymous)' '/x y.js'
    named 'get x /x y.js:1:2' 'get x' '/x y.js'
    named 'get x my app.js:1:2' 'get x' 'my app.js'
    named 'a b node:fs:1:2' 'a b' node:fs
    named 'in eval :1:2' 'in eval'
    named 'no place' 'no place'
    named 'a,0x1,b /x\x2Cy.js:1:2' 'a,0x1,b' '/x,y.js'
    named $'one\n\nnew\nfour, /x.js:1:2' 'one  new four,' /x.js
    named 'é\xe9\u4e00\ud83d\ude00\\\q /x.js:1:2' 'éé一😀\\q'
    named '\ud83d\x00 /x.js:1:2' $'\xef\xbf\xbd\xef\xbf\xbd'
}

test_newer_kinds_and_marks() {
    log $'code-creation,JS,9,3,0x1100,16,a\nb /a.js:7:1,0x30,' \
        "code-creation,JS,12,3,0x3000,16,c /a.js:8:1,0x40,*'" "$(tick 0x3000 0x1100)"
    folds 'a b;c 1'
}

test_harmless_lines() {
    log '' shared-library,/node,0x1000,0x2000,0 shared-library,/node,0x1000,0x9000,0 \
        shared-library-end new,MemoryChunk,0x1,2 LoadIC,0x1,2 '' "$(tick 0x2000 0x1000)"
    printf profiler,end >>v8.log
    folds 'main;parse 1'
    { printf '\xef\xbb\xbf' && sed 's/$/\r/' v8.log; } >windows.log
    input=windows.log folds 'main;parse 1'
    as_json
    has "$out" '"unknown_records":1,"damaged_lines":0'
}

test_damaged_lines_make_one_warning() {
    log "$(tick 0x2000)" tick,0x2000,1,0,0x0,64 "$(tick 0x2000 0x10000000000001000)" '%%%' \
        'code-creation,JS,13,3,0xffffffffffffffff,16,f /a.js:1:1,0x30,*' code-move,0x2000 \
        'code-creation,JS,13,3,0x3000,16,unended' "$(tick 0x3000)" \
        'code-source-info,0x3000,7,0,9,C0O0I0,F0O0I0,S0x10' "$(tick 0x3000)"
    warning='v8.log:6:1: warning: 7 damaged lines, and this is the first: a malformed tick record' \
        folds 'parse 1' 'unended 2'
}

test_a_cut_last_line_is_dropped() {
    log "$(tick 0x2000)"
    printf tick,0x2000,2,0,0x0,0,0x1000 >>v8.log
    warning='v8.log:6:1: warning: 1 damaged line: cut short' folds 'parse 1'
}

test_long_lines() {
    log
    { printf script-source,1,a, && head -c 1000000 /dev/zero | tr '\0' x && echo &&
        head -c 70000000 /dev/zero && echo && tick 0x2000; } >>v8.log
    warning='v8.log:6:1: warning: 1 damaged line: longer than 64 MiB' folds 'parse 1'
}

test_gzip_and_standard_input() {
    log
    seq -f 'tick,0x2000,%.0f,0,0x0,0,0x1000' 30000 >>v8.log
    gzip -c v8.log >v8.log.gz
    input=v8.log.gz folds 'main;parse 30000'
    input=- folds 'main;parse 30000' <v8.log
    input=- folds 'main;parse 30000' < <(cat v8.log.gz)

    head -c 30000 v8.log.gz >cut.gz
    local whole
    whole=$(gzip -dc cut.gz 2>/dev/null | wc -l)
    input=cut.gz warning="cut.gz:$((whole + 1)):1: warning: 1 damaged line: cut short
cut.gz: warning: the gzip archive is cut short, so the rest of the log is missing" \
        folds "main;parse $((whole - 4))"
    head -c 20 v8.log.gz >stub.gz
    exits 2 import stub.gz
    has_line "$err" 'stub.gz: error: cannot read it: the gzip archive is cut short'

    { head -c -8 v8.log.gz && printf 12345678; } >corrupt.gz
    exits 2 import corrupt.gz
    has_line "$err" 'corrupt.gz: error: cannot read it: its gzip data is corrupt'
}

# refused CAUSE: standard input is no log.
refused() {
    exits 2 import - -o kept.txt
    has "$err" "<stdin>: error: not a V8 log: $1"
    same "$(cat kept.txt)" old
}

test_other_files_are_refused() {
    echo old >kept.txt
    refused 'it is empty' </dev/null
    refused 'it is binary' </dev/zero
    refused 'it looks like JSON' <<<'{"nodes": []}'
    refused 'it is UTF-16' < <(printf '\xff\xfev\0008\0')
    refused 'it does not begin with records' < <(yes tick,tock)
    exits 2 import missing.log
    has_line "$err" 'missing.log: error: cannot read it: No such file or directory'
    exits 2 import .
    has_line "$err" '.: error: cannot read it: Is a directory'
}

test_output() {
    log
    warning='v8.log: warning: the log has no ticks; only --prof records them' folds
    log "$(tick 0x2000)"
    exits 0 import v8.log -o a.folded
    has_line a.folded 'parse 1'
    exits 2 import v8.log -o v8.log
    exits 2 import v8.log --format v8log
    folds 'parse 1'
}

test_a_log_without_its_beginning_gets_a_warning() {
    log "$(tick 0x2000)" "$(tick 0x2000)" "$(tick 0x9000)"
    tail -n +3 v8.log >headless.log
    exits 0 import headless.log
    same "$(cat "$err")" ''
    tail -n +5 v8.log >tail.log
    exits 0 import tail.log
    has "$err" 'tail.log: warning: the log has no header and most of its ticks are unresolved'
}

test_run_offers_to_import_a_log() {
    log "$(tick 0x2000)"
    exits 2 run v8.log
    has "$err" 'v8.log: error: this is a V8 log, not a scenario'
    follow 0 'to read it'
    has "$out" parse
}

run_tests
