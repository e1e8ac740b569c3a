/* Judges a profiler that says how often it saw each stack, but not when. */
#ifndef HARNESS_TOTALS_H
#define HARNESS_TOTALS_H

#include "run/ledger.h"

struct totals;

/* `unswept` is the request's, and may be NULL. */
struct totals *totals_create(const struct run *run, const struct run_totals *unswept,
                             struct run_result *result, struct ledger *ledger,
                             struct sim_arena *arena);

/* The delivery that has just ended is for the totals to account for. `thread` may be NULL. */
void totals_await(struct totals *totals, const struct run_thread *thread);

void totals_add(struct totals *totals, struct profsim_sample sample, uint64_t count);
void totals_add_loss(struct totals *totals);

/* Call it when all are in. */
void totals_judge(struct totals *totals);

#endif
