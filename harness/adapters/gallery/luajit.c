/* LuaJIT's sampler, from the shared library as it is shipped. Its handler counts a tick and sets a
 * hook, and its interpreter then calls back with the count. So each safepoint of the simulated VM
 * runs an empty Lua function, and the callback walks the simulated stack.
 *
 * LuaJIT profiles one VM at a time, which here is the thread that starts the first profile. It
 * charges that VM for every signal, whichever thread takes it.
 *
 *     cc luajit.c $(pkg-config --cflags --libs profsim luajit) */
#include "walk.h"

#include <lauxlib.h>
#include <luajit.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static lua_State *lua;
static unsigned profiles;
static _Atomic(struct profsim_thread *) profiled;
static atomic_int waiting; /* ticks for which LuaJIT has yet to call back */

static int setup(const struct profsim_settings *settings)
{
    (void)settings;
    lua = luaL_newstate();
    return !lua || luaL_loadstring(lua, "");
}

static void teardown(void)
{
    lua_close(lua);
    walk_teardown();
}

static void after_signal(struct profsim_thread *thread)
{
    struct profsim_thread *charged = atomic_load(&profiled);

    if (!charged || thread != charged)
        profsim_report_loss(thread, "not the profiled thread");
    if (charged && thread != charged)
        profsim_report_tick(charged);
    atomic_fetch_add(&waiting, charged != NULL);
}

static void on_samples(void *thread, lua_State *state, int count, int vm_state)
{
    (void)state, (void)vm_state;
    for (int i = 0; i < count; i++)
        walk_and_report(thread, ((struct profsim_thread *)thread)->registers, true);
    atomic_fetch_sub(&waiting, count);
}

static void safepoint(struct profsim_thread *thread)
{
    pthread_mutex_lock(&lock);
    if (thread == atomic_load(&profiled)) {
        lua_pushvalue(lua, -1);
        lua_call(lua, 0, 0);
    }
    pthread_mutex_unlock(&lock);
}

static void let_thread_go(void)
{
    struct profsim_thread *thread = atomic_exchange(&profiled, NULL);

    for (int count = atomic_exchange(&waiting, 0); count > 0; count--)
        profsim_report_loss(thread, "no safepoint came");
}

static int thread_started(struct profsim_thread *thread)
{
    walk_thread_started(thread);
    return 0;
}

static void thread_ending(struct profsim_thread *thread)
{
    pthread_mutex_lock(&lock);
    if (thread == atomic_load(&profiled))
        let_thread_go();
    pthread_mutex_unlock(&lock);
}

static int start(struct profsim_thread *thread, const struct profsim_start *start)
{
    char mode[32]; /* The interval is in whole milliseconds. */

    (void)start;
    snprintf(mode, sizeof mode, "i%d", (int)(thread->isolate->settings->interval_ns / 1000000));
    pthread_mutex_lock(&lock);
    if (profiles++ == 0) {
        atomic_store(&profiled, thread);
        luaJIT_profile_start(lua, mode, on_samples, thread);
    }
    pthread_mutex_unlock(&lock);
    return 0;
}

static int stop(struct profsim_isolate *isolate, const char *title)
{
    (void)isolate, (void)title;
    pthread_mutex_lock(&lock);
    if (--profiles == 0) {
        luaJIT_profile_stop(lua);
        let_thread_go();
    }
    pthread_mutex_unlock(&lock);
    return 0;
}

int main(int argc, char **argv)
{
    static const struct profsim_adapter adapter = {
        .name = "luajit",
        .claims = PROFSIM_ADDRESSES | PROFSIM_INLINING | PROFSIM_NATIVES | PROFSIM_CPU_TIME,
        .setup = setup,
        .teardown = teardown,
        .thread_started = thread_started,
        .thread_ending = thread_ending,
        .code_event = walk_code_event,
        .start = start,
        .stop = stop,
        .after_signal = after_signal,
        .safepoint = safepoint,
    };

    return profsim_main(argc, argv, &adapter);
}
