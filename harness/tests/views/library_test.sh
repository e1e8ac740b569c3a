#!/usr/bin/env bash
# libprofreport as it is installed. Takes the command, the JIT host and a C++ compiler.
# shellcheck source-path=SCRIPTDIR
jit_host=$(realpath "$2")
cxx=$3
source "$(dirname "$0")/../adapters/installed.sh"
needs "$cxx" jq
libdir=$(pkg-config --variable=libdir profreport)

test_it_exports_one_symbol() {
    [[ -e $libdir/libprofreport.so ]] || return 0
    same "$(nm -D --defined-only -j "$libdir/libprofreport.so" | grep -v '^_')" profreport_write
}

test_from_cxx_and_beside_libprofsim() {
    cat >main.cc <<'END'
#include <profreport.h>
#include <profsim.h>

int main(int argc, char **argv)
{
    static profsim_adapter adapter;

    adapter.name = "none";
    if (argc > 1)
        return profsim_main(argc, argv, &adapter);

    profreport_options options = {};
    options.format = PROFREPORT_CPUPROFILE;
    return profreport_write(stdout, nullptr, 0, &options);
}
END
    builds "$cxx" -std=c++14 -Wall -Wextra -pedantic -Werror main.cc "-Wl,-rpath,$libdir" -- profsim profreport zlib
    gives 0 env LD_LIBRARY_PATH="$libdir" ./a.out
    has "$out" '"children":[]'
    gives 0 env LD_LIBRARY_PATH="$libdir" ./a.out --help
}

test_the_jit_host_writes_what_it_counted() {
    local ticks
    gives 0 "$jit_host" --work 500 --cpuprofile a.cpuprofile --pprof a.pprof
    ticks=$(awk '$2 == "resolved" || $2 ~ /^lost_(un|ring|no)/ { n += $1 } END { print n + 0 }' "$out")
    same "$(jq -c '[([.nodes[].hitCount] | add), (.samples | length)]' a.cpuprofile)" "[$ticks,$ticks]"
    gives 0 gzip -t a.pprof
    if command -v go >/dev/null; then
        gives 0 go tool pprof -top -sample_index=samples a.pprof
        has "$out" "of $ticks total"
    fi
    gives 1 "$jit_host" --work 1 --pprof nowhere/a.pprof
    has "$err" nowhere/a.pprof
}

run_tests
