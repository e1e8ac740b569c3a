/* A Lua stack may be half pushed or being moved when a signal lands, and lua_sethook is the one
 * call that is safe then. So the handler sets a hook and answers "later", and the hook is the
 * safepoint. Between ticks there is no hook, and Lua runs at full speed. */
#include "stacks.h"

#include <lauxlib.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>

/* With these, the hook comes before the stack has changed by more than one frame. */
#define CALLS (LUA_MASKCALL | LUA_MASKRET)

static struct prof_thread *thread;
static const struct running *volatile innermost;
static volatile sig_atomic_t ticks_to_skip, interrupted;
static lua_Hook script_hook;

/* Where the stack of the present safepoint begins. */
static const struct running *first_state;
static int first_level;

/* ---- The safepoint ---- */

static bool add_frame(struct prof_own_frames *frames, const lua_Debug *info)
{
    char anonymous[LUA_IDSIZE + 32];
    bool is_c = *info->what == 'C';
    struct prof_function function = {.name = info->name,
                                     .kind = is_c ? PROF_CALLBACK : PROF_FUNCTION};

    if (!is_c) {
        function.script = *info->source == '@' ? info->source + 1 : info->short_src;
        function.line = info->linedefined;
    }
    /* Lua names a function after the expression that called it, if there is one. */
    if (*info->what == 'm') {
        function.name = "main chunk";
    } else if (!info->name || strcmp(info->name, "?") == 0) {
        snprintf(anonymous, sizeof anonymous, "function <%s:%d>", info->short_src,
                 info->linedefined);
        function.name = is_c ? "C function" : anonymous;
    }
    return prof_add_frame(
        frames, &(struct prof_own_frame){.function = &function,
                                         .line = info->currentline > 0 ? info->currentline : 0});
}

static enum prof_supplied add_frames(struct prof_own_frames *frames)
{
    int level = first_level;
    lua_Debug info;

    for (const struct running *at = first_state; at; at = at->resumer, level = 0)
        while (lua_getstack(at->state, level++, &info))
            if (!lua_getinfo(at->state, "Sln", &info) || !add_frame(frames, &info))
                return PROF_SUPPLIED_SOME;
    return PROF_SUPPLIED_ALL;
}

/* A tick in here sets no hook, so the script gets on however long a stack takes to name. */
static void safepoint(const struct running *state, int level)
{
    ticks_to_skip = INT_MAX;
    first_state = state;
    first_level = level;
    prof_thread_safepoint(thread, NULL);
    ticks_to_skip = 0;
}

static void on_event(lua_State *L, const lua_Debug *event)
{
    /* A coroutine may have yielded or inherited a hook that was meant for an earlier tick. */
    if (!innermost || innermost->state != L)
        return;
    /* The function that is being called has not run yet. */
    safepoint(innermost, event->event == LUA_HOOKCALL ? 1 : 0);
    if (interrupted) {
        interrupted = false;
        luaL_error(L, "interrupted!");
    }
}

static void tick_hook(lua_State *L, lua_Debug *event)
{
    lua_sethook(L, NULL, 0, 0);
    on_event(L, event);
}

/* ---- The script's own hook. Setting another would restart its count, so ticks wait for it. ----
 */

static int *script_mask(lua_State *L)
{
    return lua_getextraspace(L);
}

static void shared_hook(lua_State *L, lua_Debug *event)
{
    on_event(L, event);
    if (*script_mask(L) & (event->event == LUA_HOOKTAILCALL ? LUA_MASKCALL : 1 << event->event))
        script_hook(L, event);
}

void stacks_share_hook(lua_State *L)
{
    lua_Hook hook = lua_gethook(L);

    if (!hook || hook == tick_hook || (script_hook && hook != script_hook))
        return;
    script_hook = hook;
    *script_mask(L) = lua_gethookmask(L);
    lua_sethook(L, shared_hook, *script_mask(L) | CALLS, lua_gethookcount(L));
}

bool stacks_unshare_hook(lua_State *L)
{
    lua_Hook hook = lua_gethook(L);

    if (hook == shared_hook)
        lua_sethook(L, script_hook, *script_mask(L), lua_gethookcount(L));
    return hook && hook != tick_hook;
}

/* ---- The tick ---- */

static enum prof_supplied ask_for_safepoint(void)
{
    if (!innermost)
        return PROF_SUPPLIED_ALL;

    lua_Hook hook = lua_gethook(innermost->state);
    if (hook && hook != tick_hook) /* Under a C module's hook, the tick is counted as lost. */
        return hook == shared_hook || hook == script_hook ? PROF_SUPPLIED_LATER
                                                          : PROF_SUPPLIED_SOME;
    /* Lua can miss a hook that is set as it clears the last one, so ask again. Not at every tick,
     * though: the call visits each frame, and on a deep stack outlasts an interval. */
    if (ticks_to_skip > 0) {
        ticks_to_skip--;
    } else {
        lua_sethook(innermost->state, tick_hook, CALLS | LUA_MASKCOUNT, 1);
        ticks_to_skip = 1;
    }
    return PROF_SUPPLIED_LATER;
}

static enum prof_supplied supply_frames(void *data, struct prof_own_frames *frames, bool in_handler)
{
    (void)data;
    return in_handler ? ask_for_safepoint() : add_frames(frames);
}

void stacks_interrupt(void)
{
    interrupted = true;
}

/* ---- Which state runs. After each change, the ticks that wait go to the stack as it was. ---- */

void stacks_enter(struct running *record, lua_State *L, lua_State *coroutine)
{
    /* If a C module has resumed L, all this is time in that module's function. */
    bool followed = innermost && innermost->state == L;

    *record = (struct running){followed ? coroutine : NULL, innermost};
    if (!record->state)
        return;
    atomic_signal_fence(memory_order_release); /* The handler must find the record whole. */
    innermost = record;
    safepoint(record->resumer, 0);
}

void stacks_leave(const struct running *record)
{
    if (!record->state || innermost != record)
        return;
    innermost = record->resumer;
    safepoint(lua_status(record->state) == LUA_YIELD ? record : record->resumer, 0);
}

enum prof_error stacks_attach(struct prof_isolate *isolate, lua_State *L)
{
    static struct running outermost;

    outermost.state = L;
    innermost = &outermost;
    *script_mask(L) = 0;
    return prof_thread_attach(isolate, &(struct prof_thread_fields){.supply_frames = supply_frames},
                              &thread);
}

void stacks_detach(void)
{
    innermost = NULL;
    safepoint(NULL, 0);
    prof_thread_detach(thread);
    thread = NULL;
}
