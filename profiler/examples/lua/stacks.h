/* Gives the core the stacks of one Lua state and its coroutines. */
#ifndef LUA_STACKS_H
#define LUA_STACKS_H

#include <lua.h>
#include <profcore.h>

/* Attaches the calling thread, which runs `L`. Detach before that is freed. */
enum prof_error stacks_attach(struct prof_isolate *isolate, lua_State *L);
void stacks_detach(void);

/* A coroutine that runs, or has resumed another. */
struct running {
    lua_State *state; /* NULL if it is not followed */
    const struct running *resumer;
};

/* These go around a switch from `L` to a coroutine and back. No error may pass between them. */
void stacks_enter(struct running *record, lua_State *L, lua_State *coroutine);
void stacks_leave(const struct running *record);

/* A state has one hook. Lending it to the script's, and taking it back, keep both going. */
void stacks_share_hook(lua_State *L);
/* Returns false if the script has no hook there. */
bool stacks_unshare_hook(lua_State *L);

/* Makes the script raise an error at its next tick. Signal-safe. */
void stacks_interrupt(void);

#endif
