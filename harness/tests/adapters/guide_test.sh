#!/usr/bin/env bash
# Follows docs/adapters.md outside the checkout. Takes the command, the source and the compiler.
# shellcheck source=installed.sh
source "$(dirname "$0")/installed.sh"
guide=$(realpath "$2")/docs/adapters.md
compiler=("${@:3}")
libdir=$(pkg-config --variable=libdir profsim)

# The guide's cc has to be the build's own, since their sanitizers must agree.
cc() {
    command "${compiler[@]}" "$@"
}

# block_after TEXT: prints the first fenced block after the line that ends so.
block_after() {
    awk -v text="$1" '
        inside && /^```/ { exit }
        inside { print }
        found && /^```/ { inside = 1 }
        substr($0, length($0) - length(text) + 1) == text { found = 1 }' "$guide"
}

copy_the_guides_files() {
    local file
    for file in profiler.h profiler.c adapter.c calls.yaml; do
        block_after "\`$file\`:" >"$file"
    done
}

# step STATUS WORD: runs the guide's command that has that word.
step() {
    gives "$1" eval "$(block_after 'try it:' | grep -w -- "$2")"
}

test_the_guide_gives_a_working_command() {
    copy_the_guides_files
    step 0 cc
    same "$(cat "$err")" ''
    step 0 run
    same "$(cat "$out")" $'main 2\nmain;parse 3'
    step 0 check
    has_line calls.tiny.golden '  exact 5'
    gives 0 ./profsim-tiny check calls.yaml
    step 1 sweep
    same "$(awk 'NF == 5 && $5 ~ /^[1-9]/ { print $1 }' "$out" | xargs)" 'prologue epilogue all'
    step 1 hunt
    cat "$out" "$err" >both
    has both wrong-sample
    lacks both 'no atomic operation'
    gives 0 ./profsim-tiny sweep calls.yaml --profiler core
}

test_only_public_symbols_are_exported() {
    nm -g --defined-only "$libdir/libprofsim.a" | awk 'NF == 3 { print $3 }' >symbols
    has_line symbols profsim_main
    same "$(grep -vE '^(profsim_|__wrap_|__real_|__sanitizer_|__[at]san_|__gmon_start__)' symbols)" ''
    local symbol
    while read -r symbol; do
        gives 0 grep -rqw "$symbol" "$(pkg-config --variable=includedir profsim)"
    done < <(grep ^profsim_ symbols)
}

test_a_link_command_with_fewer_wrapped_calls_still_works() {
    copy_the_guides_files
    gives 0 eval "cc adapter.c profiler.c $(pkg-config --cflags --libs profsim |
        sed -E 's/,--wrap=(poll|fprintf|sigaltstack|__cxa_guard_acquire)\b//g')"
    gives 0 ./a.out run calls.yaml --format folded
    has_line "$out" 'main;parse 3'
}

test_a_users_names_do_not_clash() {
    copy_the_guides_files
    printf 'int %s(void) { return 1; }\n' judge violation sim_now prof_profile_info >names.c
    builds cc adapter.c profiler.c names.c -- profsim
    gives 0 ./a.out run calls.yaml --profiler core --format folded
    has_line "$out" 'main;parse 3'
}

test_the_command_and_the_core_are_installed() {
    gives 0 "$(pkg-config --variable=prefix profsim)/bin/profsim" --version
    copy_the_guides_files
    printf '%s\n' '#include <profcore.h>' \
        'const void *info(void) { return prof_profile_info(0); }' >core.c
    builds cc adapter.c profiler.c core.c -- profsim profcore
}

test_a_plain_library_refuses_thread_sanitizer() {
    ! pkg-config --libs profsim | grep -q 'fsanitize=' || return 0
    copy_the_guides_files
    # This is all that the library sees of the sanitizer, whose runtime may not be installed.
    echo 'void __tsan_get_current_fiber(void) {}' >runtime.c
    builds cc adapter.c profiler.c runtime.c -- profsim
    gives 2 ./a.out run calls.yaml
    has "$err" -Db_sanitize=thread
}

run_tests
