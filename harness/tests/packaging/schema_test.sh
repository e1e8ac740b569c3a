#!/usr/bin/env bash
# Usage: schema_test.sh ASK_LOADER SCHEMA
here=$(realpath "$(dirname "$0")")
export NODE_PATH=$here/../../../.ci/node_modules
if ! node -e "require('ajv/dist/2020'); require('yaml')" 2>/dev/null; then
    echo 'skipped: this needs node, and npm ci --prefix .ci'
    exit 77
fi
exec node "$here/schema.js" "$@"
