/* The commands. A new one is a file that defines it, and a row in COMMANDS. */
#ifndef HARNESS_COMMAND_H
#define HARNESS_COMMAND_H

#include "cli/options.h"
#include "workers/subject.h"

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

/* Rows for the table of a command whose arguments, a `type`, have a struct subject_options
 * as `subject`. */
/* clang-format off */
#define SUBJECT_OPTIONS(type)                                                           \
    {"profiler", 0, OPTION_TEXT, offsetof(type, subject.profiler), "NAME",              \
     .help = "the profiler under test", .choices = program_profiler_name},              \
    SUBJECT_LIMITS(type)

#define SUBJECT_LIMITS(type)                                                            \
    {"max-steps", 0, OPTION_NUMBER, offsetof(type, subject.max_steps), "N",             \
     .help = "change the limit on a scenario's steps", .min = 1},                       \
    {"max-ticks", 0, OPTION_NUMBER, offsetof(type, subject.max_ticks), "N",             \
     .help = "change the limit on a scenario's ticks", .min = 1}

/* These make it another scenario than the one that its golden records. */
#define SUBJECT_OVERRIDES(type)                                                         \
    {"seed", 0, OPTION_NUMBER, offsetof(type, subject.seed), "N",                       \
     .help = "use this seed, not the scenario's"},                                      \
    {"set", 0, OPTION_LIST, offsetof(type, subject.settings), "KEY=VALUE",              \
     .help = "override a setting, as in sampler.interval=2ms"}
/* clang-format on */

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
