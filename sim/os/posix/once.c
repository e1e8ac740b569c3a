#include "once.h"

#include "stand_in.h"
#include "wait.h"

/* Done has glibc's value, so that it holds outside the run too. Meanwhile the control holds the
 * tid of the thread that runs the routine. */
enum {
    NOT_BEGUN = PTHREAD_ONCE_INIT,
    DONE = 2
};

/* A control has no room for a queue, so all share one. */
static struct sim_link *waiters;

SIM_STAND_IN(SIM_LOCKS, int, pthread_once, (pthread_once_t * control, void (*routine)(void)),
             (control, routine))
{
    struct sim_thread *self = sim_kernel.current;

    while (*control >= SIM_PID)
        sim_wait(&(struct sim_wait){.call = self->call, .queue = &waiters, .holder = control});
    if (*control != NOT_BEGUN) {
        SIM_ACQUIRE(control);
        return 0;
    }
    *control = self->tid;
    sim_to_guest();
    routine();
    sim_to_host();
    *control = DONE;
    SIM_RELEASE(control);
    sim_wake_all(&waiters);
    return 0;
}

void sim_once_reset(void)
{
    waiters = NULL;
}
