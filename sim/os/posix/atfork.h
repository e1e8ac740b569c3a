/* The guest's fork handlers. Those that a run registers last until it ends. */
#ifndef SIM_OS_ATFORK_H
#define SIM_OS_ATFORK_H

#include <pthread.h>

size_t sim_atfork_count(void);
/* Says that the current thread's handlers from `first` on were registered under this control, which
 * the end of the run resets, so that the next run registers them again. */
void sim_atfork_note_once(size_t first, pthread_once_t *control);
void sim_atfork_reset(void);

#endif
