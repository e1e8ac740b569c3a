/* The threads of a page over time: their stacks, their ticks and their marks. */
#ifndef HARNESS_PAGE_TIMELINE_H
#define HARNESS_PAGE_TIMELINE_H

#include "views/page/document.h"
#include "views/page/thinning.h"
#include "views/tick_detail.h"

enum {
    TIMELINE_SPANS_MAX = 60000, /* over all threads */
    /* A deeper stack keeps its outermost frames and its innermost, with one row for the rest. Those
     * are left out a step at a time, so that a frame seldom changes its row. */
    TIMELINE_DEPTH_MAX = 16,
    TIMELINE_OUTER = 2,
    TIMELINE_STEP = 6
};

/* The stacks that spans name. Number 0 is the empty one, and a caller comes before its callees. */
struct timeline_stack {
    struct detail_call call; /* the innermost */
    uint32_t caller, depth;
    uint32_t outer; /* this stack, cut to TIMELINE_OUTER frames */
};

typedef SIM_ARRAY(struct timeline_stack) timeline_stack_list;

/* Returns a list of the empty stack alone, whose `items` are to be freed. */
timeline_stack_list timeline_stacks_create(void);
/* Adds the stack that is `caller` with one more frame. */
void timeline_push(timeline_stack_list *stacks, uint32_t caller, struct detail_call call);
/* Takes `marks`. */
json_t *timeline_thread_json(struct page_parts *parts, const char *name, const struct spans *spans,
                             const timeline_stack_list *stacks, json_t *marks);

/* Takes the threads and the ticks, and finishes the parts. `mark_count` is from before thinning. */
json_t *timeline_json(struct page_parts *parts, json_t *threads, json_t *ticks, unsigned tick_level,
                      uint64_t mark_count);
/* One with no truth, made of the samples that the profile lists. */
json_t *timeline_of_samples(const struct report_profile *profile);

#endif
