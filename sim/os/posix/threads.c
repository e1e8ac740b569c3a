#include "clocks.h"
#include "scheduling.h"
#include "signals.h"
#include "stand_in.h"
#include "wait.h"

#include <stdio.h>
#include <string.h>

/* These four only say who is asking, so they are not points. */

SIM_WRAPPER(int *, __errno_location, (void))
{
    return __real___errno_location(); /* It is wrapped only for the sake of old link commands. */
}

SIM_WRAPPER(pthread_t, pthread_self, (void))
{
    return sim_mode == SIM_GUEST ? sim_handle_of(sim_kernel.current) : __real_pthread_self();
}

SIM_WRAPPER(pid_t, gettid, (void))
{
    return sim_mode == SIM_GUEST ? sim_kernel.current->tid : __real_gettid();
}

SIM_WRAPPER(pid_t, getpid, (void))
{
    return sim_mode == SIM_GUEST ? sim_kernel.pid : __real_getpid();
}

SIM_STAND_IN(SIM_YIELDS, int, sched_yield, (void), ())
{
    return 0;
}

static void apply_attributes(struct sim_thread *thread, const pthread_attr_t *attributes)
{
    int state;
    sigset_t mask;

    pthread_attr_getdetachstate(attributes, &state);
    thread->detached = state == PTHREAD_CREATE_DETACHED;
    if (pthread_attr_getsigmask_np(attributes, &mask) == 0)
        sim_pending_set_mask(thread, sim_sigset_word(&mask));
}

SIM_STAND_IN(SIM_ALLOCATES, int, pthread_create,
             (pthread_t * handle, const pthread_attr_t *attributes, void *(*run)(void *),
              void *argument),
             (handle, attributes, run, argument))
{
    if (sim_resource_refused())
        return EAGAIN;

    struct sim_thread *thread = sim_thread_create_guest(run, argument);
    sim_scheduling_inherit(thread, attributes);
    if (attributes)
        apply_attributes(thread, attributes);
    *handle = sim_handle_of(thread);
    return 0;
}

/* Returns NULL if the thread is detached or has a joiner, and its handle still holds. */
static struct sim_thread *joinable(pthread_t handle)
{
    struct sim_thread *thread = sim_thread_of(handle);

    if (thread->run_host)
        sim_stop_call(SIM_MISUSE, "on '%s', which is the VM's thread", thread->name);
    if (thread->forgotten)
        sim_stop_call(SIM_MISUSE, "on a thread that ended long ago");
    if (thread->joined)
        sim_stop_call(SIM_MISUSE, "on '%s', which was joined already", thread->name);
    if (thread->detached && thread->state == SIM_ENDED)
        sim_stop_call(SIM_MISUSE, "on '%s', which was detached and has ended", thread->name);
    return thread->detached || thread->joiners ? NULL : thread;
}

static bool is_joining(const struct sim_thread *thread, const struct sim_thread *target)
{
    return thread->wait && thread->wait->queue == &target->joiners;
}

static int join(pthread_t handle, void **result, uint64_t deadline_ns, bool realtime)
{
    struct sim_thread *self = sim_kernel.current, *thread = sim_thread_of(handle);
    struct sim_wait wait = {.call = self->call,
                            .queue = &thread->joiners,
                            .holder = &thread->tid,
                            .timeout.realtime = realtime};

    if (thread == self)
        return EDEADLK;
    if (!joinable(handle))
        return EINVAL;
    if (is_joining(thread, self))
        return EDEADLK;
    if (deadline_ns != SIM_NEVER && thread->state != SIM_ENDED &&
        sim_wait_until(&wait, deadline_ns) == SIM_TIMED_OUT)
        return ETIMEDOUT;
    sim_thread_await(thread, self->call);
    if (result)
        *result = thread->result;
    return 0;
}

static int join_by(pthread_t handle, void **result, clockid_t clock, const struct timespec *time)
{
    uint64_t deadline_ns;

    if (sim_deadline(clock, NULL, &deadline_ns))
        return EINVAL;
    sim_deadline(clock, time, &deadline_ns); /* glibc takes a malformed time for none */
    return join(handle, result, deadline_ns, clock == CLOCK_REALTIME);
}

SIM_STAND_IN(SIM_LOCKS, int, pthread_join, (pthread_t handle, void **result), (handle, result))
{
    return join(handle, result, SIM_NEVER, false);
}

SIM_STAND_IN(SIM_LOCKS, int, pthread_tryjoin_np, (pthread_t handle, void **result),
             (handle, result))
{
    return sim_thread_of(handle)->state == SIM_ENDED ? join(handle, result, SIM_NEVER, false)
                                                     : EBUSY;
}

SIM_STAND_IN(SIM_LOCKS, int, pthread_timedjoin_np,
             (pthread_t handle, void **result, const struct timespec *time), (handle, result, time))
{
    return join_by(handle, result, CLOCK_REALTIME, time);
}

SIM_STAND_IN(SIM_LOCKS, int, pthread_clockjoin_np,
             (pthread_t handle, void **result, clockid_t clock, const struct timespec *time),
             (handle, result, clock, time))
{
    return join_by(handle, result, clock, time);
}

SIM_STAND_IN(SIM_PLAIN, int, pthread_detach, (pthread_t handle), (handle))
{
    struct sim_thread *thread = joinable(handle);

    if (!thread)
        return EINVAL;
    sim_thread_detach(thread);
    return 0;
}

SIM_UNSANITIZED static _Unwind_Reason_Code end_if_unwound(int version, _Unwind_Action actions,
                                                          _Unwind_Exception_Class class,
                                                          struct _Unwind_Exception *exit,
                                                          struct _Unwind_Context *frame, void *data)
{
    (void)version, (void)class, (void)exit, (void)frame, (void)data;
    if (!(actions & _UA_END_OF_STACK))
        return _URC_NO_REASON;
    sim_to_host();
    sim_thread_end();
}

SIM_UNSANITIZED static void refuse_catch(_Unwind_Reason_Code reason, struct _Unwind_Exception *exit)
{
    (void)reason, (void)exit;
    sim_to_host();
    sim_kernel.current->call.name = "pthread_exit";
    sim_stop_call(SIM_MISUSE, "under a catch (...) that does not rethrow");
}

/* As in glibc, it unwinds the stack, so that C++ destructors and cleanup handlers run. */
SIM_WRAPPER(void, pthread_exit, (void *result))
{
    if (sim_mode != SIM_GUEST) {
        __real_pthread_exit(result);
        return;
    }

    struct sim_thread *self = sim_kernel.current;
    struct sim_call outer = sim_call_begin("pthread_exit", __builtin_return_address(0), SIM_PLAIN);

    if (self->run_host)
        sim_stop_call(SIM_UNMODELLED, "on a thread of the VM's");
    if (self->handler)
        sim_stop_call(SIM_UNMODELLED, "inside a signal handler");
    self->result = result;
    self->exit = (struct _Unwind_Exception){.exception_cleanup = refuse_catch};
    sim_call_end(outer);
    _Unwind_ForcedUnwind(&self->exit, end_if_unwound, NULL);
    sim_to_host(); /* It met a frame whose tables it could not read. */
    sim_thread_end();
}

SIM_STAND_IN(SIM_PLAIN, int, pthread_setname_np, (pthread_t handle, const char *name),
             (handle, name))
{
    if (strlen(name) >= SIM_SHORT_NAME_BYTES)
        return ERANGE;

    struct sim_thread *thread = sim_thread_of(handle);
    if (thread->state == SIM_ENDED)
        return ENOENT; /* glibc goes by way of /proc */
    sim_thread_rename(thread, name);
    return 0;
}

SIM_STAND_IN(SIM_PLAIN, int, pthread_getname_np, (pthread_t handle, char *name, size_t size),
             (handle, name, size))
{
    const struct sim_thread *thread = sim_thread_of(handle);

    if (size < SIM_SHORT_NAME_BYTES)
        return ERANGE;
    if (thread->state == SIM_ENDED)
        return ENOENT;
    snprintf(name, size, "%.*s", SIM_SHORT_NAME_BYTES - 1,
             *thread->short_name ? thread->short_name : thread->name);
    return 0;
}

/* The result is a real attributes object, which the real functions read and destroy. */
SIM_STAND_IN(SIM_ALLOCATES, int, pthread_getattr_np, (pthread_t handle, pthread_attr_t *attributes),
             (handle, attributes))
{
    const struct sim_thread *thread = sim_thread_of(handle);

    pthread_attr_init(attributes);
    pthread_attr_setdetachstate(attributes, thread->detached ? PTHREAD_CREATE_DETACHED
                                                             : PTHREAD_CREATE_JOINABLE);
    return pthread_attr_setstack(attributes, (void *)thread->cpu.stack_low,
                                 thread->cpu.stack_high - thread->cpu.stack_low);
}
