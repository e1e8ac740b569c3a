#include "faults.h"

#include "cpu.h"
#include "fiber.h"
#include "libraries.h"
#include "mode.h"
#include "signals.h"

enum {
    MOST_REPEATS = 1000 /* of a fault whose handler returns to it */
};

static struct fault {
    int signal;
    bool watched;
    struct sigaction original;  /* as the guest sees it */
    struct sigaction displaced; /* while it is watched */
} faults[] = {{.signal = SIGSEGV}, {.signal = SIGBUS}, {.signal = SIGILL}, {.signal = SIGFPE}};

static struct {
    uintptr_t pc;
    void *address;
    unsigned count;
} repeats;

static struct fault *find(int signal)
{
    for (size_t i = 0; i < SIM_COUNT(faults); i++)
        if (faults[i].signal == signal)
            return &faults[i];
    return NULL;
}

static bool is_handler(const struct sigaction *action)
{
    return action->sa_handler != SIG_DFL && action->sa_handler != SIG_IGN;
}

static void stop_watching(struct fault *fault)
{
    if (fault->watched)
        sigaction(fault->signal, &fault->displaced, NULL);
    fault->watched = false;
}

static void install(int signal, void (*handler)(int, siginfo_t *, void *), int flags,
                    struct sigaction *before)
{
    sigaction(signal, &(struct sigaction){.sa_sigaction = handler, .sa_flags = SA_SIGINFO | flags},
              before);
}

static void on_fault(int signal, siginfo_t *info, void *context);

static void on_fault_again(int signal, siginfo_t *info, void *data)
{
    ucontext_t *context = data;
    uintptr_t pc = sim_cpu_of_context(context).pc;

    sim_to_host();
    install(signal, on_fault, SA_ONSTACK, NULL);
    sigprocmask(SIG_SETMASK, &context->uc_sigmask, NULL); /* The handler may never return. */
    sim_signal_run_handler(info, context);

    bool returns_to_it = sim_cpu_of_context(context).pc == pc;
    bool again = returns_to_it && repeats.pc == pc && repeats.address == info->si_addr;
    repeats.count = again ? repeats.count + 1 : 0;
    repeats.pc = pc;
    repeats.address = info->si_addr;
    sim_to_guest();
}

/* This has the real thread's alternate stack, in case the fiber's is full. The guest's handler
 * cannot share that, since it may lose the CPU to another. So this only decides who is to have the
 * signal, and lets the instruction fault a second time. */
static void on_fault(int signal, siginfo_t *info, void *context)
{
    bool was_guest = sim_host_enter();

    if (info->si_code <= 0) /* It was sent, so it would not come again. */
        sim_fault_crash(signal);
    if (was_guest && is_handler(sim_signal_action(signal)) &&
        !sim_thread_blocks(sim_kernel.current, signal) && repeats.count < MOST_REPEATS &&
        !sim_fiber_is_full(sim_cpu_of_context(context).sp))
        install(signal, on_fault_again, 0, NULL);
    else
        stop_watching(find(signal));
    sim_host_leave(was_guest);
}

void sim_fault_watch(int signal)
{
    struct fault *fault = find(signal);

    if (fault && !fault->watched && is_handler(sim_signal_action(signal))) {
        install(signal, on_fault, SA_ONSTACK, &fault->displaced);
        fault->watched = true;
    }
}

void sim_fault_crash(int signal)
{
    stop_watching(find(signal));
    raise(signal);
}

const struct sigaction *sim_fault_original(int signal)
{
    return find(signal) ? &find(signal)->original : NULL;
}

void sim_os_adopt_fault_handlers(void)
{
    static bool adopted;

    for (size_t i = 0; !adopted && i < SIM_COUNT(faults); i++) {
        struct sigaction real;

        sigaction(faults[i].signal, NULL, &real);
        if (is_handler(&real) && !sim_is_system_code((void *)real.sa_handler))
            sigaction(faults[i].signal, &(struct sigaction){.sa_handler = SIG_DFL},
                      &faults[i].original);
    }
    adopted = true;
}

void sim_faults_begin(void)
{
    sim_os_adopt_fault_handlers();
    repeats.count = 0;
    for (size_t i = 0; i < SIM_COUNT(faults); i++)
        if (is_handler(&faults[i].original))
            sim_fault_watch(faults[i].signal);
}

void sim_faults_finish(void)
{
    for (size_t i = 0; i < SIM_COUNT(faults); i++)
        stop_watching(&faults[i]);
}
