/* luaprof: runs a Lua 5.4 script as `lua` would, and profiles it.
 *
 * - A function has the name by which Lua says it was called. A tail call replaces its caller,
 *   and stacks keep 256 frames.
 * - Lua looks for a hook at jumps and calls, so a tick in plain arithmetic goes to the line
 *   after the next of those.
 * - Collections, finalizers, and coroutines that a C module resumes count as time in the
 *   function that set them off.
 * - Under the script's own hook, a tick waits for that hook, a call or a return, and
 *   debug.gethook restarts the hook's count. Under a C module's hook, ticks are lost.
 * - Setting a hook visits every frame, so a stack 100,000 deep runs several times slower.
 * - Ticks cut short a C module's sleep or poll, unless --cpu-time is given. Lua's own reads and
 *   os.execute are not disturbed. */
#include "../jit/files.h"
#include "library.h"
#include "stacks.h"

#include <fcntl.h>
#include <getopt.h>
#include <inttypes.h>
#include <lauxlib.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define USAGE                                                                                      \
    "usage: luaprof [--cpuprofile FILE] [--pprof FILE] [--folded FILE] [--rate HZ] [--cpu-time]\n" \
    "               [--counters] SCRIPT [ARGUMENT...]\n"                                           \
    "With no file, the call tree goes to standard error. HZ is at most 10000, and 1000 by "        \
    "default.\n"

enum {
    BAD_USAGE = 2,
    RATE_MAX = 10000,
    MAX_DEPTH = 256 /* lua_getstack counts from the top each time, so the cost is the square */
};

static const char *paths[PROFREPORT_PPROF + 1]; /* by format */
static int folder;                              /* in which they were meant */
static long rate = 1000;
static bool cpu_time, shows_counters;
static struct prof_isolate *isolate;

static bool read_options(int argc, char **argv)
{
    static const struct option options[] = {
        {"cpuprofile", required_argument, NULL, PROFREPORT_CPUPROFILE},
        {"pprof", required_argument, NULL, PROFREPORT_PPROF},
        {"folded", required_argument, NULL, PROFREPORT_FOLDED},
        {"rate", required_argument, NULL, 'r'},
        {"cpu-time", no_argument, NULL, 't'},
        {"counters", no_argument, NULL, 'c'},
        {0}};

    for (int option; (option = getopt_long(argc, argv, "+", options, NULL)) != -1;) {
        char *end = NULL;

        if (option == 'r')
            rate = strtol(optarg, &end, 10);
        if (option == '?' || (end && (*end || rate < 1 || rate > RATE_MAX)))
            return false;
        if (option <= PROFREPORT_PPROF)
            paths[option] = optarg;
        cpu_time |= option == 't';
        shows_counters |= option == 'c';
    }
    return optind < argc;
}

/* ---- The profile ---- */

static bool save(const struct prof_profile *profile)
{
    bool wanted = false, saved = true;

    for (enum profreport_format format = 0; format <= PROFREPORT_PPROF; format++) {
        wanted |= paths[format] != NULL;
        saved &= save_profile_as(profile, format, paths[format]);
    }
    if (!wanted)
        profreport_write(stderr, &(struct profreport_input){.profile = profile}, 1, NULL);
    for (enum prof_counter counter = 0; shows_counters && prof_counter_name(counter); counter++)
        fprintf(stderr, "%s %" PRIu64 "\n", prof_counter_name(counter),
                prof_counter(isolate, counter));
    return saved;
}

/* A script ends in lua_close or in exit, or in both. Whichever comes first calls this. */
static void finish(void)
{
    struct prof_profile *profile = NULL;

    if (!isolate)
        return;
    stacks_detach();
    /* In the child of a fork there is no profile. */
    if (prof_profile_stop(isolate, "lua", &profile) == PROF_OK &&
        ((folder >= 0 && fchdir(folder) != 0) || !save(profile))) {
        fflush(NULL);
        _exit(BAD_USAGE);
    }
    prof_profile_free(profile);
    prof_isolate_destroy(isolate);
    isolate = NULL;
}

static int finish_at_close(lua_State *L)
{
    (void)L;
    finish();
    return 0;
}

static enum prof_error start(lua_State *L)
{
    library_open(L);
    lua_gc(L, LUA_GCGEN, 0, 0);

    /* This finalizer runs after the script's, and before the state is freed. */
    lua_newuserdatauv(L, 0, 0);
    lua_newtable(L);
    lua_pushcfunction(L, finish_at_close);
    lua_setfield(L, -2, "__gc");
    lua_setmetatable(L, -2);
    luaL_ref(L, LUA_REGISTRYINDEX);
    atexit(finish);
    folder = open(".", O_PATH | O_CLOEXEC);

    struct prof_options options = {
        .interval_ns = 1000000000 / (uint64_t)rate, .cpu_time = cpu_time, .max_depth = MAX_DEPTH};
    struct prof_profile_options wishes = {.caller_lines = true, .max_samples = PROF_ALL_SAMPLES};
    enum prof_error error = prof_isolate_create(&options, &isolate);

    if (!error)
        error = stacks_attach(isolate, L);
    return error ? error : prof_profile_start(isolate, "lua", &wishes);
}

/* ---- The script ---- */

static void on_interrupt(int signal)
{
    (void)signal;
    stacks_interrupt();
}

static int add_traceback(lua_State *L)
{
    luaL_traceback(L, L, luaL_tolstring(L, 1, NULL), 1);
    return 1;
}

static bool run(lua_State *L, int argc, char **argv, int script)
{
    lua_newtable(L);
    for (int i = 0; i < argc; i++) {
        lua_pushstring(L, argv[i]);
        lua_rawseti(L, -2, i - script);
    }
    lua_setglobal(L, "arg");
    lua_pushcfunction(L, add_traceback);
    if (luaL_loadfile(L, strcmp(argv[script], "-") == 0 ? NULL : argv[script]) != LUA_OK)
        return false;
    luaL_checkstack(L, argc, "too many arguments");
    for (int i = script + 1; i < argc; i++)
        lua_pushstring(L, argv[i]);
    sigaction(SIGINT,
              &(struct sigaction){.sa_handler = on_interrupt, .sa_flags = (int)SA_RESETHAND}, NULL);
    return lua_pcall(L, argc - script - 1, 0, 1) == LUA_OK;
}

int main(int argc, char **argv)
{
    if (!read_options(argc, argv)) {
        fputs(USAGE, stderr);
        return BAD_USAGE;
    }

    lua_State *L = luaL_newstate();
    enum prof_error error = L ? start(L) : PROF_NO_MEMORY;
    if (error) {
        fprintf(stderr, "luaprof: cannot profile: %s\n", prof_error_text(error));
        return BAD_USAGE;
    }

    bool ran = run(L, argc, argv, optind);
    if (!ran)
        fprintf(stderr, "luaprof: %s\n", lua_tostring(L, -1));
    lua_close(L);
    return ran ? EXIT_SUCCESS : EXIT_FAILURE;
}
