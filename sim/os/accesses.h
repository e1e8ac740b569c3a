/* The life cycle of what a run knows about the guest's memory. */
#ifndef SIM_OS_ACCESSES_H
#define SIM_OS_ACCESSES_H

#include <stddef.h>

void sim_accesses_begin(void);
/* The range has been freed, and whatever comes there next is another object. */
void sim_accesses_forget(const void *start, size_t bytes);
/* The same for a block of the heap. If a guest's call frees it, that races as a write would. */
void sim_accesses_free(const void *start, size_t bytes);
void sim_accesses_finish(void);

#endif
