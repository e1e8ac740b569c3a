#!/usr/bin/env bash
# Builds litmus_relacy.cc and runs it. It is skipped without g++ or Relacy.
set -eu
cxx=(g++ -std=c++14 -fpermissive -w -U_FORTIFY_SOURCE)
if ! "${cxx[@]}" -E -x c++ - <<<'#include <relacy/relacy.hpp>' &>/dev/null; then
    echo 'g++ or Relacy is missing'
    exit 77
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
"${cxx[@]}" "$(dirname "$0")/litmus_relacy.cc" -o "$scratch/litmus"
"$scratch/litmus"
