#!/usr/bin/env bash
# The files that hold pages. What a browser makes of them is in browser_test.js.
# shellcheck source=../cli/lib.sh
source "$(dirname "$0")/../cli/lib.sh"

test_the_same_run_gives_the_same_bytes() {
    scenario a.yaml 'sampler: {interval: 200ns, jitter: 50ns}' # enough ticks to be thinned
    exits 0 run a.yaml -o a.html
    exits 0 run "$PWD/a.yaml" --format html
    cmp -s a.html "$out" || same 'the first page' 'the second'
    has a.html '"tickStride":4,'
    has a.html "content=\"default-src 'none';"
}

test_a_folder_that_cannot_be_made_stops_the_check() {
    scenario a.yaml
    cp a.yaml before
    exits 2 check a.yaml --html a.yaml
    has "$err" "cannot make the folder 'a.yaml'"
    exits 2 check a.yaml --html a.yaml/pages
    exits 2 hunt a.yaml --html a.yaml
    gives 0 cmp a.yaml before
}

test_missing_parents_of_the_folder_are_made() {
    scenario a.yaml
    exits 0 check a.yaml --update --html "$PWD/a//b/c/"
    has a/b/c/index.html 'Check results'
}

test_a_page_that_cannot_be_written_is_an_error() {
    scenario a.yaml
    mkdir -p pages/failure-1.html
    exits 2 check a.yaml --html pages
    has "$err" failure-1.html
    exits 2 hunt a.yaml --runs 1 --html missing/a.html
}

run_tests
