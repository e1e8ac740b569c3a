#!/usr/bin/env bash
# Usage: import_command_test.sh PROFSIM
# What profsim import prints, and the files that it takes. import_test.c has the records.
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

# folds [LINE]...: what v8.log, or the `input`, gives with the `warning` alone.
folds() {
    exits 0 import "${input:-v8.log}" --format folded
    same "$(cat "$out")" "$(printf '%s\n' "$@")"
    same "$(cat "$err")" "${warning:-}"
}

test_unknown_addresses_are_shown_and_counted() {
    log "$(tick 0x9000 0x9100 0x2008 0x9200 0x1000)" "$(tick 0x2100)"
    folds '(unresolved) 1' 'main;parse;(unresolved) 1'
    exits 0 import v8.log --format json
    tr -d ' \n' <"$out" >compact
    has compact '"counters":{"ticks":2,"unresolved_ticks":2,'
    has compact '"skipped_frames":2,'
    exits 0 import v8.log
    has_line "$out" '  unresolved_ticks  2'
    has "$out" 'interval 500us'
    lacks "$out" verdicts
}

test_damaged_lines_make_one_warning() {
    log "$(tick 0x2000)" tick,0x2000,1,0,0x0,64 "$(tick 0x2000 0x10000000000001000)" '%%%' \
        'code-creation,JS,13,3,0xffffffffffffffff,16,f /a.js:1:1,0x30,*' code-move,0x2000 \
        'code-creation,JS,13,3,0x3000,16,unended' "$(tick 0x3000)" \
        'code-source-info,0x3000,7,0,9,C0O0I0,F0O0I0,S0x10' "$(tick 0x3000)"
    warning='v8.log:6:1: warning: 7 damaged lines, and this is the first: a malformed tick record' \
        folds 'parse 1' 'unended 2'
}

test_blanks_at_the_ends_of_lines_do_not_count() {
    log "$(tick 0x2000 0x1000)" ''
    sed -i 's/$/   /' v8.log
    folds 'main;parse 1'
}

test_a_cut_last_line_is_dropped() {
    log "$(tick 0x2000)"
    printf tick,0x2000,2,0,0x0,0,0x1000 >>v8.log
    warning='v8.log:6:1: warning: 1 damaged line: cut short' folds 'parse 1'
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

# refused CAUSE: of standard input.
refused() {
    exits 2 import - -o kept.txt
    has "$err" "<stdin>:"
    has "$err" "$1"
    same "$(cat kept.txt)" old
}

test_other_files_are_refused() {
    echo old >kept.txt
    refused 'the profile is empty' </dev/null
    refused 'this file is binary' </dev/zero
    refused 'this V8 log is in UTF-16' < <(iconv -t UTF-16 <<<v8-version,11,3)
    refused 'since it is not a V8 log' <<<tick,tock
    refused 'none of its first records can be read' <<<tick,0xtock
    refused 'a log of V8 5.9, and only those of 6.2' <<<v8-version,5,9,211,38,0
    refused 'a log of V8 5 or older' <<<'profiler,"begin",1'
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

test_a_newer_version_gets_a_warning() {
    log "$(tick 0x2000)"
    sed -i 1s/11,3/99,0/ v8.log
    warning='v8.log: warning: V8 99 is newer than any that this profsim knows, so its states may be misnamed' \
        folds 'parse 1'
}

test_isolates_that_shared_the_file_get_a_warning() {
    log "$(tick 0x2000)" profiler,end "$(tick 0x2000)" profiler,end
    exits 0 import v8.log
    has "$err" 'record without --no-logfile-per-isolate'
    log "$(tick 0x2000)" 00,0x1000 tick,0x2000,7,0,0x0,0
    exits 0 import v8.log
    has "$err" 'record without --no-logfile-per-isolate'
    log "$(tick 0x2000)" profiler,end
    input=- folds 'parse 2' < <(cat v8.log v8.log)
}

test_run_offers_to_import_a_log() {
    log "$(tick 0x2000)"
    exits 2 run v8.log
    has "$err" 'v8.log: error: this is a V8 log, not a scenario'
    follow 0 'to read it'
    has "$out" parse
}

run_tests
