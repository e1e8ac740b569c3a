/* One tick, watched from the raising of its signal to its verdict. */
#ifndef HARNESS_WATCHED_TICK_H
#define HARNESS_WATCHED_TICK_H

#include "views/pending.h"
#include "views/tick_detail.h"

struct watched_tick {
    uint64_t number;
    uint64_t tick_count; /* deliveries so far */

    /* Set once that tick has been delivered. */
    struct raising raised;
    uint64_t delivered_ns, reported_ns;
    char *thread;
    struct tick_detail *detail;       /* NULL if the thread runs no script */
    bool unclaimed[DETAIL_CALLS_MAX]; /* which of its true frames the profiler need not report */

    struct code_map codes;
    pending_list pending;
};

/* story.c: adds the story of a tick that has been delivered, in plain sentences. */
void tick_story_add(struct sim_text *out, const struct watched_tick *watched,
                    const struct sim_scenario *scenario, const struct profsim_adapter *adapter);

/* verdict.c: adds why it got its verdict, in a sentence or two. Its detail must be settled. */
void verdict_add_reason(struct sim_text *out, const struct watched_tick *watched);

#endif
