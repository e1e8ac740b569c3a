/* How the sanitizers behave in this program, if it has any. */
#ifndef HARNESS_SANITIZERS_H
#define HARNESS_SANITIZERS_H

#include <stdbool.h>

bool sanitizers_are_linked(void);
/* Calls `callback` when one ends the process; NULL takes it back. */
void sanitizers_on_death(void (*callback)(void));
/* From now on, one ends the process without the cost of a report, where it can. */
void sanitizers_skip_reports(void);

#endif
