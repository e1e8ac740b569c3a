/* fork and exec. The child of a simulated fork is a real one, so it has its own copy of all that
 * the guest holds. It runs from that instant to its end, and only then does the parent go on. */
#include "escapes.h"
#include "faults.h"
#include "fiber.h"
#include "handler.h"
#include "posix/descriptors.h"
#include "signals.h"
#include "timer.h"

#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static void (*on_real_fork)(void);

void sim_os_on_real_fork(void (*in_child)(void))
{
    on_real_fork = in_child;
}

static void leave_queue(struct sim_wait *wait)
{
    if (!wait || wait->outcome)
        return;
    sim_alarm_cancel(&wait->timeout);
    if (wait->in_memory)
        return;
    if (wait->queue)
        sim_list_remove(wait->queue, &wait->in_queue);
    wait->outcome = SIM_INTERRUPTED;
}

/* What they had locked stays locked, but for the C library's own locks. */
static void lose_other_threads(void)
{
    struct sim_thread *self = sim_kernel.current;

    for (struct sim_thread *other = NULL; (other = sim_living_after(other));) {
        leave_queue(other->wait);
        for (const struct sim_handler *handler = other->handler; handler; handler = handler->outer)
            leave_queue(handler->wait);
    }
    sim_threads_keep_only(self);
    memset(sim_kernel.libc_locks, 0, sizeof sim_kernel.libc_locks);
    sim_kernel.passing_time = 0;
}

/* It keeps the actions, its mask and its alternate stack, and the descriptors. */
static void become_child(pid_t pid)
{
    struct sim_thread *self = sim_kernel.current;
    struct sim_clock realtime = sim_realtime_clock;
    struct sim_os_result unused;

    while (sim_kernel.next_alarm)
        sim_alarm_cancel(sim_kernel.next_alarm);
    sim_pending_finish(&unused);
    self->pending = (struct sim_pending){0};
    self->offered = self->delayed = 0;
    sim_timers_finish(&(struct sim_os_result){0});
    sim_clocks_reset();
    sim_realtime_clock.reading_ns = realtime.reading_ns;
    sim_realtime_clock.read_at_ns = realtime.read_at_ns;
    self->clock = (struct sim_clock){0};
    lose_other_threads();

    sim_kernel.parent_pid = sim_kernel.pid;
    sim_kernel.pid = self->tid = pid;
    sim_kernel.leader = self;
    sim_text_add(&self->first_name, " (child)");
    self->name = sim_text_string(&self->first_name);
    sim_fiber_set_name(self->fiber, self->name);
}

pid_t sim_fork(void)
{
    pid_t pid = sim_thread_spare_tid(), real_parent = getpid();
    /* libc's fork would run the guest's handlers for real, and blind ThreadSanitizer. */
    pid_t real_child = (pid_t)syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0);

    if (real_child < 0)
        sim_out_of_memory();
    sim_kernel.awaits_child = real_child > 0;
    if (real_child > 0)
        return real_child;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != real_parent)
        _exit(1);
    sim_escapes_begin_again();
    if (on_real_fork)
        on_real_fork();
    become_child(pid);
    return 0;
}

int sim_fork_wait(pid_t child, uint64_t resources)
{
    int status = 0;

    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    sim_kernel.awaits_child = false;
    sim_kernel.resources = resources;
    sim_files_changed(); /* It may have written to a pipe that the two share. */
    return status;
}

void sim_exec(void)
{
    struct sim_thread *self = sim_kernel.current;

    for (struct sim_thread *other = NULL; (other = sim_living_after(other));)
        if (other != self)
            sim_pending_discard_thread(other);
    lose_other_threads();
    sim_pending_set_mask(self, self->blocked); /* It takes what was offered to them. */
    sim_timers_keep_itimers();
    for (int signal = 1; signal < SIM_SIGNAL_LIMIT; signal++)
        if (sim_signal_action(signal)->sa_handler != SIG_IGN &&
            sim_signal_action(signal)->sa_handler != SIG_DFL && !sim_fault_original(signal))
            sim_signal_set_action(signal, &(struct sigaction){.sa_handler = SIG_DFL});
    sim_signals_hold(false);
}

bool sim_signal_is_masked_or_ignored(int signal)
{
    return sim_thread_blocks(sim_kernel.current, signal) ||
           (sim_signal_action(signal)->sa_handler == SIG_IGN && !sim_signal_began_ignored(signal));
}

void sim_exit(bool tidied)
{
    if (tidied)
        sim_thread_end();
    sim_kernel.stopped = true;
    sim_run_leave();
}
