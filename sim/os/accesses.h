/* The life cycle of what a run knows about the guest's memory. */
#ifndef SIM_OS_ACCESSES_H
#define SIM_OS_ACCESSES_H

#include "sim/os.h"

void sim_accesses_begin(void);
/* The range has been freed, and whatever comes there next is another object. */
void sim_accesses_forget(const void *start, size_t bytes);
/* The guest's call at `site` is about to free it, which races as a write would. For any mode. */
void sim_accesses_free(const void *start, size_t bytes, const void *site);
void sim_accesses_finish(struct sim_os_result *result);

#endif
