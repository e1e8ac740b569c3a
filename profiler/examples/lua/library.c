/* Lua has no hook for a switch of coroutine, and a state does not know who resumed it. */
#include "library.h"

#include "stacks.h"

#include <lauxlib.h>
#include <lualib.h>

static lua_CFunction plain_close, plain_create, plain_gethook, plain_sethook;

/* ---- Coroutines ---- */

/* Lua refuses to resume or close one that is already on the stack, and to resume a dead one. */
static bool is_active(lua_State *coroutine)
{
    return lua_status(coroutine) == LUA_OK && lua_getstack(coroutine, 0, &(lua_Debug){0});
}

static bool is_suspended(lua_State *coroutine)
{
    return lua_status(coroutine) == LUA_YIELD ||
           (lua_status(coroutine) == LUA_OK && !is_active(coroutine) && lua_gettop(coroutine) > 0);
}

/* Passes the top `count` values in. Returns how many came back, or -1 for an error object. */
static int transfer(lua_State *L, lua_State *coroutine, int count)
{
    struct running record;

    if (!lua_checkstack(coroutine, count)) {
        lua_pushliteral(L, "too many arguments to resume");
        return -1;
    }
    stacks_enter(&record, L, is_suspended(coroutine) ? coroutine : NULL);
    lua_xmove(L, coroutine, count);
    int status = lua_resume(coroutine, L, count, &count);
    stacks_leave(&record);

    if (status != LUA_OK && status != LUA_YIELD) {
        lua_xmove(coroutine, L, 1);
        return -1;
    }
    if (!lua_checkstack(L, count + 1)) {
        lua_pop(coroutine, count);
        lua_pushliteral(L, "too many results to resume");
        return -1;
    }
    lua_xmove(coroutine, L, count);
    return count;
}

static int resume(lua_State *L)
{
    luaL_checktype(L, 1, LUA_TTHREAD);

    int count = transfer(L, lua_tothread(L, 1), lua_gettop(L) - 1);
    lua_pushboolean(L, count >= 0);
    count = 1 + (count >= 0 ? count : 1);
    lua_insert(L, -count);
    return count;
}

static int call_wrapped(lua_State *L)
{
    lua_State *coroutine = lua_tothread(L, lua_upvalueindex(1));
    int count = transfer(L, coroutine, lua_gettop(L)), status = lua_status(coroutine);
    struct running record;

    if (count >= 0)
        return count;
    if (status != LUA_OK && status != LUA_YIELD) {
        stacks_enter(&record, L, coroutine); /* Its __close methods run now. */
        status = lua_resetthread(coroutine);
        stacks_leave(&record);
        lua_xmove(coroutine, L, 1);
    }
    if (status != LUA_ERRMEM && lua_type(L, -1) == LUA_TSTRING) {
        luaL_where(L, 1);
        lua_insert(L, -2);
        lua_concat(L, 2);
    }
    return lua_error(L);
}

static int wrap(lua_State *L)
{
    plain_create(L);
    lua_pushcclosure(L, call_wrapped, 1);
    return 1;
}

static int close_coroutine(lua_State *L)
{
    lua_State *coroutine = lua_tothread(L, 1);
    struct running record;

    stacks_enter(&record, L, coroutine && !is_active(coroutine) ? coroutine : NULL);
    int count = plain_close(L);
    stacks_leave(&record);
    return count;
}

/* ---- Hooks ---- */

static lua_State *hooked_state(lua_State *L)
{
    return lua_isthread(L, 1) ? lua_tothread(L, 1) : L;
}

static int sethook(lua_State *L)
{
    lua_State *state = hooked_state(L);
    int count = plain_sethook(L);

    stacks_share_hook(state);
    return count;
}

static int gethook(lua_State *L)
{
    lua_State *state = hooked_state(L);

    if (!stacks_unshare_hook(state)) {
        luaL_pushfail(L);
        return 1;
    }

    int count = plain_gethook(L);
    stacks_share_hook(state);
    return count;
}

/* ---- Opening ---- */

/* Returns the function that was there. With NULL, that stays. */
static lua_CFunction replace(lua_State *L, const char *library, const char *name, lua_CFunction by)
{
    lua_getglobal(L, library);
    lua_getfield(L, -1, name);

    lua_CFunction plain = lua_tocfunction(L, -1);
    lua_pushcfunction(L, by ? by : plain);
    lua_setfield(L, -3, name);
    lua_pop(L, 2);
    return plain;
}

void library_open(lua_State *L)
{
    luaL_openlibs(L);
    replace(L, "coroutine", "resume", resume);
    replace(L, "coroutine", "wrap", wrap);
    plain_create = replace(L, "coroutine", "create", NULL);
    plain_close = replace(L, "coroutine", "close", close_coroutine);
    plain_gethook = replace(L, "debug", "gethook", gethook);
    plain_sethook = replace(L, "debug", "sethook", sethook);
}
