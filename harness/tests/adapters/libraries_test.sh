#!/usr/bin/env bash
# A profiler in a shared library. Takes the command, the source and the C++ compiler.
cxx=$3
library_source=$(realpath "$(dirname "$0")/library.cc")
# shellcheck source=installed.sh
source "$(dirname "$0")/installed.sh"
needs_header "$cxx" new

read -ra cflags < <(pkg-config --cflags profsim)
"$cxx" -std=c++20 -shared -fPIC "${cflags[@]}" "$library_source" -o "$scratch/libwhole.so" || exit 1
echo 'isolates: {app: [{work: 1ms}]}' >"$scratch/a.yaml"
simulated='pid 5000000, by dlsym 5000000, in the constructor'

# adapter CALLBACK STATEMENTS [FLAG...]: builds one that runs those in that callback.
adapter() {
    cat >adapter.c <<END
#include <dlfcn.h>
#include <profsim.h>
#include <signal.h>
#include <unistd.h>
int exercise(void);
static void on_signal(int signal) { profsim_report_loss(NULL, write(-1, "", 1) ? "lost" : ""); }
static int callback() { $2; }
int main(int argc, char **argv)
{
    return profsim_main(argc, argv, &(struct profsim_adapter){.name = "a", .$1 = callback});
}
END
    builds "$cxx" -x c adapter.c -x none "${@:3}" -- profsim
}

test_the_library_passes_on_the_real_system() {
    echo 'extern "C" int exercise(); int main() { return exercise(); }' >main.cc
    gives 0 "$cxx" -std=c++20 main.cc "$library_source" -pthread
    gives 0 ./a.out
    lacks "$out" "$simulated"
}

test_a_linked_library_is_simulated() {
    adapter setup 'return exercise()' "$scratch/libwhole.so"
    gives 0 ./a.out run ../a.yaml
    has "$out" "$simulated"
    has "$out" 'at 1704067200'
    gives 0 ./a.out hunt ../a.yaml --runs 100 --no-faults
}

test_a_library_may_be_built_with_all_of_the_flags() {
    builds "$cxx" -std=c++20 -shared -fPIC "$library_source" -o libfull.so -- profsim
    adapter setup 'return exercise()' ./libfull.so
    gives 0 timeout 60 ./a.out run ../a.yaml
    has "$out" "$simulated"
    adapter setup 'return ((int (*)(void))dlsym(dlopen("./libfull.so", RTLD_NOW), "exercise"))()'
    gives 0 timeout 60 ./a.out run ../a.yaml
    has "$out" "$simulated"
}

# The thread that opens it had its storage before the library came.
test_an_opened_library_is_simulated_from_its_constructors_on() {
    adapter thread_started "
        void *library = dlopen(\"$scratch/libwhole.so\", RTLD_NOW);
        return ((int (*)(void))dlsym(library, \"exercise\"))()" -Wl,--as-needed
    gives 0 ./a.out run ../a.yaml
    has_line "$out" "$simulated 5000000, at 1704067200"
}

test_a_library_is_simulated_again_after_it_was_closed() {
    echo 'int getpid(void); int pid(void) { return getpid(); }' >pid.c
    gives 0 "$cxx" -x c -shared -fPIC -nostartfiles pid.c -o pid.so
    adapter setup "
        for (int i = 0; i < 2; i++) {
            void *library = dlopen(\"./pid.so\", RTLD_LAZY);
            if (((int (*)(void))dlsym(library, \"pid\"))() != 5000000 || dlclose(library))
                return 1;
        }
        return 0"
    gives 0 ./a.out run ../a.yaml
}

# Debian's libprofiler refers to pthread_once in this way.
test_a_library_may_refer_to_calls_without_their_versions() {
    echo 'int getpid(void), rand(void); int exercise(void) { return getpid() != 5000000 || rand() < 0; }' >bare.c
    gives 0 "$cxx" -x c -shared -fPIC -nostdlib bare.c -o bare.so
    adapter setup 'return exercise()' ./bare.so
    gives 0 ./a.out run ../a.yaml
}

test_a_story_names_long_functions_in_a_library_that_the_run_opened() {
    local name
    name=space::$(printf 'long_name_%.0s' {1..30})
    cat >long.cc <<END
#include <csignal>
namespace space { template <typename T> int ${name#*::}(T signal) { return raise(signal); } }
extern "C" int exercise() { return $name(SIGPROF); }
END
    gives 0 "$cxx" -shared -fPIC "${cflags[@]}" long.cc -o long.so
    adapter setup 'return ((int (*)(void))dlsym(dlopen("./long.so", RTLD_NOW), "exercise"))()'
    gives 1 ./a.out hunt ../a.yaml
    has "$err" "  int $name<int>(int) long.cc:2  raise"
    gives 0 strip long.so
    gives 1 ./a.out hunt ../a.yaml
    has "$err" "  int $name<int>(int) long.so  raise"
}

test_pthread_exit_may_not_be_caught_for_good() {
    cat >catch.cc <<'END'
#include <pthread.h>
static void *run(void *) { try { pthread_exit(0); } catch (...) { } return 0; }
extern "C" int exercise() { pthread_t t; return pthread_create(&t, 0, run, 0) || pthread_join(t, 0); }
END
    adapter setup 'return exercise()' catch.cc
    gives 1 ./a.out run ../a.yaml
    has "$err" 'called pthread_exit under a catch (...) that does not rethrow'
}

test_a_function_of_the_profilers_own_may_have_the_name_of_a_call() {
    local name names=(getcpu times flock mtx_lock tss_create) sum=0
    for name in "${names[@]}"; do
        echo "int $name(void) { return 100; }" >>own.c
        echo "int $name(void);" >>user.c
        sum+=" + $name()"
    done
    echo "int exercise(void) { return $sum != 500; }" >>user.c
    adapter setup 'return exercise()' -x c own.c -x c user.c -x none
    gives 0 ./a.out run ../a.yaml
}

test_a_real_call_that_fails_in_a_handler_changes_errno() {
    adapter thread_started 'return signal(SIGPROF, on_signal) || raise(SIGPROF) || !signal(SIGPROF, SIG_IGN)'
    gives 1 ./a.out run ../a.yaml
    has "$err" 'error: handler-errno'
}

run_tests
