/* Ctrl-C as a request to wind up, seen by this process and by all that it forks. */
#ifndef HARNESS_INTERRUPT_H
#define HARNESS_INTERRUPT_H

#include <stdbool.h>

/* From now on the first SIGINT only sets the flag. A second one ends the process. */
void interrupt_catch(void);
bool interrupt_seen(void);

#endif
