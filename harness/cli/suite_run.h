/* What `check`, `sweep` and `hunt` do alike with several scenarios: find them, give each to a
 * worker, and count the outcomes in the order of their paths. */
#ifndef HARNESS_SUITE_RUN_H
#define HARNESS_SUITE_RUN_H

#include "suite/discover.h"
#include "suite/results.h"
#include "workers/pool.h"
#include "workers/progress.h"

#include <jansson.h>

struct suite_run {
    const char *command; /* that repeats a scenario whose worker died */
    const struct subject_options *options;
    size_t worker_count; /* 0 is one for each CPU */
    uint64_t timeout_ns; /* for each scenario; 0 is none */
    /* In a fork. What it adds to `more` is handed to `collect`. */
    void (*work)(void *data, const char *path, struct outcome *outcome, struct sim_text *more);
    /* `more` is NULL if the worker died or added nothing. The outcome may be changed, and is
     * counted afterwards. Returning false drops the scenarios that are left. */
    bool (*collect)(void *data, const char *path, struct outcome *outcome, const char *more);
    void *data;

    /* The rest starts as zeros. */
    struct discovery found;
    struct check_counts counts;
    enum status status;
    struct sim_text reasons; /* why the checks that were allowed are, each once */
    struct progress_line progress;
};

/* Says whether the operands are one file, which `sweep` and `hunt` report in full. */
bool suite_is_one_file(const word_list *operands, const word_list *filters);

/* Returns false, having added to `errors`, if there is no scenario. Either way it must be freed. */
bool suite_find(struct suite_run *run, const word_list *operands, const word_list *filters,
                struct sim_text *errors);
/* Says whether writing to the path, which may be NULL, leaves every scenario whole. */
bool suite_may_write(const struct suite_run *run, const char *path);
/* How many workers each scenario may have of its own, so that a few scenarios use every CPU too. */
size_t suite_workers_each(const struct suite_run *run);
/* After an interrupt that is caught, no more scenarios start. */
void suite_run_all(struct suite_run *run);
void suite_free(struct suite_run *run);

/* `when` is the value of --color, or NULL. */
bool suite_wants_color(const char *when);

/* ---- The report of a sweep or a hunt ---- */

struct suite_report {
    const char *path; /* of the output, or NULL */
    bool as_json;
    struct sim_text text; /* that is yet to be written */
    json_t *scenarios;
};

/* Takes `details`, which may be NULL. Returns false if standard output has failed. */
bool suite_report_add(struct suite_report *report, const char *path, struct outcome *outcome,
                      json_t *details);
/* Ends it with the totals, in whichever of the two forms is wanted, and takes the JSON. */
enum status suite_report_end(struct suite_report *report, const struct suite_run *run,
                             const struct sim_text *totals, json_t *json);

#endif
