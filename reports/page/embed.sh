#!/usr/bin/env bash
# embed.sh HTML CSS MODULE...: prints C that holds the page, as the bytes before and after its data.
#
# The modules become one script, so no two may use one name at their top level, and each import
# must stand on one line. The policy names the style and the script by hash: nothing else can run.
set -euo pipefail
export LC_ALL=C

digest() {
    local escapes
    escapes=$(printf '%s' "$1" | sha256sum | cut -c 1-64 | sed 's/../\\x&/g')
    printf '%b' "$escapes" | base64
}

array() {
    echo "const unsigned char $1[] = {"
    printf '%s' "$2" | od -An -v -tu1 | sed 's/[0-9][0-9]*/&,/g'
    echo '0};'
}

style=$(cat "$2")
script=$(sed -e '/^import .*;$/d' -e 's/^export //' "${@:3}")
page=$(sed -e "s|@STYLE_HASH@|$(digest "$style")|" -e "s|@SCRIPT_HASH@|$(digest "$script")|" "$1")
before=${page%%@DATA@*}
after=${page#*@DATA@}

array page_before_data "${before%%@STYLE@*}$style${before#*@STYLE@}"
array page_after_data "${after%%@SCRIPT@*}$script${after#*@SCRIPT@}"$'\n'
