/* Priorities and affinity, as an unprivileged process sees them on a machine that is always the
 * same. They are kept and read back, and no schedule is ruled out by them. */
#include "scheduling.h"

#include "stand_in.h"

#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    CPUS = 8,
    ALL_CPUS = (1 << CPUS) - 1,
    MEMORY_PAGES = 4 << 20,
    NICEST = 19,
    HIGHEST_REALTIME_PRIORITY = 99
};

/* These two return NULL for a thread that has ended. */

static struct sim_scheduling *of_thread(struct sim_thread *thread)
{
    return thread && thread->state != SIM_ENDED ? &thread->scheduling : NULL;
}

static struct sim_scheduling *of_tid(pid_t tid)
{
    return of_thread(sim_task_of(tid));
}

/* ---- The machine ---- */

#define CONSTANT(type, name, value)                    \
    SIM_STAND_IN(SIM_NO_POINT, type, name, (void), ()) \
    {                                                  \
        return value;                                  \
    }

CONSTANT(int, get_nprocs, CPUS)
CONSTANT(int, get_nprocs_conf, CPUS)
CONSTANT(long, get_phys_pages, MEMORY_PAGES)
CONSTANT(long, get_avphys_pages, MEMORY_PAGES / 2)

SIM_WRAPPER(long, sysconf, (int name))
{
    switch (sim_mode == SIM_GUEST ? name : -1) {
    case _SC_NPROCESSORS_CONF:
    case _SC_NPROCESSORS_ONLN:
        return simulated_get_nprocs();
    case _SC_PHYS_PAGES:
        return simulated_get_phys_pages();
    case _SC_AVPHYS_PAGES:
        return simulated_get_avphys_pages();
    default:
        return __real_sysconf(name);
    }
}

/* ---- Affinity ---- */

/* The lowest that it may use, since a guest may have counted the real CPUs before the run. */
SIM_STAND_IN(SIM_NO_POINT, int, sched_getcpu, (void), ())
{
    return __builtin_ctzll(~sim_kernel.current->scheduling.barred_cpus);
}

SIM_STAND_IN(SIM_NO_POINT, int, getcpu, (unsigned *cpu, unsigned *node), (cpu, node))
{
    if (cpu)
        *cpu = (unsigned)simulated_sched_getcpu();
    if (node)
        *node = 0;
    return 0;
}

static int set_affinity(struct sim_scheduling *scheduling, size_t size, const cpu_set_t *set)
{
    uint64_t cpus = 0;

    if (!scheduling)
        return ESRCH;
    memcpy(&cpus, set, SIM_MIN(size, sizeof cpus));
    if (!(cpus & ALL_CPUS))
        return EINVAL;
    scheduling->barred_cpus = ~cpus & ALL_CPUS;
    return 0;
}

static int get_affinity(const struct sim_scheduling *scheduling, size_t size, cpu_set_t *set)
{
    if (size == 0 || size % sizeof(uint64_t) != 0)
        return EINVAL;
    if (!scheduling)
        return ESRCH;
    memset(set, 0, size);
    memcpy(set, &(uint64_t){~scheduling->barred_cpus & ALL_CPUS}, sizeof(uint64_t));
    return 0;
}

SIM_STAND_IN(SIM_NO_POINT, int, sched_setaffinity, (pid_t tid, size_t size, const cpu_set_t *set),
             (tid, size, set))
{
    return sim_errno_result(set_affinity(of_tid(tid), size, set));
}

SIM_STAND_IN(SIM_NO_POINT, int, sched_getaffinity, (pid_t tid, size_t size, cpu_set_t *set),
             (tid, size, set))
{
    return sim_errno_result(get_affinity(of_tid(tid), size, set));
}

/* The kernel writes only as much as it has CPUs for, and says how much that was. */
SIM_RAW_FORM(SIM_PLAIN, sched_getaffinity, (pid_t tid, unsigned size, cpu_set_t *set))
{
    size_t written = size && size % sizeof(uint64_t) == 0 ? sizeof(uint64_t) : 0;

    return simulated_sched_getaffinity(tid, written, set) ? -1 : (long)written;
}

/* For a thread that has ended, glibc hands the kernel a tid of 0, which means the caller. */
static struct sim_scheduling *of_handle_or_self(pthread_t handle)
{
    struct sim_scheduling *scheduling = of_thread(sim_thread_of(handle));

    return scheduling ? scheduling : &sim_kernel.current->scheduling;
}

SIM_STAND_IN(SIM_PLAIN, int, pthread_setaffinity_np,
             (pthread_t handle, size_t size, const cpu_set_t *set), (handle, size, set))
{
    return set_affinity(of_handle_or_self(handle), size, set);
}

SIM_STAND_IN(SIM_PLAIN, int, pthread_getaffinity_np,
             (pthread_t handle, size_t size, cpu_set_t *set), (handle, size, set))
{
    return get_affinity(of_handle_or_self(handle), size, set);
}

void sim_scheduling_inherit(struct sim_thread *thread, const pthread_attr_t *attributes)
{
    cpu_set_t set;

    thread->scheduling = sim_kernel.current->scheduling;
    /* Attributes without an affinity give a full set. */
    if (attributes && pthread_attr_getaffinity_np(attributes, sizeof set, &set) == 0 &&
        CPU_COUNT(&set) < CPU_SETSIZE)
        set_affinity(&thread->scheduling, sizeof set, &set);
}

/* ---- Policies ---- */

static int set_policy(struct sim_scheduling *scheduling, int policy, int priority)
{
    int plain = policy & ~SCHED_RESET_ON_FORK;

    if (!scheduling)
        return ESRCH;
    if (plain == SCHED_FIFO || plain == SCHED_RR)
        return priority >= 1 && priority <= HIGHEST_REALTIME_PRIORITY ? EPERM : EINVAL;
    if (priority || (plain != SCHED_OTHER && plain != SCHED_BATCH && plain != SCHED_IDLE))
        return EINVAL;
    if ((scheduling->policy & ~SCHED_RESET_ON_FORK) == SCHED_IDLE && plain != SCHED_IDLE)
        return EPERM;
    scheduling->policy = policy;
    return 0;
}

static int set_priority(struct sim_scheduling *scheduling, int priority)
{
    return set_policy(scheduling, scheduling ? scheduling->policy : 0, priority);
}

static int get_policy(const struct sim_scheduling *scheduling, int *policy,
                      struct sched_param *parameters)
{
    if (!scheduling)
        return ESRCH;
    *policy = scheduling->policy;
    parameters->sched_priority = 0;
    return 0;
}

SIM_STAND_IN(SIM_NO_POINT, int, sched_setscheduler,
             (pid_t tid, int policy, const struct sched_param *parameters),
             (tid, policy, parameters))
{
    return sim_errno_result(tid < 0 || !parameters
                                ? EINVAL
                                : set_policy(of_tid(tid), policy, parameters->sched_priority));
}

SIM_STAND_IN(SIM_NO_POINT, int, sched_setparam, (pid_t tid, const struct sched_param *parameters),
             (tid, parameters))
{
    return sim_errno_result(
        tid < 0 || !parameters ? EINVAL : set_priority(of_tid(tid), parameters->sched_priority));
}

SIM_STAND_IN(SIM_NO_POINT, int, sched_getscheduler, (pid_t tid), (tid))
{
    int policy = -1;

    sim_errno_result(tid < 0 ? EINVAL : get_policy(of_tid(tid), &policy, &(struct sched_param){0}));
    return policy;
}

SIM_STAND_IN(SIM_NO_POINT, int, sched_getparam, (pid_t tid, struct sched_param *parameters),
             (tid, parameters))
{
    return sim_errno_result(
        tid < 0 || !parameters ? EINVAL : get_policy(of_tid(tid), &(int){0}, parameters));
}

SIM_STAND_IN(SIM_PLAIN, int, pthread_setschedparam,
             (pthread_t handle, int policy, const struct sched_param *parameters),
             (handle, policy, parameters))
{
    return set_policy(of_thread(sim_thread_of(handle)), policy, parameters->sched_priority);
}

SIM_STAND_IN(SIM_PLAIN, int, pthread_setschedprio, (pthread_t handle, int priority),
             (handle, priority))
{
    return set_priority(of_thread(sim_thread_of(handle)), priority);
}

SIM_STAND_IN(SIM_PLAIN, int, pthread_getschedparam,
             (pthread_t handle, int *policy, struct sched_param *parameters),
             (handle, policy, parameters))
{
    return get_policy(of_thread(sim_thread_of(handle)), policy, parameters);
}

/* ---- Nice values, which Linux keeps for each thread ---- */

/* Sets errno if it returns NULL. */
static struct sim_scheduling *of_priority_target(int which, id_t who)
{
    if (which == PRIO_PGRP || which == PRIO_USER)
        sim_stop_call(SIM_UNMODELLED, "on a group of processes");

    struct sim_scheduling *scheduling = which == PRIO_PROCESS ? of_tid((pid_t)who) : NULL;
    if (!scheduling)
        sim_errno_result(which == PRIO_PROCESS ? ESRCH : EINVAL);
    return scheduling;
}

static int set_nice(struct sim_scheduling *scheduling, long value, int error)
{
    if (value < scheduling->nice)
        return sim_errno_result(error);
    scheduling->nice = value < NICEST ? (int)value : NICEST;
    return 0;
}

SIM_STAND_IN(SIM_NO_POINT, int, setpriority, (int which, id_t who, int value), (which, who, value))
{
    struct sim_scheduling *scheduling = of_priority_target(which, who);

    return scheduling ? set_nice(scheduling, value, EACCES) : -1;
}

SIM_STAND_IN(SIM_NO_POINT, int, getpriority, (int which, id_t who), (which, who))
{
    const struct sim_scheduling *scheduling = of_priority_target(which, who);

    return scheduling ? scheduling->nice : -1;
}

/* The kernel counts down from 20, so that no result is negative. */
SIM_RAW_FORM(SIM_PLAIN, getpriority, (int which, id_t who))
{
    int value = simulated_getpriority(which, who);

    return value < 0 ? -1 : NICEST + 1 - value;
}

SIM_STAND_IN(SIM_NO_POINT, int, nice, (int increment), (increment))
{
    struct sim_scheduling *own = &sim_kernel.current->scheduling;

    return set_nice(own, (long)own->nice + increment, EPERM) ? -1 : own->nice;
}
