/* One tick, watched from the raising of its signal to its verdict. */
#ifndef HARNESS_WATCHED_TICK_H
#define HARNESS_WATCHED_TICK_H

#include "views/pending.h"
#include "views/tick_detail.h"
#include "views/view.h"

struct watched_tick {
    uint64_t number;
    uint64_t tick_count; /* so far */

    /* Set once that tick has been delivered. */
    struct raising raised; /* zeros if no signal brought it */
    uint64_t delivered_ns, reported_ns;
    char *thread;
    bool deferred;                    /* so the detail is that of the walk */
    struct tick_detail *detail;       /* NULL if the thread runs no script */
    bool unclaimed[DETAIL_CALLS_MAX]; /* which of its true frames the profiler need not report */

    struct code_map codes;
    pending_list pending;
};

/* story.c: writes the story of a tick that has been delivered, in plain sentences. */
bool tick_story_write(FILE *out, const struct showing *showing);

/* verdict.c: adds why it got its verdict, in a sentence or two. Its detail must be settled. */
void verdict_add_reason(struct sim_text *out, const struct watched_tick *watched);

#endif
