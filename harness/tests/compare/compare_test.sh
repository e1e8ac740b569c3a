#!/usr/bin/env bash
# profsim compare, and the files that it and import take. The readers are tested in reports/.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/../cli/lib.sh"

trace=$(realpath "$(dirname "$0")/../fuzz/trace/two-threads.json")
folded=$'main 2\nmain;parse 3'

# distance X A B [OPTION]...
distance() {
    exits 0 compare "${@:2}"
    has_line "$out" "distance: $1"
}

# refused FILE PLACE MESSAGE TEXT
refused() {
    printf '%b' "$4" >"$1"
    exits 2 compare "$1" "$1"
    has "$err" "$1:$2: error: "
    has "$err" "$3"
    same "$(<"$out")" ''
}

test_shares_and_distance() {
    printf '%s\n' 'a 5' 'a;b 3' 'c 2' >a
    printf '%s\n' 'a 20' 'a;b 30' 'd 50' >b
    distance 0.5 a b
    same "$(grep % "$out")" "$(printf '%s\n' '  0.00%   50.00%   +50.00%  d' \
        ' 50.00%   20.00%   -30.00%  a' ' 20.00%    0.00%   -20.00%  c')"
    has_line "$out" '3 of 4 stacks differ'
    distance 0.5 b a --top 1
    same "$(grep -c % "$out")" 1
    exits 0 compare a b --top 1 -o out.json
    for text in '"distance": 0.5,' '"stack": "d",' '"difference": 0.5' '"total": 100,'; do
        has out.json "$text"
    done
    exits 2 compare a b -o a
    has_line a 'a 5'
}

test_gate() {
    printf '%s\n' 'a 7' 'b 3' >a
    printf '%s\n' 'a 8' 'b 2' >b
    exits 0 compare a b --max-distance 0.1
    exits 1 compare a b --max-distance 0.0999
    has "$err" 'more than --max-distance 0.0999'
    for limit in 5 -0.1 nan 5% ''; do
        exits 2 compare a b --max-distance "$limit"
    done
    printf '%s\n' 'a 18446744073709551614' 'b 1' >huge
    printf '%s\n' 'a 18446744073709551613' 'b 2' >nearly
    exits 0 compare huge huge --max-distance 0
    exits 1 compare huge nearly --max-distance 0
}

test_files_as_people_save_them() {
    echo "$folded" >plain
    printf '\xef\xbb\xbfmain 2\r\n\r\n  main;parse\t1  \r\n \r\nmain;parse 2' >untidy
    printf '%s\n' '{"nodes":[{"id":1,"callFrame":{"functionName":"(root)"},"children":[7]},' \
        '{"id":3,"callFrame":{"functionName":"parse"},"hitCount":3},' \
        '{"id":7,"callFrame":{"functionName":"main"},"hitCount":2,"children":[3]}]}' >json
    for name in untidy json; do
        iconv -f UTF-8 -t UTF-16LE "$name" >"$name.le"
        iconv -f UTF-8 -t UTF-16BE "$name" >"$name.be"
        gzip -c "$name" >"$name.gz"
        for file in "$name"{,.le,.be,.gz}; do
            distance 0 plain "$file"
        done
    done
    distance 0 plain - <json.gz
    head -c 30 json.gz >cut.gz
    exits 2 compare plain cut.gz
    has "$err" 'cut short'
}

test_odd_names() {
    printf '%s\n' '{main};step 2 5' $'#p;;\e[2J 5' >a
    echo 'x 1' >b
    distance 1 a b
    has_line "$out" ' 50.00%    0.00%   -50.00%  {main};step 2'
    has "$out" '#p;(anonymous);'
    lacks "$out" $'\e'
}

test_bad_input() {
    refused a 2:5 'digits only' 'a 1\na;b 1,500\n'
    refused a 1:6 'zero byte' 'abc 1\0'
    refused a.cpuprofile 2:1 JSON '{"nodes":\n]'
    refused a 1:1 empty ''
    refused a 1:1 empty 'a 0\n'
    refused a.cpuprofile 1:1 empty '{"nodes":[{"id":1,"callFrame":{"functionName":"r"}}]}'
    exits 2 compare missing a
    has "$err" 'missing: error: cannot read it'
    exits 2 compare . a
}

test_a_scenario_is_its_true_time() {
    scenario a.yaml 'sampler: {interval: 5ms}'
    echo "$folded" >a
    distance 0 a.yaml a
    has_line "$out" 'A: a.yaml, 5ms of true time'
    distance 0 - a <a.yaml
    exits 0 run a.yaml -o one-tick.folded
    distance 0.4 a.yaml one-tick.folded
    exits 2 compare a a --seed 1
    refused bad.yaml 1:25 "no function named 'f'" 'isolates: {app: [{call: f}]}'
    refused empty.yaml 1:1 empty 'isolates: {app: [{work: 0ms}]}'
}

test_a_scenario_lines_up_with_its_own_output() {
    printf '%s\n' 'functions: {"a;b\n": [{work: 2ms}, {gc: 1ms}]}' \
        'isolates: {app: [{call: "a;b\n"}, {idle: 1ms}, {work: 1ms}]}' >odd.yaml
    two_titles titles.yaml
    for name in odd titles; do
        exits 0 run "$name.yaml" -o "$name.folded"
        distance 0 "$name.yaml" "$name.folded"
    done
    echo 'f 1' >f
    distance 0 titles.yaml f --profile inner
    exits 2 compare titles.yaml f --profile iner
    has "$err" "did you mean 'inner'"
}

test_seed() {
    echo 'isolates: {app: [{work: 1ms..900ms}, {gc: 100ms}]}' >a.yaml
    exits 0 run a.yaml --seed 5 -o five.folded
    exits 0 compare a.yaml five.folded --seed 5 --max-distance 0.005
    exits 1 compare a.yaml five.folded --seed 6 --max-distance 0.005
}

# named CAUSE TEXT: both commands refuse it, whatever it is called.
named() {
    local file
    for file in a a.folded a.cpuprofile a.log; do
        printf '%b' "$2" >"$file"
        exits 2 compare "$file" "$file"
        has "$err" "$1"
        exits 2 import "$file"
        has "$err" "$1"
    done
}

test_other_kinds_are_named() {
    named speedscope '{"version": "0.1", "shared": {}, "profiles": []}'
    named 'heap snapshot' '{"snapshot": {}, "nodes": [1], "edges": []}'
    named perf.data 'PERFILE2\0'
    named 'not pprof' '\1\2\0\3'
    scenario a.yaml
    for format in json:"profsim's own --format json" text:'--format text' html:'web page' \
        trace:'no CPU profile'; do
        exits 0 run a.yaml --format "${format%%:*}" -o written
        exits 2 compare written a.yaml
        has "$err" "${format#*:}"
    done
}

test_what_is_written_is_read_back() {
    printf '%s\n' 'functions:' '  "a;b é": {script: a.js, line: 3, body: [{work: 2ms}, {call: g, depth: 3}, {call: h}]}' \
        '  g: [{native: read, do: [{work: 1ms}]}, {gc: 1ms}]' '  h: {script: b.js, line: 7, body: [{work: 4ms}]}' \
        'isolates: {app: [{optimize: "a;b é", inline: [h]}, {call: "a;b é"}, {idle: 1ms}, {work: 1ms}]}' >a.yaml
    for from in folded cpuprofile pprof v8log; do
        exits 0 run a.yaml --format "$from" -o first
        distance 0 a.yaml first
        exits 0 import first
        [[ $from == folded ]] || has "$out" '4  40.0%      h  b.js:7'
        for to in folded cpuprofile pprof scenario; do
            exits 0 import - --format "$to" -o second <first
            distance 0 a.yaml second
        done
    done
    cp first misnamed.pb.gz
    distance 0 a.yaml misnamed.pb.gz
    exits 0 run a.yaml --format pprof -o misnamed.yaml
    distance 0 a.yaml misnamed.yaml
}

# two_callbacks SCRIPT HITS SCRIPT HITS: a .cpuprofile of two functions with no name, at lines 4 and 9.
two_callbacks() {
    printf '{"nodes":[{"id":1,"callFrame":{"functionName":"(root)"},"children":[2,3]}'
    printf ',{"id":%s,"callFrame":{"functionName":"","url":"%s","lineNumber":%s},"hitCount":%s}' \
        2 "$1" 3 "$2" 3 "$3" 8 "$4"
    printf ']}\n'
}

test_frames_can_be_matched_by_place() {
    two_callbacks a.js 9 b.js 1 >a
    two_callbacks a.js 1 b.js 9 >b
    distance 0 a b
    distance 0.8 a b --by-place
    has_line "$out" ' 90.00%   10.00%   -80.00%  (anonymous) a.js:4'
    exits 0 import a -o a.yaml
    distance 0 a a.yaml --by-place
    two_callbacks a.js 9 a.js 1 >a
    two_callbacks a.js 1 a.js 9 >b
    distance 0.8 a b --by-place
}

test_functions_of_one_name_stay_apart_when_one_is_never_sampled() {
    printf '%s\n' 'functions:' '  a: {name: run, script: physics.js, line: 4, body: [{work: 900us}]}' \
        '  b: {name: run, script: draw.js, line: 9, body: [{work: 100us}]}' \
        'isolates: {app: [{call: a}, {call: b}, {call: a}, {call: b}]}' >a.yaml
    exits 0 run a.yaml
    grep -Eq '2 +100.0% +10.0% +run  draw.js:9$' "$out" || fail 'draw.js lacks its tenth'
    grep -Eq '0 +- +90.0% +run  physics.js:4' "$out" || fail 'physics.js lacks its nine tenths'
}

test_the_output_does_not_replace_the_file_on_standard_input() {
    echo 'main 1' | tee a >b
    # shellcheck disable=SC2094 # the slip that is to be refused
    exits 2 compare - b -o a <a
    has "$err" 'that would overwrite the input'
    has_line a 'main 1'
}

test_long_scripts_are_shortened_and_stay_apart() {
    local url
    url=data:text/javascript,$(printf '%070000d' 0)
    two_callbacks "${url}a" 9 "${url}b" 1 >a
    exits 0 import a -o a.yaml
    distance 0 a a.yaml
    same "$(grep 'script: .*data:text/javascript,000' a.yaml | sort -u | wc -l)" 2
}

test_a_name_in_latin_1_beside_its_twin_in_utf_8() {
    printf 'main;caf\xe9 1\nmain;caf\xc3\xa9 3\n' >a
    exits 0 import a -o a.yaml
    exits 0 run a.yaml --format folded
    has_line "$out" 'main;café 4'
}

test_a_trace_in_array_form_needs_no_last_bracket() {
    local ending events='[{"name":"Profile","id":"1","pid":1,"args":{"data":{"startTime":0}}},
{"name":"ProfileChunk","id":"1","pid":1,"args":{"data":{"timeDeltas":[5,5],"cpuProfile":{"samples":[2,2],"nodes":
[{"id":1,"callFrame":{"functionName":"(root)"}},{"id":2,"parent":1,"callFrame":{"functionName":"f"}}]}}}}'
    for ending in ']' '' $',\n'; do
        exits 0 import - --format folded <<<"$events$ending"
        same "$(<"$out")" 'f 2'
    done
    exits 2 import - <<<"$events,{"
    has "$err" 'cut short'
}

test_content_counts_before_a_name_or_a_first_word() {
    two_callbacks a.js 9 b.js 1 >a.yaml
    exits 0 import a.yaml --format folded
    same "$(<"$out")" '(anonymous) 10'
    echo '{"functions": {"nodes": [{"work": "1ms"}]}, "isolates": {"app": [{"call": "nodes"}]}}' >b.yaml
    distance 0 b.yaml - <<<'nodes 1'
    for line in 'profiler,x;b 1' 'code-creation,x 2' 'tick,0x1;b 3'; do
        exits 0 import - --format folded <<<"$line"
        same "$(<"$out")" "$line"
    done
}

test_standard_input_has_one_name() {
    echo "$folded" >a
    exits 2 compare a - </dev/null
    has "$err" '<stdin>:1:1: error: '
    exits 0 compare a - --format json <<<"$folded"
    has "$out" '"-"'
}

test_a_trace_is_the_sum_of_its_threads() {
    exits 0 import "$trace" --format folded
    same "$(<"$out")" $'(anonymous) 1\nmain 2\nmain;parse 2'
    exits 0 import "$trace" --format cpuprofile
    has "$out" '"url":"a.js","lineNumber":3,"columnNumber":8'
    has "$out" '"timeDeltas":[100,50,50,0,95]'
}

test_frames_can_be_left_out() {
    printf '%s\n' 'load;main;parse 2' 'load;main;parse;[map] 1' 'load;main;map;main 1' 'load 3' '(idle) 3' >a
    printf '%s\n' 'start;main;parse 3' 'start;main;main 1' >b
    distance 1 a b
    distance 0.5 a b --root main
    distance 0 a b --root main --ignore '[map]' --ignore 'ma?' --max-distance 0
    has_line "$out" 'A: a, 4 samples'
    distance 0 a b --only main --only parse
    distance 0.7 a b --leaves
    distance 0 a b --leaves --ignore '*map*' --ignore load --ignore '(*)'
    distance 1 a b --ignore lod
    has "$err" "--ignore 'lod' matches no frame"
    exits 2 compare a b --root load
    has "$err" 'b: error: no stack is left'
    exits 0 import "$trace" --ignore '*.js' --format folded
    same "$(<"$out")" $'(anonymous) 1\nmain 4'
}

test_a_profile_becomes_a_scenario() {
    printf '%s\n' 'even;odd;even;odd 5' 'even;odd 1' 'odd;even 2' 'f;f;f;f 3' 'f;f;f;f;f 1' 'odd~2;- a: #b;;no 1' \
        '(idle) 2' '(program) 1' '(garbage collector) 1' 'f;(idle) 1' >a
    exits 0 import a -o a.yaml
    distance 0 a a.yaml
    has a.yaml 'depth: 3'
    exits 0 run a.yaml --format folded
    has_line "$out" 'even;odd;even;odd 5'
    exits 2 import a.yaml
    exits 0 import a.yaml -o again.yml
    distance 0 a again.yml

    printf '%s\n' 'a 9000000000000000000' 'b 1000000000000000000' "$(seq -s ';' 2000) 1" >long
    exits 0 import long -o long.yaml
    exits 0 compare long long.yaml --max-distance 0.0001
    exits 2 import long -o long.cpuprofile
}

test_a_scenario_keeps_to_the_limits() {
    printf '%s\n' 'a 1000' "a;$(printf '%070000d' 0)x 9" >a
    exits 0 import a -o a.yaml
    has "$err" 'the lightest stacks (0.89% of the time) went to their callers'
    exits 0 compare a a.yaml --by-place --max-distance 0.01
    sed -i 's/ 9$/ 11/' a
    exits 2 import a -o b.yaml
    has "$err" 'no scenario within 0.01'
    [[ ! -e b.yaml ]] || fail 'it was written'
}

run_tests
