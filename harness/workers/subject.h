/* What a command works on: a scenario, with the profiler and the seed that the options give it. */
#ifndef HARNESS_SUBJECT_H
#define HARNESS_SUBJECT_H

#include "run/run.h"
#include "workers/program.h"

struct subject_options {
    const char *profiler;
    struct option_number max_steps, max_ticks, seed;
    word_list settings, allowed; /* the second are names of checks */
    bool heeds_expect;           /* a check that the scenario expects is no failure */
    bool sweep;                  /* the limits are to count every step as a tick */
};

struct subject {
    const char *path;
    const struct subject_options *options;
    struct sim_scenario *scenario;
    const struct profsim_adapter *adapter;
    uint64_t seed;
};

/* Reads the file, unless the source has its text. Returns false, having added what is wrong to
 * `errors`; there is then nothing to free. */
bool subject_parse(struct subject *subject, const struct sim_source *source,
                   const struct subject_options *options, struct sim_text *errors);
/* One with the profiler and the seed that the options give, and nothing else. */
struct subject subject_without_scenario(const struct subject_options *options);
void subject_free(struct subject *subject);

/* The profiler that the scenario was written for: the one that it names, or else the core. */
const char *subject_own_profiler(const struct subject *subject);

/* Runs it in this process, under the guard. The request's scenario, adapter and seed are filled in
 * here. `repeat_command` is for the report of a crash. */
void subject_run(const struct subject *subject, struct run_request request,
                 const char *repeat_command, struct run_result *result);
/* The same, with a progress line if it takes long. */
void subject_run_with_progress(const struct subject *subject, struct run_request request,
                               const char *repeat_command, struct run_result *result);

/* Adds a shell command, such as `run`, on that file with those options. More may be added to it. */
void subject_add_command(struct sim_text *out, const char *command, const char *path,
                         const struct subject_options *options);
/* Adds a located error. A place with no line stands for the whole file. */
void subject_add_error(struct sim_text *out, const struct subject *subject, struct sim_place place,
                       const char *message);
#endif
