#!/usr/bin/env bash
# The commands that the README and the lessons show.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"

root=$(realpath "$(dirname "$0")/../../..")

# Makes this folder look like the top of the repository, with the files that a page spells out:
# those in a yaml block whose first line is `# NAME.yaml`.
furnish() {
    mkdir build
    ln -s "$profsim" "$profsim-gperftools" build
    cp -r "$root/scenarios" .
    awk '/^```/ { file = "" } opened && /^# [a-z-]+\.yaml$/ { file = $2 } file { print > file }
        { opened = /^```yaml/ }' "$1"
}

# Prints each `$ COMMAND` of a page, and after it the lines of output that are shown.
transcript() {
    awk '/^```/ { block = substr($0, 4); shown = 0; next }
        block == "sh" && /^(build\/)?profsim / { print "$ " $0 }
        block == "console" && /^\$ / { shown = /^\$ (build\/)?profsim[ -]/ }
        shown && NF && $0 != "..." { print }' "$1"
}

# follows PAGE LEAST: the page has at least that many commands, and each prints what is shown.
follows() {
    local line command rest count=0
    furnish "$1"
    : >"$err"
    while IFS= read -r line; do
        if [[ $line == '$ '* ]]; then
            command=${line#'$ '} count=$((count + 1))
            PATH=$PWD/build:$PATH bash -c "$command" >"$out" 2>&1 </dev/null
            (($? <= 1)) || fail "cannot run: $command"
            rest=$'\n'$(cat "$out")$'\n'
        else
            [[ $rest == *$'\n'"$line"$'\n'* ]] || fail "'$command' lacks, at this point: $line"
            rest=$'\n'${rest#*$'\n'"$line"$'\n'}
        fi
    done < <(transcript "$1")
    ((count >= $2)) || fail "only $count commands were found"
}

test_the_readme() {
    if [[ -x $profsim-gperftools ]]; then
        follows "$root/README.md" 3
    else
        grep -v '^\$ build/profsim-gperftools' "$root/README.md" >page.md
        follows page.md 2
    fi
}

test_the_lessons() {
    cp "$root/docs/lessons.md" page.md
    # AddressSanitizer's build has no weak memory.
    if grep -q __asan_init "$profsim"; then
        sed -i '/^## .* A stale read/,/^<!-- page/d' page.md
    fi
    follows page.md 30
}

test_lines_out_of_order_are_noticed() {
    scenario a.yaml
    printf '%s\n' '```console' '$ profsim run a.yaml --format folded' 'main;parse 3' 'main 2' '```' >page.md
    (follows page.md 1) >log && fail 'it passed'
    has log 'lacks, at this point: main 2'
}

# So the twin's `expect` is about the command that the guide shows.
test_each_twin_is_its_lesson_after_the_change() {
    local file name change
    for file in "$root"/scenarios/lessons/*.yaml; do
        name=${file##*/}
        read -ra change < <(grep -oP "lessons/$name \K--(set|profiler) \S+" "$root/docs/lessons.md")
        same "${#change[@]}" 2
        exits 0 run "$file" "${change[@]}" -o lesson.json
        exits 0 run "${file%/*}/changed/$name" -o twin.json
        cmp lesson.json twin.json || fail "changed/$name is another scenario"
    done
}

run_tests
