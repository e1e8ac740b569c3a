#!/usr/bin/env bash
# Each installed library exports the functions that its headers declare, and nothing else.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"
libdir=$(pkg-config --variable=libdir profsim)

# declared PREFIX: the functions so named in the installed headers.
declared() {
    find "$prefix/include" -name '*.h' -exec cat {} + | grep -vE '^(typedef|static)' |
        grep -oP "^(\w[^(]*\W)?\K$1\w+(?=\()" | sort -u
}

# exported NM_OPTION LIBRARY: less the names that the linker, a sanitizer or gcov looks for.
exported() {
    nm "$1" --defined-only "$2" | awk 'NF == 3 { print $3 }' |
        grep -vE '^(__(wrap|real|sanitizer|[at]san|odr_asan|gcov|gmon|start|stop)_|mangle_path$)' | sort -u
}

test_every_library_against_its_headers() {
    local library name
    local -A prefixes=([profcore]=prof_ [profreport]=profreport_ [profsim]=profsim_
        [profsymbols]=profsymbols_)
    for library in "$libdir"/lib*.so "$libdir/libprofsim.a"; do
        name=$(basename "${library%.*}")
        declared "${prefixes[${name#lib}]}" >public
        exported "$([[ $library == *.so ]] && echo -D || echo -g)" "$library" >symbols
        gives 0 test -s public
        gives 0 diff public symbols
    done
}

test_shared_libraries_have_a_soversion() {
    local library soname
    for library in "$libdir"/lib*.so; do
        soname=$(objdump -p "$library" | awk '$1 == "SONAME" { print $2 }')
        [[ $soname =~ ^"${library##*/}"\.[0-9]+$ ]] || fail "$library has the soname '$soname'"
        gives 0 test -f "$libdir/$soname"
    done
}

run_tests
