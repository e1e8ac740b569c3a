/* Who has the CPU. A thread hands it straight to the next, and fires the alarms in between. */
#ifndef SIM_OS_SCHEDULER_H
#define SIM_OS_SCHEDULER_H

#include "choice.h"

/* Puts a waiting thread at the back of the ready queue, and leaves any other as it is. */
static inline void sim_make_ready(struct sim_thread *thread)
{
    if (thread->state == SIM_WAITING) {
        thread->state = SIM_READY;
        sim_list_append(&sim_kernel.ready, &thread->in_ready);
    }
}

static inline struct sim_thread *sim_first_ready(void)
{
    return sim_kernel.ready ? SIM_OWNER(sim_kernel.ready, struct sim_thread, in_ready) : NULL;
}

/* Fires the next alarm, and returns the first thread that it made ready, or NULL. */
struct sim_thread *sim_advance_clock(void);

/* Returns when the run is over. */
void sim_scheduler_start(struct sim_thread *first);

/* The ways in which the current thread gives up the CPU: */
void sim_block(const struct sim_place *place, struct sim_wait *wait); /* until it is made ready */
void sim_give_way(const struct sim_place *place); /* to the back of a queue that is not empty */
void sim_preempt(struct sim_thread *ready);       /* to the front of the queue */
_Noreturn void sim_scheduler_exit(void);          /* for good */

#endif
