/* Makes the scheduler's choices for one run, and records them. */
#ifndef HARNESS_DIRECTOR_H
#define HARNESS_DIRECTOR_H

#include "explore/hunt/schedule.h"
#include "run/run.h"
#include "sim/random.h"

enum {
    COUNTED_THREADS = 64, /* further ones share their priorities with these */
    PCT_CHANGES_MAX = 6,
};

enum method {
    BY_SCRIPT,       /* follow a schedule, and note where it stops fitting */
    BY_LOOSE_SCRIPT, /* make those of its deviations that can still be made */
    BY_CHANCE,
    BY_PRIORITY, /* PCT */
};

struct plan {
    enum method method;
    const struct schedule *script; /* NULL is the default schedule */
    bool blocks, faults;
    uint64_t refused;

    struct sim_random random;
    uint64_t points[SIM_POINT_COUNT]; /* on the default schedule */
    size_t deviations_max;            /* for BY_CHANCE; 0 is no limit */
};

/* What a point offered. */
struct menu {
    uint16_t free, costly; /* a bit for each option but the default: without and with preemption */
    bool cut;              /* some ready threads were not on it */
};

/* What a run did. It is written as the run goes, so it is whole even after a crash. */
struct tape {
    struct sim_tally tally; /* its hash takes in each deviation too */
    uint64_t misfit;        /* the step at which a script was found not to fit, or 0 */
    uint64_t last_fit;      /* the last at which it was seen to */
    struct schedule made;

    struct menu *menus; /* optional: one for each step, from step 1 */
    size_t menu_capacity;
};

struct director {
    struct plan plan;
    struct tape *tape;
    size_t next; /* in the script */

    /* BY_CHANCE */
    uint64_t mean_gap;
    uint64_t mean_hold; /* the points for which a signal is held back; 0 in most runs */

    /* BY_PRIORITY */
    int32_t priorities[COUNTED_THREADS], lowest;
    uint64_t changes[PCT_CHANGES_MAX];
    size_t change_count;
    unsigned clock_credit;
};

/* A script's deviation with this target takes option number `move`, whatever that is. */
#define BY_OPTION_NUMBER UINT32_MAX

void director_begin(struct director *director, const struct plan *plan, struct tape *tape);
/* Makes it the request's chooser. */
void director_steer(struct director *director, struct run_request *request);
/* `data` is the director. */
size_t director_choose(void *data, const struct sim_choice *choice);
/* Notes a script that is longer than the run. */
void director_end(struct director *director);

bool option_is_fault(const struct sim_option *option);

/* strategies.c */
void chance_begin(struct director *director);
size_t chance_choose(struct director *director, const struct sim_choice *choice);
void priority_begin(struct director *director);
size_t priority_choose(struct director *director, const struct sim_choice *choice);

#endif
