#include "once.h"

#include "atfork.h"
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

struct attempt {
    pthread_once_t *control;
    pthread_once_t outcome;
};

SIM_UNSANITIZED static void end_attempt(const struct attempt *attempt)
{
    sim_to_host();
    *attempt->control = attempt->outcome;
    SIM_RELEASE(attempt->control);
    sim_wake_all(&waiters);
    sim_to_guest();
}

/* If an exception or pthread_exit leaves the routine, the next caller tries again. */
SIM_UNSANITIZED static void run_routine(pthread_once_t *control, void (*routine)(void))
{
    __attribute__((cleanup(end_attempt))) struct attempt attempt = {control, NOT_BEGUN};

    routine();
    attempt.outcome = DONE;
}

SIM_STAND_IN(SIM_LOCKS, int, pthread_once, (pthread_once_t * control, void (*routine)(void)),
             (control, routine))
{
    struct sim_thread *self = sim_kernel.current;

    while (*control >= SIM_PID)
        sim_wait(&(struct sim_wait){.call = self->call, .queue = &waiters, .holder = control});
    SIM_ACQUIRE(control);
    if (*control != NOT_BEGUN)
        return 0;
    *control = self->tid;

    size_t handlers_before = sim_atfork_count();

    sim_to_guest();
    run_routine(control, routine);
    sim_to_host();
    sim_atfork_note_once(handlers_before, control);
    return 0;
}

/* The compiler's own code tests the first byte, and calls these only until it is set. They are no
 * points unless they have to wait. The real ones are weak, since a program in C has none. */
struct guard {
    unsigned char done;
    pid_t owner;
};

__attribute__((weak)) SIM_WRAPPER(int, __cxa_guard_acquire, (struct guard * guard))
{
    if (sim_mode != SIM_GUEST)
        return __real___cxa_guard_acquire ? __real___cxa_guard_acquire(guard) : !guard->done;

    struct sim_thread *self = sim_kernel.current;

    while (guard->owner) {
        struct sim_call outer = sim_call_begin("the initialisation of a static variable",
                                               __builtin_return_address(0), SIM_LOCKS);

        if (guard->owner)
            sim_wait(
                &(struct sim_wait){.call = self->call, .queue = &waiters, .holder = &guard->owner});
        sim_call_end(outer);
    }
    sim_to_host();
    SIM_ACQUIRE(guard);
    guard->owner = guard->done ? 0 : self->tid;
    self->statics_begun += !guard->done;
    sim_to_guest();
    return !guard->done;
}

SIM_UNSANITIZED static void end_guard(struct guard *guard, bool done, void (*real)(struct guard *))
{
    if (sim_host_enter()) {
        SIM_RELEASE(guard);
        *guard = (struct guard){.done = done};
        sim_kernel.current->statics_begun--;
        sim_wake_all(&waiters);
        sim_to_guest();
    } else if (real) {
        real(guard);
    } else {
        guard->done = done;
    }
}

__attribute__((weak)) SIM_WRAPPER(void, __cxa_guard_release, (struct guard * guard))
{
    end_guard(guard, true, __real___cxa_guard_release);
}

__attribute__((weak)) SIM_WRAPPER(void, __cxa_guard_abort, (struct guard * guard))
{
    end_guard(guard, false, __real___cxa_guard_abort);
}

void sim_once_reset(void)
{
    waiters = NULL;
}
