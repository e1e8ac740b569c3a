/* The commands. A new one is a file that defines it, and a row in COMMANDS. */
#ifndef HARNESS_COMMAND_H
#define HARNESS_COMMAND_H

#include "cli/options.h"
#include "workers/allowed.h"

struct command {
    const char *name;
    const char *operands; /* as the help shows them */
    size_t operands_min, operands_max;
    const char *summary; /* one line */
    const char *example; /* what follows the command's name */
    const struct option_spec *options;
    size_t arguments_size; /* of the struct that the options fill */
    /* What it adds to `errors` is printed when it returns. */
    enum status (*main)(const void *arguments, const word_list *operands, struct sim_text *errors);
};

/* Rows for the table of a command whose arguments have a struct subject_options
 * as `subject`. */
#define SUBJECT_OPTIONS                                                                     \
    OPTION("profiler", subject.profiler, "NAME", "the profiler under test",                 \
           .choices = program_profiler_name),                                               \
        OPTION("allow", subject.allowed, "CHECK",                                           \
               "count and show this check, but let it fail nothing", .choices = check_name, \
               .noun = "check"),                                                            \
        SUBJECT_LIMITS

/* For a command that takes folders, with `jobs` and `filters`. */
#define SUITE_OPTIONS                                                                          \
    OPTION("jobs", jobs, "N", "workers (default: one for each CPU)", .min = 1, .letter = 'j'), \
        OPTION("filter", filters, "TEXT", "only paths that hold the text, or match it as a glob")

#define SUBJECT_LIMITS                                                                        \
    OPTION("max-steps", subject.max_steps, "N", "change the limit on a scenario's steps",     \
           .min = 1),                                                                         \
        OPTION("max-ticks", subject.max_ticks, "N", "change the limit on a scenario's ticks", \
               .min = 1)

/* These make it another scenario than the one that its golden records. */
#define SUBJECT_OVERRIDES                                                   \
    OPTION("seed", subject.seed, "N", "use this seed, not the scenario's"), \
        OPTION("set", subject.settings, "KEY=VALUE",                        \
               "override a setting, as in sampler.interval=2ms")

#define COMMANDS(X)   \
    X(run_command)    \
    X(check_command)  \
    X(sweep_command)  \
    X(hunt_command)   \
    X(import_command) \
    X(compare_command)

#define COMMAND_DECLARATION(name) extern const struct command name;
COMMANDS(COMMAND_DECLARATION)

#endif
