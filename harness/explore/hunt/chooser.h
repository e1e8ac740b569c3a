/* Makes the scheduler's choices for one run, and records them. */
#ifndef HARNESS_CHOOSER_H
#define HARNESS_CHOOSER_H

#include "explore/hunt/corpus.h"
#include "explore/hunt/schedule.h"
#include "run/request.h"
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
    bool blocks, injects, weak_memory;
    uint64_t refused;

    const struct sim_sites *sites; /* without them, only a script has points at plain accesses */
    struct sim_sites *learned;     /* optional */

    struct sim_random random;
    uint64_t points[SIM_POINT_COUNT]; /* on the default schedule */
    size_t deviations_max;            /* for BY_CHANCE; 0 is no limit */
    struct corpus *corpus;            /* for BY_CHANCE, and optional */
    const struct recipe *recipe;      /* that the corpus gave */
};

/* What a point offered. */
struct alternatives {
    uint16_t free, costly; /* a bit for each option but the default: without and with preemption */
    bool cut;              /* some ready threads were not on it */
};

/* What a run did. It is written as the run goes, so it is whole even after a crash. */
struct recorded_choices {
    struct sim_tally tally; /* its hash takes in each deviation too */
    uint64_t misfit;        /* the point at which a script was found not to fit, or 0 */
    uint64_t last_fit;      /* the last at which it was seen to */
    struct schedule made;

    struct alternatives *offers; /* optional: one for each point, from point 1 */
    size_t offer_capacity;
};

struct chooser {
    struct plan plan;
    struct recorded_choices *choices;
    size_t next; /* in the script */

    enum sim_sharing access_points;
    uint64_t stale_odds; /* one load in so many is stale, of those that may be; 0 for none */

    /* BY_CHANCE */
    uint64_t mean_gap;
    uint64_t due;             /* the next deviation's point, among those of the quiet kinds */
    uint64_t deviations_left; /* apart from holds and stale loads */
    uint64_t questions;       /* that it has been asked */
    uint64_t watch_until;     /* up to this question it skips no point, so the corpus sees each */
    size_t branches_taken;
    uint64_t mean_hold; /* the points for which a signal is held back; 0 in most runs */

    /* BY_PRIORITY */
    int32_t priorities[COUNTED_THREADS], lowest;
    uint64_t changes[PCT_CHANGES_MAX];
    size_t change_count;
    unsigned clock_credit;
};

/* A script's deviation with this target takes option number `move`, whatever that is. Its `point`
 * counts the minor ones too. */
#define BY_OPTION_NUMBER UINT32_MAX

void chooser_begin(struct chooser *chooser, const struct plan *plan,
                   struct recorded_choices *choices);
/* The same, with the plan of following a schedule. */
void chooser_begin_replay(struct chooser *chooser, const struct schedule *schedule,
                          struct recorded_choices *choices);

/* Makes it the request's chooser. */
void chooser_steer(struct chooser *chooser, struct run_request *request);
/* `data` is the chooser. */
size_t chooser_choose(void *data, const struct sim_choice *choice);
/* Notes a script that is longer than the run. */
void chooser_end(struct chooser *chooser);

bool option_injects_failure(const struct sim_option *option);

/* strategies.c */
size_t stale_choose(struct chooser *chooser, const struct sim_choice *choice);
void chance_begin(struct chooser *chooser);
size_t chance_choose(struct chooser *chooser, const struct sim_choice *choice);
void priority_begin(struct chooser *chooser);
size_t priority_choose(struct chooser *chooser, const struct sim_choice *choice);

#endif
