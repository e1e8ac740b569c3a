#!/usr/bin/env bash
# Usage: bundle.sh LD OBJCOPY AR OUTPUT ARCHIVE...
# Joins the archives into one object, and makes every symbol local but the public ones and those
# that the linker or a sanitizer looks for. No name of ours can then clash with a user's.
set -euo pipefail

ld=$1 objcopy=$2 ar=$3 output=$4
shift 4
scratch=$(mktemp -d "$output.XXXXXX")
trap 'rm -rf "$scratch"' EXIT

kept=('profsim_*' '__wrap_*' '__sanitizer_*' '__asan_*' '__tsan_*' __gmon_start__)
"$ld" -r --force-group-allocation -o "$scratch/profsim.o" --whole-archive "$@"
"$objcopy" --wildcard "${kept[@]/#/--keep-global-symbol=}" "$scratch/profsim.o"
"$ar" rcsD "$scratch/bundle.a" "$scratch/profsim.o"
mv "$scratch/bundle.a" "$output"
