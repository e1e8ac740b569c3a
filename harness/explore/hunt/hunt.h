/* A hunt: many schedules of one scenario, or of generated ones, until one fails. */
#ifndef HARNESS_HUNT_H
#define HARNESS_HUNT_H

#include "explore/hunt/batch.h"

struct hunt {
    struct hunt_target target; /* with no scenario, they are generated */
    enum sim_strategy strategy;
    uint64_t schedule_seed;
    uint64_t bound;              /* on preemptions, for the exhaustive strategy */
    uint64_t runs;               /* over all shards */
    uint64_t shard, shard_count; /* from 0; a count of 0 is 1 */
    uint64_t time_ns;            /* 0 is no limit */
    size_t workers;              /* 0 is one for each CPU */
    uint64_t point_budget;       /* if not 0, no more runs than take about so many points */
    bool keep_going; /* until each kind of ending has been found, or the runs are made */
    bool progress;   /* keep a line up to date on standard error */
};

struct finding {
    unsigned ending;
    uint64_t run; /* from 1, in this shard */
    struct schedule schedule;
    struct sim_text generated; /* its scenario, if that was generated */
    check_set passed_over;     /* the target's, and the endings that were found before this one */
    struct finding *next;
};

struct hunt_result {
    uint64_t runs, points[SIM_POINT_COUNT];
    uint64_t counters_reached[TRACKED_COUNTERS / 64];
    uint64_t distinct;
    bool distinct_is_floor; /* there were too many to remember */
    bool complete;          /* an exhaustive hunt has tried all that its bound allows */
    uint64_t bounds_done;   /* or all with fewer preemptions than this */
    bool offer_cut;         /* it could not, since too many threads were ready at once */
    bool out_of_time;
    const char *trouble;            /* why workers could not do their part, or NULL */
    uint64_t runs_with[ENDED_WELL]; /* each ending, whether or not it was passed over */
    uint64_t ended_early;           /* runs that a check cut short */
    struct finding *finding;        /* the first, or NULL */
};

/* Gives the hunt the subject's scenario, profiler, seed and excused checks. */
void hunt_aim(struct hunt *hunt, const struct subject *subject);
/* With no limit on time and no interrupt, the result does not depend on the number of workers.
 * Finding a hang cuts this process's timeout for hangs to KNOWN_HANG_NS. */
void hunt_run(const struct hunt *hunt, struct hunt_result *result);
void hunt_result_free(struct hunt_result *result);
uint64_t hunt_point_count(const struct hunt_result *result);
size_t hunt_finding_count(const struct hunt_result *result);

/* ---- The pieces ---- */

static inline uint64_t hunt_shards(const struct hunt *hunt)
{
    return SIM_MAX(hunt->shard_count, 1);
}

/* What the default schedule comes to. */
struct default_run {
    uint64_t points[SIM_POINT_COUNT], point_count, resources;
    struct sim_sites sites;
};

/* Reads it from a batch that has just made it. */
void default_run_read(struct default_run *default_run, const struct batch_shared *shared);

/* In a batch: runs the default schedule. Returns false if the batch is to end. */
bool default_run_measure(struct batch *batch, struct default_run *default_run);

/* numbered.c: the random and PCT strategies, in which a run follows from its number alone, or
 * from that and the earlier runs of its block. */
enum {
    RUNS_PER_GENERATED = 32,
    RUNS_PER_BLOCK = 512
};
struct numbered_runs {
    const struct hunt *hunt;
    struct default_run default_run; /* unused for generated scenarios */
    uint64_t first, count;          /* places in this shard */
};
uint64_t numbered_runs_in_shard(const struct hunt *hunt);
/* The number, over all shards, of the run at that place in this one. */
uint64_t numbered_run_at(const struct hunt *hunt, uint64_t place);
/* The first place from this one on that does not split a block, as no job may. */
uint64_t numbered_boundary(const struct hunt *hunt, uint64_t place);
/* Loads the generated scenario of that number, as sim_scenario_parse does, and adds its text to
 * `text`. That and `errors` may be NULL. */
struct sim_scenario *numbered_scenario(const struct hunt_target *target, uint64_t number,
                                       struct sim_text *text, struct sim_text *errors);
/* `data` is a struct numbered_runs. */
void numbered_work(struct batch *batch, void *data);

/* exhaustive.c */
enum {
    EXHAUSTIVE_POINTS_MAX = 1 << 20
};
struct subtree {
    uint64_t preemptions;
    uint64_t first_point, point_count; /* where its schedules first deviate, from 0 */
};
/* `data` is a struct subtree. */
void exhaustive_work(struct batch *batch, void *data);
/* The default schedule, and then that with each resource refused in turn. */
void exhaustive_root_work(struct batch *batch, void *unused);

/* generate.c: adds the text of a valid scenario that follows from the seed and the number, for
 * that adapter. */
void generate_scenario(struct sim_text *out, uint64_t seed, uint64_t number,
                       const struct profsim_adapter *adapter);

#endif
