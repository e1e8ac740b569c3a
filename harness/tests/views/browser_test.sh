#!/usr/bin/env bash
if ! command -v node >/dev/null; then
    echo 'skipped: no node'
    exit 77
fi
exec node "$(dirname "$0")/browser_test.js" "$@"
