# shellcheck shell=bash
# Installs the build that holds the command under a temporary prefix, and points pkg-config there.
# shellcheck source=../cli/lib.sh
source "$(dirname "$0")/../cli/lib.sh"

meson install -C "$(dirname "$profsim")" --no-rebuild --quiet --destdir "$scratch/root" || exit 1
PKG_CONFIG_PATH=$(dirname "$(find "$scratch/root" -name profsim.pc)")
export PKG_CONFIG_PATH
sed -i "s|^prefix=|&$scratch/root|" "$PKG_CONFIG_PATH"/*.pc

# needs_header CXX HEADER: skips the whole file unless that compiler is there and has it.
needs_header() {
    "$1" -x c++ -fsyntax-only - <<<"#include <$2>" 2>/dev/null || skip "no $1, or no <$2>"
}

# builds COMPILER... -- PACKAGE...: with the flags of those packages last.
builds() {
    local command=() flags
    while [[ $1 != -- ]]; do
        command+=("$1")
        shift
    done
    read -ra flags < <(pkg-config --cflags --libs "${@:2}")
    gives 0 "${command[@]}" "${flags[@]}"
}
