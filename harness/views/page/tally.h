/* What a page knows of all the ticks, however few of them it keeps. All zeros is an empty tally. */
#ifndef HARNESS_PAGE_TALLY_H
#define HARNESS_PAGE_TALLY_H

#include "run/event.h"
#include "run/result.h"

struct title_tally {
    struct sim_map stacks; /* how many ticks each true stack had */
    uint64_t samples;
};

struct tally {
    struct sim_names titles;
    SIM_ARRAY(struct title_tally) by_title;
    struct sim_map last_ns;  /* the time + 1 of the last tick, by thread + 1 */
    struct sim_range gap_ns; /* between the ticks of one thread */
    bool has_gap;
    bool placed; /* the script or a sweep has raised the signal */
    /* From the end of the run: for each title, a profile of what truly ran at its ticks. */
    run_profile_list at_ticks;
};

/* Takes every event of these kinds, and ignores others. */
#define TALLY_EVENTS                                                                        \
    (EVENT_BIT(EVENT_TICK) | EVENT_BIT(EVENT_SCRIPTED_SIGNAL) | EVENT_BIT(EVENT_RECORDED) | \
     EVENT_BIT(EVENT_VERDICT) | EVENT_BIT(EVENT_END))
void tally_add(struct tally *tally, const struct run_event *event);

/* Returns the title's tally if these, its profiles, are of the ticks that were tallied. They are
 * not if they take only every Nth, or if the child of a fork added to them. */
struct run_profile *tally_matching(const struct tally *tally, const run_profile_list *profiles,
                                   const char *title);
void tally_free(struct tally *tally);

#endif
