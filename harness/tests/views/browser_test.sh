#!/usr/bin/env bash
# Usage: browser_test.sh PROFSIM [NAME]: runs NAME_test.js.
if ! command -v node >/dev/null; then
    echo 'skipped: no node'
    exit 77
fi
exec node "$(dirname "$0")/${2:-browser}_test.js" "$1"
