/* syscall(2), through which profilers reach what libc has long had no function for. */
#include "futex.h"
#include "signalling.h"
#include "stand_in.h"

#include <sys/syscall.h>

long __real_syscall(long number, long a, long b, long c, long d, long e, long f);

/* These touch no thread, signal or clock, and their libc functions are the real ones too. */
static const long harmless[] = {
    SYS_read,    SYS_write,  SYS_open,    SYS_openat,       SYS_close,   SYS_lseek,
    SYS_fstat,   SYS_mmap,   SYS_munmap,  SYS_mprotect,     SYS_madvise, SYS_msync,
    SYS_mincore, SYS_getuid, SYS_geteuid, SYS_memfd_create,
};

static long pass_on(long number, long a, long b, long c, long d, long e, long f)
{
    for (size_t i = 0; i < SIM_COUNT(harmless); i++) {
        if (harmless[i] == number) {
            long returned = __real_syscall(number, a, b, c, d, e, f);

            return returned == -1 ? sim_errno_result(errno) : returned;
        }
    }
    sim_stop_call(SIM_UNMODELLED, "with the number %ld", number);
}

/* libc's own reads six arguments too, however many were given. */
SIM_WRAPPER(long, syscall, (long number, long a, long b, long c, long d, long e, long f))
{
    if (sim_mode != SIM_GUEST)
        return __real_syscall(number, a, b, c, d, e, f);
    if (number == SYS_gettid)
        return sim_kernel.current->tid;
    if (number == SYS_getpid)
        return SIM_PID;

    enum sim_call_kind kind = number == SYS_sched_yield ? SIM_YIELDS : SIM_PLAIN;
    if (number == SYS_futex && sim_futex_may_wait((int)b))
        kind = SIM_LOCKS;

    struct sim_call outer = sim_call_begin(number == SYS_futex ? "futex" : "syscall",
                                           __builtin_return_address(0), kind);
    long returned = 0;

    if (number == SYS_futex)
        returned = sim_futex((const uint32_t *)a, (int)b, (uint32_t)c, (const struct timespec *)d,
                             (uint32_t)f);
    else if (number == SYS_tgkill)
        returned = sim_tgkill((pid_t)a, (pid_t)b, (int)c);
    else if (number != SYS_sched_yield)
        returned = pass_on(number, a, b, c, d, e, f);
    sim_call_end(outer);
    return returned;
}
