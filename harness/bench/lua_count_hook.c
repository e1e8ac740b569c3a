/* The peer of luaprof: the usual way to profile Lua, with a hook every COUNT instructions that
 * names the stack and counts it in a table. It prints how many samples it took. With a COUNT of 0
 * it is Lua alone. Usage: lua_count_hook COUNT SCRIPT ARGUMENT */
#include <lauxlib.h>
#include <lualib.h>
#include <stdlib.h>

static long samples;

/* A hook cannot tell who resumed a coroutine, so there it has less to name than luaprof. */
static void record(lua_State *L, lua_Debug *event)
{
    luaL_Buffer stack;
    lua_Debug frame;

    (void)event;
    luaL_getsubtable(L, LUA_REGISTRYINDEX, "stacks");
    luaL_buffinit(L, &stack);
    for (int level = 0; lua_getstack(L, level, &frame) && lua_getinfo(L, "Sln", &frame); level++) {
        lua_pushfstring(L, "%s %s:%d;", frame.name ? frame.name : "?", frame.short_src,
                        frame.currentline);
        luaL_addvalue(&stack);
    }
    luaL_pushresult(&stack);
    lua_pushvalue(L, -1);
    lua_rawget(L, -3);
    lua_pushinteger(L, lua_tointeger(L, -1) + 1);
    lua_remove(L, -2);
    lua_rawset(L, -3);
    samples++;
}

int main(int argc, char **argv)
{
    lua_State *L = argc == 4 ? luaL_newstate() : NULL;

    if (!L)
        return 2;

    int count = (int)strtol(argv[1], NULL, 10);
    luaL_openlibs(L);
    lua_gc(L, LUA_GCGEN, 0, 0);
    lua_sethook(L, record, count ? LUA_MASKCOUNT : 0, count);

    int status = luaL_loadfile(L, argv[2]);
    if (status == LUA_OK) {
        lua_pushstring(L, argv[3]);
        status = lua_pcall(L, 1, 0, 0);
    }
    if (status == LUA_OK)
        printf("%ld\n", samples);
    else
        fprintf(stderr, "%s\n", lua_tostring(L, -1));
    lua_close(L);
    return status != LUA_OK;
}
