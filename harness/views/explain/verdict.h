/* Why a tick got its verdict. */
#ifndef HARNESS_TICK_VERDICT_H
#define HARNESS_TICK_VERDICT_H

#include "views/explain/watched_tick.h"

/* Adds a sentence or two. The tick's detail must be settled. */
void verdict_add_reason(struct sim_text *out, const struct watched_tick *watched);

/* Adds `before`, and then a user's name in quotes. */
void add_quoted(struct sim_text *out, const char *before, const char *name);

#endif
