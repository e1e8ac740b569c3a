#!/usr/bin/env bash
# Files as people write them give the clean file's golden, or a message that names the cause.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/lib.sh"

clean() {
    printf '%s\n' 'functions:' '  "no":' '    - work: 2000us' '    - call: "null"' \
        '  "null":' '    - work: 2000us' 'isolates:' '  "1":' '    - call: "no"' >a.yaml
    exits 0 check a.yaml --update
    exits 0 run a.yaml --format folded
    same "$(<"$out")" $'no 2\nno;null 2'
}

# Takes a form of the clean scenario on standard input.
passes() {
    mkdir -p 'my files'
    cat >'my files/a b.yaml'
    cp a.golden 'my files/a b.golden'
    exits 0 check 'my files'
}

# Each saves standard input as some editor would.
with_mark() { printf '\xef\xbb\xbf' && cat; }
crlf() { sed 's/$/\r/'; }
spaced() { sed 's/$/ /' && echo '  '; }
unended() { head -c -1; }
utf16le() { crlf | with_mark | iconv -f UTF-8 -t UTF-16LE; }
utf16be() { with_mark | iconv -f UTF-8 -t UTF-16BE; }

test_ways_to_save_a_scenario_and_its_golden() {
    clean
    for save in with_mark crlf spaced unended utf16le utf16be; do
        passes < <($save <a.yaml)
        $save <a.golden >'my files/a b.golden'
        exits 0 check 'my files'
    done
}

test_ways_to_write_a_scenario() {
    clean
    passes < <(sed 's/$/ # note/' a.yaml)
    passes < <(echo '---' && cat a.yaml && echo '...')
    passes < <(tr -d '"' <a.yaml)
    passes < <(sed "s/2000us/'2 ms'/" a.yaml)
    passes < <(sed $'s/us$/\xc2\xb5s/' a.yaml)
    passes < <(sed $'s/us$/\xce\xbcs/' a.yaml)
    passes <<<'{functions: {no: [&w {work: 2ms}, call: null], null: [<<: *w]}, isolates: {1: [call: no]}}'
    passes <<<'{"functions":{"no":[{"work":"2ms"},{"call":"null"}],"null":[{"work":"2000\u00b5s"}]},
        "isolates":{"1":[{"call":"no"}]}}'
}

# refused EDIT MESSAGE
refused() {
    sed "$1" a.yaml >b.yaml
    exits 2 run b.yaml
    has "$err" "b.yaml:$2"
}

test_what_is_ambiguous_names_its_cause() {
    clean
    refused '3s/us//' "3:13: error: '2000' is not a duration: it has no unit"
    refused '3s/2000us/1,5ms/' "3:13: error: '1,5ms' is not a duration: write a decimal point"
    refused '3s/^ */\t/' '3:1: error: a tab cannot indent YAML'
    refused $'1s/:/:\xc2\xa0/' '1:11: error: this is a no-break space'
    refused '5s/null/no/' "5:3: error: the key 'no' is repeated; it first stands on line 2"
    refused '4s/-/ /' '4:7: error: an action has one verb'
    refused '1i version: 2' '1:10: error: version 2 needs a newer profsim'
}

test_a_sweep_counts_its_steps_as_ticks() {
    echo '{functions: {f: []}, isolates: {app: [{repeat: 20000000, do: [call: f]}]}}' >a.yaml
    exits 2 sweep a.yaml
    has "$err" 'a.yaml:1:33: error: this takes the run past the limit of 200000000 ticks; --max-ticks'
}

test_a_huge_golden_or_profile_is_not_read() {
    clean
    truncate -s 1025M a.golden a.folded
    exits 2 check a.yaml
    has "$err" 'a.golden: error: cannot read this golden: it is larger than the limit of 1 GiB'
    exits 2 compare a.yaml a.folded
    has "$err" 'larger than the limit of 1 GiB'
}

test_a_no_break_space_may_precede_a_unit() {
    scenario a.yaml
    exits 0 run a.yaml --format folded --set $'functions.parse=[{work: 2\xc2\xa0ms}, {work: 4\xe2\x80\xafms}]'
    has_line "$out" 'main;parse 6'
}

run_tests
