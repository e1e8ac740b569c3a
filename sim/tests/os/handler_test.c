/* What the simulator records of a handler that is left by a jump, runs for a trap or has a stack of
 * its own. */
#include "../../os/signals.h"
#include "rig.h"
#include "suite.h"

#include <errno.h>
#include <semaphore.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static sigjmp_buf outside;
static unsigned handlers_left;

static void count_left(void *data, const struct sim_os_event *event)
{
    (void)data;
    handlers_left += event->kind == SIM_HANDLER_LEFT;
}

static void run_counting(void (*guest)(void))
{
    handlers_left = 0;
    rig_run_guest((struct sim_os_config){.on_event = count_left}, guest);
}

static void handle(int signal, void (*handler)(int))
{
    sigaction(signal, &(struct sigaction){.sa_handler = handler}, NULL);
}

static void jump_out(int signal)
{
    errno = EIO;
    siglongjmp(outside, signal);
}

static void raise_another(int signal)
{
    (void)signal;
    raise(SIGUSR1);
}

static void allocate(int signal)
{
    void *volatile block = malloc((size_t)signal);

    free(block);
}

static void leave_two_handlers(void)
{
    handle(SIGUSR1, jump_out);
    handle(SIGPROF, raise_another);
    if (!sigsetjmp(outside, true))
        raise(SIGPROF);
    allocate(1);
}

static void each_handler_that_a_jump_leaves_is_told_of(void)
{
    run_counting(leave_two_handlers);
    CU_ASSERT(rig.result.finished && handlers_left == 2);
    CU_ASSERT_EQUAL(rig.counts[SIM_HANDLER_LEFT] + rig.counts[SIM_HANDLER_ALLOCATED], 0);
}

static void jump_over_the_host(void)
{
    handle(SIGPROF, jump_out);
    if (!sigsetjmp(outside, true))
        sim_signal_send(sim_thread_self(), SIGPROF);
}

static void a_jump_out_of_the_vm_is_refused(void)
{
    run_counting(jump_over_the_host);
    CU_ASSERT_STRING_EQUAL(rig.texts[SIM_UNMODELLED],
                           "'main' called siglongjmp to leave a signal handler that interrupted "
                           "the VM's code, which the simulator does not model");
}

static sem_t semaphore;

static void post_and_jump(int signal)
{
    sem_post(&semaphore);
    jump_out(signal);
}

static void *wait_second(void *first)
{
    pthread_kill((pthread_t)first, SIGUSR1);
    sem_wait(&semaphore);
    return NULL;
}

static void wait_first(void)
{
    static pthread_t second;

    handle(SIGUSR1, post_and_jump);
    sem_init(&semaphore, 0, 0);
    pthread_create(&second, NULL, wait_second, (void *)pthread_self());
    if (!sigsetjmp(outside, true))
        sem_wait(&semaphore);
    pthread_join(second, NULL);
}

static void an_abandoned_wait_takes_no_wake_up_with_it(void)
{
    run_counting(wait_first);
    CU_ASSERT(rig.result.finished && handlers_left == 1);
}

/* Stands for the real handler of a SIGSEGV. */
static void trap(int signal)
{
    ucontext_t context = {.uc_sigmask = {{77}}};
    bool was_guest = sim_host_enter();

    (void)signal;
    sim_signal_run_handler(&(siginfo_t){.si_signo = SIGSEGV}, &context);
    CU_ASSERT_EQUAL(context.uc_sigmask.__val[0], 77);
    sim_host_leave(was_guest);
}

static void read_guardedly(int signal)
{
    sigset_t mask;

    if (!sigsetjmp(outside, true))
        trap(signal);
    sigprocmask(SIG_BLOCK, NULL, &mask);
    CU_ASSERT(!sigismember(&mask, SIGSEGV) && sim_thread_in_handler(sim_thread_self()));
}

static void trap_in_and_out_of_handlers(void)
{
    handle(SIGSEGV, allocate);
    errno = EDOM;
    trap(0);
    CU_ASSERT(errno == EDOM && rig.counts[SIM_HANDLER_ALLOCATED] == 0);
    handle(SIGPROF, trap);
    raise(SIGPROF);
    CU_ASSERT_EQUAL(rig.counts[SIM_HANDLER_ALLOCATED], 2);

    handle(SIGSEGV, jump_out);
    handle(SIGPROF, read_guardedly);
    sim_signal_send(sim_thread_self(), SIGPROF);
}

static void a_handler_for_a_trap_counts_only_inside_another(void)
{
    run_counting(trap_in_and_out_of_handlers);
    CU_ASSERT(rig.result.finished && handlers_left == 2);
    CU_ASSERT_EQUAL(rig.counts[SIM_HANDLER_LEFT], 1); /* The last set errno, by way of the trap. */
}

static char stack[64 << 10];
static size_t stack_bytes, frame_bytes;

static void call_from_a_large_frame(int signal)
{
    volatile char *frame = __builtin_alloca(frame_bytes);

    frame[0] = (char)signal;
    usleep(1);
}

static void tick_on_a_stack(void)
{
    memset(stack, 1, sizeof stack);
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = stack_bytes}, NULL);
    sigaction(SIGPROF,
              &(struct sigaction){.sa_handler = call_from_a_large_frame, .sa_flags = SA_ONSTACK},
              NULL);
    raise(SIGPROF);
}

static void the_host_never_overflows_an_alternate_stack(void)
{
    stack_bytes = sizeof stack - 1;
    frame_bytes = 40 << 10;
    run_counting(tick_on_a_stack);
    CU_ASSERT(rig.result.finished && !memchr(stack, 0, sizeof stack));
    stack_bytes = sizeof stack;
    frame_bytes = 24 << 10;
    run_counting(tick_on_a_stack);
    CU_ASSERT(rig.result.finished && memchr(stack, 0, sizeof stack));
    frame_bytes = 40 << 10;
    run_counting(tick_on_a_stack);
    CU_ASSERT_STRING_EQUAL(
        rig.texts[SIM_UNMODELLED],
        "'main' has less than 32 KiB of its alternate signal stack left, and the "
        "simulator's own code needs that much of it; give sigaltstack a larger one");
}

static void read_the_red_zone(int signal, siginfo_t *info, void *context)
{
    const volatile char *sp = (char *)((ucontext_t *)context)->uc_mcontext.gregs[REG_RSP];

    (void)signal, (void)info;
    CU_ASSERT_EQUAL(sp[-1] | sp[-128], 0);
}

static void tick_into_the_red_zone(void)
{
    sigaction(SIGPROF, &(struct sigaction){.sa_sigaction = read_the_red_zone}, NULL);
    raise(SIGPROF);
}

static void the_red_zone_may_be_read(void)
{
    run_counting(tick_into_the_red_zone);
    CU_ASSERT_EQUAL(handlers_left, 1);
}

SUITE(TEST(each_handler_that_a_jump_leaves_is_told_of), TEST(a_jump_out_of_the_vm_is_refused),
      TEST(an_abandoned_wait_takes_no_wake_up_with_it),
      TEST(a_handler_for_a_trap_counts_only_inside_another),
      TEST(the_host_never_overflows_an_alternate_stack), TEST(the_red_zone_may_be_read))
