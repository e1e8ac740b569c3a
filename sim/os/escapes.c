#include "escapes.h"

#include "cpu.h"
#include "event.h"
#include "libraries.h"
#include "mode.h"
#include "posix/syscall.h"

#include <dlfcn.h>
#include <errno.h>
#include <gnu/libc-version.h>
#include <link.h>
#include <pthread.h>
#include <sys/prctl.h>
#include <unistd.h>

static bool tried, trapping;
static struct sim_span libc_code; /* found once, since a search in a fork faults in many pages */

/* This runs on the fiber's stack and blocks nothing, so the call may wait like any other. */
static void on_trap(int signal, siginfo_t *info, void *context)
{
    long a[6], number = info->si_syscall;

    (void)signal;
    sim_cpu_read_system_call(context, a);
    sim_to_host();

    bool is_own = !sim_is_system_code(info->si_call_addr); /* and not the loader's */
    int errno_before = sim_kernel.current->guest_errno;

    if (is_own)
        sim_to_guest();

    long result = is_own ? sim_syscall(info->si_call_addr, number, a)
                         : syscall(number, a[0], a[1], a[2], a[3], a[4], a[5]);

    sim_cpu_set_system_result(context, result == -1 ? -errno : result);
    sim_guest_enter();
    errno = errno_before;
}

static int find_libc(struct dl_phdr_info *object, size_t size, void *in_libc)
{
    (void)size;
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const Elf64_Phdr *segment = &object->dlpi_phdr[i];
        uintptr_t start = object->dlpi_addr + segment->p_vaddr;

        if (segment->p_type == PT_LOAD && (uintptr_t)in_libc - start < segment->p_memsz)
            libc_code = (struct sim_span){start, start + segment->p_memsz};
    }
    return 0;
}

static void forget(void)
{
    tried = false;
}

bool sim_os_traps_instructions(void)
{
    return trapping;
}

void sim_escapes_begin(void)
{
    static struct sigaction action = {.sa_flags = SA_SIGINFO | SA_NODEFER};

    /* A sanitizer and Valgrind make such calls themselves, in the middle of guest code. */
    if (tried || sim_has_tool())
        return;
    tried = true;
    if (!action.sa_sigaction) {
        action.sa_sigaction = on_trap;
        sigaction(SIGSYS, &action, NULL);
        sigprocmask(SIG_UNBLOCK, &(sigset_t){{sim_signal_bit(SIGSYS)}}, NULL);
        pthread_atfork(NULL, NULL, forget); /* The kernel does not pass the setting on. */
        dl_iterate_phdr(find_libc, (void *)gnu_get_libc_version);
    }
    trapping = libc_code.start &&
               prctl(PR_SET_SYSCALL_USER_DISPATCH, PR_SYS_DISPATCH_ON, libc_code.start,
                     libc_code.end - libc_code.start, &sim_kernel.traps_system_calls) == 0;
}

void sim_escapes_begin_again(void)
{
    forget();
    sim_escapes_begin();
}

void sim_os_refuse_if_blocked(void *context, bool overdue)
{
    const ucontext_t *interrupted = context;
    long number = 0;
    enum sim_cpu_call_state state = sim_cpu_interrupted_call(context, &number);
    Dl_info info;

    /* One that will be restarted may only be slow, as a write to a full pipe is. */
    if (sim_mode != SIM_GUEST || state == SIM_IN_NO_CALL || (state == SIM_TO_RESTART && !overdue))
        return;
    sim_to_host();
    sigprocmask(SIG_SETMASK, &interrupted->uc_sigmask, NULL);

    const char *name = state == SIM_TO_RESTART ? sim_syscall_name(number) : NULL;
    if (!name && dladdr((void *)sim_cpu_of_context(context).pc, &info))
        name = info.dli_sname;
    sim_stop(SIM_UNMODELLED, 0, "'%s' blocked in %s, a real call that the simulator does not model",
             sim_kernel.current->name, name ? name : "the kernel");
}
