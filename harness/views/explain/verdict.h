/* Why a tick got its verdict. */
#ifndef HARNESS_TICK_VERDICT_H
#define HARNESS_TICK_VERDICT_H

#include "views/explain/witness.h"

/* Adds a sentence or two. The witness's detail must be settled. */
void verdict_add_reason(struct sim_text *out, const struct witness *witness);

/* Adds `before`, and then a user's name in quotes. */
void verdict_add_name(struct sim_text *out, const char *before, const char *name);

#endif
