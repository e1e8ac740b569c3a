#!/usr/bin/env bash
# Usage: build-lessons.sh PROFSIM GUIDE SCENARIOS OUT
# Makes a site of a guide in Markdown. A section is a lesson, and gets a page, if it has a line like
#
#     <!-- page: run 03-lockstep --set=sampler.jitter=0ms,999us --seed=1,2,3 -->
#
# That names `run` or `hunt`, a file in SCENARIOS, and options. Each option with several values
# becomes a control, which starts at the first. The page opens at the tick of the lesson's first
# `--explain`. The rest of the guide goes into the index.
set -euo pipefail
shopt -s inherit_errexit
export LC_ALL=C
profsim=$(realpath -- "$1") guide=$2 scenarios=$3 out=$4
data_tag='<script type="application/json" id="data">'

fail() {
    printf '%s: error: %s\n' "$guide" "$1" >&2
    exit 2
}

# A link to another file would lead out of the site, so only its text stays.
markdown() {
    sed '/^<!-- page: /d' | cmark-gfm --extension table --nobreaks |
        sed -E 's|<a href="[^":]*">(([^<]\|</?code>)*)</a>|\1|g'
}

title_of() {
    head -n 1 "$1" | markdown | sed 's/<[^>]*>//g'
}

# add_run KEY ARGUMENT...: status 1 is no fault here, since some lessons make a check fire.
add_run() {
    local key=$1 output=--output status=0
    shift
    [[ $1 == run ]] || output=--html
    rm -f "$work/run.html"
    (cd "$work/site" && exec -a profsim "$profsim" "$@" "$output" ../run.html) &>"$work/log" || status=$?
    if ((status > 1)) || [[ ! -s $work/run.html ]]; then
        fail "cannot make a page of 'profsim $*':"$'\n'"$(<"$work/log")"
    fi
    printf '"%s":{"command":"profsim %s","page":%s}\n' "$key" "$*" \
        "$(sed -n "s|^$data_tag\(.*\)</script>\$|\1|p" "$work/run.html")"
}

# add_runs KEY COMMAND OPTION...: one for each combination of the options' values.
add_runs() {
    local key=$1 command=$2 words values value
    if (($# == 2)); then
        read -ra words <<<"$command"
        add_run "${key# }" "${words[@]}"
    elif [[ $3 == *,* ]]; then
        IFS=, read -ra values <<<"${3##*=}"
        for value in "${values[@]}"; do
            add_runs "$key $value" "$command ${3%=*}=$value" "${@:4}"
        done
    else
        add_runs "$key" "$command $3" "${@:4}"
    fi
}

# lesson_data TICK COMMAND NAME OPTION...
lesson_data() {
    local tick=$1 option name values controls='' runs
    shift
    for option in "${@:3}"; do
        name=${option%=*} values=${option##*=}
        [[ $option != *,* ]] || controls+=",[\"${name##*[-=.]}\",[\"${values//,/\",\"}\"]]"
    done
    runs=$(add_runs '' "$1 $2.yaml" "${@:3}")
    printf '{"kind":"lesson","tick":"%s","controls":[%s],"runs":{%s}}' \
        "$tick" "${controls#,}" "${runs//$'\n'/,}"
}

# begin_page TITLE LINKS: the style, and the policy that forbids the network, are a run's.
begin_page() {
    sed '/^<title>/d; /^<\/head>/,$d' "$work/run.html"
    printf '<title>%s</title>\n</head>\n<body class="lesson">\n' "$1"
    printf '<header><h1>%s</h1><nav>%s</nav></header>\n<main>\n<article>\n' "$1" "$2"
}

links_of() {
    (($1 == 0)) || printf '<a rel="prev" href="%s.html">← Previous</a> ' "${names[$1 - 1]}"
    printf '<a href="index.html">All lessons</a> '
    (($1 + 1 == ${#names[@]})) || printf '<a rel="next" href="%s.html">Next →</a>' "${names[$1 + 1]}"
}

lesson_page() {
    local words data tick
    read -ra words <<<"${commands[$1]}"
    cp -- "$scenarios/${names[$1]}.yaml" "$work/site/" || fail "no scenario for '${names[$1]}'"
    tick=$(sed -nE '/^\$ .* --explain [0-9]+$/ { s/.* //p; q }' "${lessons[$1]}")
    data=$(lesson_data "$tick" "${words[@]}")
    begin_page "$(title_of "${lessons[$1]}")" "$(links_of "$1")"
    tail -n +2 "${lessons[$1]}" | markdown
    printf '</article>\n<div id="try"><noscript>The controls need JavaScript.</noscript></div>\n'
    printf '<footer><nav>%s</nav></footer>\n</main>\n%s%s</script>\n' "$(links_of "$1")" "$data_tag" "$data"
    sed -n '/^<script type="module">/,$p' "$work/run.html"
}

# A lesson's question is the bold text with which it begins.
index_page() {
    local i
    begin_page "$(title_of "${others[0]}")" "<a rel=\"next\" href=\"${names[0]}.html\">Begin →</a>"
    tail -n +2 "${others[0]}" | markdown
    printf '<ul id="lessons">\n'
    for i in "${!names[@]}"; do
        printf '<li><a href="%s.html">%s</a>%s</li>\n' "${names[i]}" "$(title_of "${lessons[i]}")" \
            "$(markdown <"${lessons[i]}" | sed -n '2{s|</strong>.*||; s|^<p><strong>||p}')"
    done
    printf '</ul>\n'
    cat /dev/null "${others[@]:1}" | markdown
    printf '</article>\n</main>\n</body>\n</html>\n'
}

# Writes a file for each section. A line of code is no heading, and a fence must be closed.
split_guide() {
    tr -d '\r' <"$guide" | prefix=$work/section- awk '
        !file || (!fence && /^## /) { close(file); file = sprintf("%s%04d", ENVIRON["prefix"], count++) }
        { print >file; sub(/^ ? ? ?/, "") }
        fence { if (index($0, fence) == 1 && /^(`+|~+)[ \t]*$/) fence = ""; next }
        /^(```+[^`]*$|~~~)/ { match($0, /^(`+|~+)/); fence = substr($0, 1, RLENGTH) }
        END { exit fence != "" }'
}

mkdir -p -- "$out"
work=$(mktemp -d "$(realpath -- "$out")/.work-XXXXXX")
trap 'rm -rf "$work"' EXIT
mkdir "$work/site"
[[ -r $guide ]] || fail 'cannot read it'
split_guide || fail 'a code fence is never closed'

lessons=() commands=() names=() others=()
for section in "$work"/section-*; do
    command=$(sed -n 's/^<!-- page: \(.*\) -->\s*$/\1/p' "$section")
    if [[ -z $command ]]; then
        others+=("$section")
    # These words go unquoted into JSON, HTML and addresses.
    elif [[ $command =~ ^(run|hunt)\ ([[:alnum:]][[:alnum:]_-]*)(\ --[[:alnum:]_.,=-]+)*$ ]]; then
        name=${BASH_REMATCH[2]}
        [[ " index ${names[*]} " != *" $name "* ]] || fail "two pages would be '$name.html'; copy the scenario to another name"
        lessons+=("$section") commands+=("$command") names+=("$name")
    else
        fail "'$command' is not: run|hunt NAME --OPTION=VALUE,VALUE..."
    fi
done
((${#lessons[@]} && ${#others[@]})) || fail "it needs a title, and a section with a '<!-- page: ... -->' line"

for i in "${!names[@]}"; do
    lesson_page "$i" >"$work/site/${names[i]}.html"
done
index_page >"$work/site/index.html"
mv -- "$work"/site/* "$out/"
printf 'Open %s\n' "$out/index.html"
