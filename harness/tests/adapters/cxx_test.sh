#!/usr/bin/env bash
# An adapter in C++, against the installed library. Takes the command, the source and the compiler.
cxx=$3
# shellcheck source=installed.sh
source "$(dirname "$0")/installed.sh"
needs_header "$cxx" new

test_the_headers_work_and_new_is_watched() {
    cat >adapter.cc <<'END'
#include <profcore.h>
#include <profsim.h>
#include <profsim_vm.h>

#include <atomic>
#include <cstdlib>
#include <new>

static std::atomic<int *> one, many, quiet;
static struct alignas(64) wide { char bytes[64]; } *aligned;

int main(int argc, char **argv)
{
    static profsim_adapter adapter;

    adapter.name = "cxx";
    adapter.claims = PROFSIM_INLINING | PROFSIM_LINES;
    adapter.setup = [](const profsim_settings *) {
        one = new int;
        many = new int[10];
        quiet = new (std::nothrow) int[2];
        aligned = new wide;
        return 0;
    };
    adapter.teardown = [] {
        delete one.load();
        if (std::getenv("LEAK"))
            return;
        if (std::getenv("OVERRUN"))
            many.load()[10] = 0;
        delete[] many.load();
        delete[] quiet.load();
        delete aligned;
    };
    return profsim_main(argc, argv, &adapter);
}
END
    builds "$cxx" -std=c++14 -faligned-new -Wall -Wextra -pedantic -Werror adapter.cc -- profsim
    echo 'isolates: {app: [{work: 1ms}]}' >a.yaml
    gives 0 ./a.out run a.yaml
    gives 1 env LEAK=1 ./a.out run a.yaml
    has "$err" '112 bytes in 3 of'
    has "$err" " adapter.cc:$(grep -n 'many = new' adapter.cc | cut -d: -f1)"
    if [[ ! $(pkg-config --libs profsim) =~ -fsanitize=(address|thread) ]]; then
        gives 1 env OVERRUN=1 ./a.out run a.yaml
        has "$err" 'at offset 40 of a block of 40 bytes'
    fi
    gives 0 ./a.out hunt a.yaml --runs 5
    lacks "$err" 'saw no atomic operation'
    lacks "$out" ' 0 atomic'
}

# By -I, since a compiler keeps quiet about system headers.
test_the_headers_shadow_nothing() {
    local compiler include
    include=$(pkg-config --variable=includedir profcore)
    {
        (cd "$include" && printf '#include "%s"\n' prof*.h)
        echo 'const struct prof_profile_info *(*info)(const prof_profile *) = prof_profile_info;'
        echo 'uint64_t (*count)(const prof_isolate *, enum prof_counter) = prof_counter;'
    } >headers.cc
    has headers.cc profreport.h
    for compiler in "$cxx" g++ clang++; do
        command -v "$compiler" >/dev/null || continue
        gives 0 "$compiler" -std=c++11 -Wall -Wextra -Wshadow -pedantic -Werror -fsyntax-only \
            -I"$include" headers.cc
    done
}

run_tests
