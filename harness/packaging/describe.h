/* The manual page and the completion take their commands and options from the command's own
 * tables, at build time. Each function prints what one command adds to its template. */
#ifndef HARNESS_DESCRIBE_H
#define HARNESS_DESCRIBE_H

#include "cli/command.h"

void describe_in_roff(const struct command *command);
void describe_in_bash(const struct command *command);

#endif
