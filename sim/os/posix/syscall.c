/* syscall(2), through which profilers reach what libc has long had no function for. */
#include "syscall.h"

#include "futex.h"
#include "stand_in.h"
#include "system_calls.h"

#include <sys/syscall.h>

long __real_syscall(long number, long a, long b, long c, long d, long e, long f);

static const struct sim_body passed_on = {.kind = SIM_PLAIN};

#define ROW(number, body)                  \
    case number: {                         \
        extern const struct sim_body body; \
        return &body;                      \
    }
/* Its SIM_STAND_IN has the kernel's arguments, and fails with -1 and errno. */
#define SAME(name) ROW(SYS_##name, sim_body_##name)
/* It has a SIM_RAW_FORM. */
#define RAW(name) ROW(SYS_##name, sim_raw_##name)
/* It touches no thread, signal or clock, so the real kernel may have it. */
#define HARMLESS(name) \
    case SYS_##name:   \
        return &passed_on;

/* The table. A call without a row is refused. */
static const struct sim_body *body_of(long number)
{
    /* NOLINTBEGIN(bugprone-branch-clone) */
    switch (number) {
        /* Threads */
        SAME(sched_yield)
        RAW(futex)
        SAME(getcpu)
        SAME(sched_setaffinity)
        RAW(sched_getaffinity)
        SAME(sched_setscheduler)
        SAME(sched_getscheduler)
        SAME(sched_setparam)
        SAME(sched_getparam)
        HARMLESS(sched_get_priority_min)
        HARMLESS(sched_get_priority_max)
        SAME(setpriority)
        RAW(getpriority)

        /* Signals and timers */
        RAW(rt_sigaction)
        RAW(rt_sigprocmask)
        RAW(rt_sigpending)
        RAW(sigaltstack)
        SAME(kill)
        RAW(tkill)
        SAME(tgkill)
        RAW(rt_sigqueueinfo)
        RAW(rt_tgsigqueueinfo)
        RAW(rt_sigtimedwait)
        RAW(rt_sigsuspend)
        SAME(pause)
        SAME(alarm)
        SAME(setitimer)
        SAME(getitimer)
        RAW(timer_create)
        SAME(timer_settime)
        SAME(timer_gettime)
        SAME(timer_getoverrun)
        SAME(timer_delete)

        /* Files */
        RAW(read)
        RAW(write)
        RAW(readv)
        RAW(writev)
        ROW(SYS_pread64, sim_body_pread)
        SAME(open)
        SAME(openat)
        SAME(close)
        SAME(getdents64)
        SAME(stat)
        SAME(lstat)
        ROW(SYS_newfstatat, sim_body_fstatat)
        SAME(access)
        SAME(readlink)
        SAME(readlinkat)
        SAME(memfd_create)
        SAME(pipe)
        SAME(pipe2)
        SAME(dup)
        SAME(dup2)
        SAME(dup3)
        SAME(fcntl)
        RAW(eventfd2)
        SAME(timerfd_create)
        SAME(timerfd_settime)
        SAME(timerfd_gettime)
        SAME(poll)
        RAW(ppoll)
        SAME(select)
        RAW(pselect6)
        SAME(epoll_create)
        SAME(epoll_create1)
        SAME(epoll_ctl)
        SAME(epoll_wait)
        SAME(epoll_pwait)
        SAME(epoll_pwait2)
        HARMLESS(lseek)
        HARMLESS(fstat)

        /* Memory */
        HARMLESS(mmap)
        HARMLESS(munmap)
        HARMLESS(mremap)
        HARMLESS(mprotect)
        HARMLESS(madvise)
        HARMLESS(msync)
        HARMLESS(mincore)
        SAME(process_vm_readv)
        RAW(membarrier)

        /* The process */
        HARMLESS(getuid)
        HARMLESS(geteuid)
        HARMLESS(getgid)
        HARMLESS(getegid)
        SAME(getppid)
        SAME(getpgrp)
        SAME(getpgid)
        SAME(getsid)
        SAME(getrandom)
        SAME(getrusage)
        SAME(prctl)

        /* Time */
        RAW(clock_gettime)
        SAME(clock_getres)
        SAME(gettimeofday)
        SAME(time)
        SAME(times)
        RAW(clock_nanosleep)
        SAME(nanosleep)
    default:
        return NULL;
    }
    /* NOLINTEND(bugprone-branch-clone) */
}

const char *sim_syscall_name(long number)
{
#define NAME(name) [__NR_##name] = #name,
    static const char *const names[] = {SIM_SYSTEM_CALLS(NAME)};

    return (unsigned long)number < SIM_COUNT(names) ? names[number] : NULL;
}

/* A token depends on the names of the points, and v1 tokens know these calls as "syscall". */
static const char *point_name_of(long number)
{
    static const long unnamed[] = {
        SYS_read,    SYS_write,  SYS_open,    SYS_openat,       SYS_close,   SYS_lseek,
        SYS_fstat,   SYS_mmap,   SYS_munmap,  SYS_mprotect,     SYS_madvise, SYS_msync,
        SYS_mincore, SYS_getuid, SYS_geteuid, SYS_memfd_create, SYS_tgkill,  SYS_sched_yield,
    };

    for (size_t i = 0; i < SIM_COUNT(unnamed); i++)
        if (unnamed[i] == number)
            return "syscall";
    return sim_syscall_name(number);
}

static _Noreturn void refuse(long number)
{
    sim_to_host();
    sim_kernel.current->call.name = "the system call";
    if (sim_syscall_name(number))
        sim_stop_call(SIM_UNMODELLED, "%s", sim_syscall_name(number));
    sim_stop_call(SIM_UNMODELLED, "with the number %ld", number);
}

static long run(const struct sim_body *body, long number, const long a[6])
{
    if (body == &passed_on)
        return sim_real_result(__real_syscall(number, a[0], a[1], a[2], a[3], a[4], a[5]));

    /* Each argument has a register to itself, whatever its type, and a spare one does no harm. */
    long returned = ((long (*)(long, long, long, long, long, long))body->run)(a[0], a[1], a[2],
                                                                              a[3], a[4], a[5]);
    return body->returns_long ? returned : (int)returned;
}

SIM_UNSANITIZED long sim_syscall(const void *site, long number, const long arguments[6])
{
    /* These only say who is asking, so they are not points. */
    if (number == SYS_gettid)
        return sim_kernel.current->tid;
    if (number == SYS_getpid)
        return sim_kernel.pid;

    const struct sim_body *body = body_of(number);
    if (!body)
        refuse(number);

    bool waits = number == SYS_futex && sim_futex_may_wait((int)arguments[1]);
    struct sim_call outer =
        sim_call_begin(point_name_of(number), site, waits ? SIM_LOCKS : body->kind);

    sim_kernel.current->call.name = sim_syscall_name(number);
    long returned = run(body, number, arguments);
    sim_call_end(outer);
    return returned;
}

/* libc's own reads six arguments too, however many were given. */
SIM_WRAPPER(long, syscall, (long number, long a, long b, long c, long d, long e, long f))
{
    if (sim_mode != SIM_GUEST)
        return __real_syscall(number, a, b, c, d, e, f);
    return sim_syscall(__builtin_return_address(0), number, (const long[]){a, b, c, d, e, f});
}
