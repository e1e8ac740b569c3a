/* Stand-ins for the functions of Lua's library that switch coroutines or use the hook. */
#ifndef LUA_LIBRARY_H
#define LUA_LIBRARY_H

#include <lua.h>

/* Opens the standard library, with the stand-ins in their places. */
void library_open(lua_State *L);

#endif
