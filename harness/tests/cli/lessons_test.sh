#!/usr/bin/env bash
# The commands that the README and the lessons show, and the pages of the lessons.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"

root=$(realpath "$(dirname "$0")/../../..")

# Makes this folder look like the top of the repository, with the files that a page spells out:
# those in a yaml block whose first line is `# NAME.yaml`.
furnish() {
    mkdir build
    ln -s "$profsim" build/profsim
    cp -r "$root/scenarios" .
    awk '/^```/ { file = "" } opened && /^# [a-z-]+\.yaml$/ { file = $2 } file { print > file }
        { opened = /^```yaml/ }' "$1"
}

# Prints each `$ COMMAND` of a page, and after it the lines of output that are shown.
transcript() {
    awk '/^```/ { block = substr($0, 4); shown = 0; next }
        block == "sh" && /^(build\/)?profsim / { print "$ " $0 }
        block == "console" && /^\$ / { shown = /^\$ (build\/)?profsim / }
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
    follows "$root/README.md" 3
}

test_the_lessons() {
    follows "$root/docs/lessons.md" 22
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

build_pages() {
    gives "$1" bash "$root/docs/build-lessons.sh" "$profsim" "$2" pages
}

test_every_lesson_gets_its_pages() {
    local count
    count=$(find "$root/scenarios/lessons" -name '*.yaml' | wc -l)
    build_pages 0 "$root/scenarios/lessons"
    same "$(find pages -name '[0-9]*.html' -size +1 | wc -l)" "$count"
    same "$(grep -c '<a href' pages/index.html)" "$((count + 1))" # and the guide
    has pages/index.html 'What is a sample'
}

test_the_index_links_to_the_guide() {
    local url
    scenario one/1-a.yaml
    build_pages 0 one
    url=$(grep -oP 'href="\K[^"]*(?=">docs/lessons.md<)' pages/index.html)
    gives 0 cmp "pages/$(printf %b "${url//%/\\x}")" "$root/docs/lessons.md"
}

test_the_index_escapes_names_and_text() {
    scenario 'odd/1-<b>#".yaml' 'about: >' '  Is </p><script> & "this"' '  text?'
    build_pages 0 odd
    has pages/index.html '<a href="%31%2d%3c%62%3e%23%22.html">&lt;b&gt;#&quot;</a>'
    has pages/index.html 'Is &lt;/p&gt;&lt;script&gt; &amp; &quot;this&quot;'
    has_line pages/index.html 'text?</p>'
    echo 'isolates: 3' >odd/2-bad.yaml
    build_pages 2 odd
    has "$err" '2-bad.yaml:1:'
}

run_tests
