#!/usr/bin/env bash
# Usage: build-lessons.sh PROFSIM LESSONS OUT
# Writes a page for each scenario in LESSONS and in LESSONS/changed, and an index of them.
set -euo pipefail
shopt -s failglob
export LC_ALL=C
profsim=$1 lessons=$2 out=$3
guide=$(dirname -- "$0")/lessons.md

escape() {
    sed 's/&/\&amp;/g; s/</\&lt;/g; s/>/\&gt;/g; s/"/\&quot;/g'
}

url_of() {
    printf %s "$1" | od -An -v -tx1 | tr -d '\n' | tr ' ' % | sed 's|%2f|/|g; s|%2e%2e/|../|g'
}

# A lesson gives its `about` as a block: `about: >`, and then indented lines.
about() {
    awk '/^[^ ]/ { inside = /^about: *>/; next } inside { sub(/^ +/, ""); print }' "$1" | escape
}

# page NAME: status 1 is no fault here, since some lessons make a check fire.
page() {
    local errors status=0
    rm -f -- "$out/$1.html"
    errors=$("$profsim" run "$lessons/$1.yaml" --format html -o "$out/$1.html" 2>&1) || status=$?
    if ((status > 1)) || [[ ! -s $out/$1.html ]]; then
        printf '%s\n' "$errors" >&2
        exit 2
    fi
}

entry() {
    local name=$1 title=${1#[0-9]*-}
    page "$name"
    printf '<li><a href="%s.html">%s</a>\n<p>%s</p>\n' "$(url_of "$name")" \
        "$(escape <<<"${title//-/ }")" "$(about "$lessons/$name.yaml")"
    if [[ -f $lessons/changed/$name.yaml ]]; then
        page "changed/$name"
        printf '<details><summary>After the change</summary><a href="changed/%s.html">%s</a></details>\n' \
            "$(url_of "$name")" "$(about "$lessons/changed/$name.yaml")"
    fi
}

index() {
    local file
    cat <<'HTML'
<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>profsim lessons</title>
<style>
body { font: 1rem/1.5 system-ui, sans-serif; max-width: 44rem; margin: 2rem auto; padding: 0 1rem }
li { margin: 1.25rem 0 }
li > a { font-weight: 600 }
p { margin: 0 }
</style>
<h1>How a sampling profiler goes wrong</h1>
HTML
    printf '<p>Each page shows one run beside the truth. The guide to them is <a href="%s">%s</a>.</p>\n<ol>\n' \
        "$(url_of "$(realpath --relative-to="$out" -- "$guide")")" docs/lessons.md
    for file in "$lessons"/*.yaml; do
        file=${file##*/}
        entry "${file%.yaml}"
    done
    printf '</ol>\n</html>\n'
}

mkdir -p -- "$out/changed"
trap 'rm -f -- "$out/index.tmp"' EXIT
index >"$out/index.tmp"
mv -- "$out/index.tmp" "$out/index.html"
printf 'Open %s\n' "$out/index.html"
