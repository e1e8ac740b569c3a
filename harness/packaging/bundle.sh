#!/usr/bin/env bash
# Usage: bundle.sh LD OBJCOPY OUTPUT ARCHIVE PATTERN...
# Joins the archive into one object, and makes every symbol local but those that match.
set -euo pipefail

ld=$1 objcopy=$2 output=$3 archive=$4
shift 4
scratch=$(mktemp "$output.XXXXXX")
trap 'rm -f "$scratch"' EXIT

"$ld" -r --force-group-allocation -o "$scratch" --whole-archive "$archive"
"$objcopy" --wildcard "${@/#/--keep-global-symbol=}" "$scratch"
mv "$scratch" "$output"
