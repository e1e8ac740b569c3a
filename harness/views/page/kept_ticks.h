/* The ticks that a page shows in detail: an even share, and the first of each verdict but exact.
 * All zeros is an empty set. */
#ifndef HARNESS_PAGE_KEPT_TICKS_H
#define HARNESS_PAGE_KEPT_TICKS_H

#include "views/tick_detail.h"

enum {
    KEPT_SHARE_MAX = 10000,
    KEPT_NOTABLE_MAX = 1000, /* of each verdict */
    KEPT_WAITING_MAX = 20000 /* of those outside the share, in case they prove notable */
};

typedef SIM_ARRAY(struct tick_detail *) tick_detail_list;

struct kept_ticks {
    struct sim_map waiting, notable; /* by number; each may also be in the share */
    tick_detail_list share;
    uint64_t notable_counts[VERDICT_COUNT];
    unsigned level; /* of thinning */
};

/* These take an EVENT_TICK, an EVENT_WALKED and an EVENT_VERDICT. */
void kept_ticks_capture(struct kept_ticks *kept, const struct code_map *codes,
                        const struct run_event *event);
void kept_ticks_recapture(struct kept_ticks *kept, const struct code_map *codes,
                          const struct run_event *event);
void kept_ticks_settle(struct kept_ticks *kept, const struct run_event *event);

/* Returns them in order, as a list whose `items` are to be freed. Those in the share that the
 * profiler never reported on are there too. */
tick_detail_list kept_ticks_list(const struct kept_ticks *kept);
void kept_ticks_free(struct kept_ticks *kept);

#endif
