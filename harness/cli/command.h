/* The commands. A new one is a file that defines it, and a row in COMMANDS. */
#ifndef HARNESS_COMMAND_H
#define HARNESS_COMMAND_H

#include "cli/options.h"
#include "cli/program.h"

struct command {
    const char *name;
    const char *operands; /* as the help shows them */
    size_t operands_min, operands_max;
    const char *summary; /* one line */
    const char *example; /* what follows the command's name */
    const struct option_spec *options;
    size_t arguments_size; /* of the struct that the options fill */
    enum status (*main)(const void *arguments, const word_list *operands);
};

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
