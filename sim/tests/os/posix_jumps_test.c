/* Leaving a handler by a jump, and the alternate stack. */
#include "conformance.h"

#include <setjmp.h>
#include <sys/mman.h>
#include <ucontext.h>

#define SS_AUTODISARM INT32_MIN

void __longjmp_chk(sigjmp_buf buffer, int value);

enum {
    STACK_BYTES = 256 << 10
};

static sigjmp_buf outside, inside;
static void (*jump)(sigjmp_buf, int);
static atomic_int calls, returns;

static bool is_blocked(int signal)
{
    sigset_t set;

    return pthread_sigmask(SIG_BLOCK, NULL, &set) == 0 && sigismember(&set, signal);
}

static void jump_out(int signal, siginfo_t *info, void *context)
{
    (void)info, (void)context;
    calls++;
    jump(outside, signal);
}

static void count(int signal, siginfo_t *info, void *context)
{
    (void)signal, (void)info, (void)context;
    calls++;
}

static void begin(unsigned flags)
{
    calls = returns = 0;
    jump = siglongjmp;
    install(SIGUSR1, jump_out, flags);
}

static bool raise_and_land(int signal, bool saves_mask)
{
    if (sigsetjmp(outside, saves_mask))
        return true;
    raise(signal);
    return false;
}

CONFORMANCE(each_jump_restores_the_mask_if_it_was_saved)
{
    void (*const jumps[])(sigjmp_buf, int) = {siglongjmp, longjmp, _longjmp, __longjmp_chk};

    begin(0);
    for (int i = 0; i < 4; i++) {
        jump = jumps[i];
        mask(SIG_BLOCK, SIGUSR2);
        CU_ASSERT(raise_and_land(SIGUSR1, true) && !is_blocked(SIGUSR1) && is_blocked(SIGUSR2));
        mask(SIG_UNBLOCK, SIGUSR2);
        CU_ASSERT(raise_and_land(SIGUSR1, false) && is_blocked(SIGUSR1) && !is_blocked(SIGUSR2));
        mask(SIG_UNBLOCK, SIGUSR1);
    }
    CU_ASSERT_EQUAL(calls, 8);
}

CONFORMANCE(a_jump_outside_any_handler_takes_what_it_unblocks)
{
    calls = 0;
    install(SIGUSR1, count, 0);
    if (!(setjmp)(outside)) { /* The function saves the mask, and the macro does not. */
        mask(SIG_BLOCK, SIGUSR1);
        raise(SIGUSR1);
        longjmp(outside, 1);
    }
    CU_ASSERT(calls == 1 && !is_blocked(SIGUSR1));
}

static void raise_another(int signal, siginfo_t *info, void *context)
{
    (void)signal, (void)info, (void)context;
    raise(SIGUSR1);
    returns++;
}

static void catch_another(int signal, siginfo_t *info, void *context)
{
    (void)signal, (void)info, (void)context;
    if (!sigsetjmp(inside, true))
        siglongjmp(inside, 1);
    returns += raise_and_land(SIGUSR1, true) && is_blocked(SIGUSR2) && !is_blocked(SIGUSR1);
}

static void jump_through_nested_handlers(unsigned inner_flags, unsigned outer_flags)
{
    begin(inner_flags);
    install(SIGUSR2, raise_another, outer_flags);
    errno = EDOM;
    CU_ASSERT(raise_and_land(SIGUSR2, true) && errno == EDOM);
    CU_ASSERT(calls == 1 && returns == 0 && !is_blocked(SIGUSR2));
    install(SIGUSR2, catch_another, outer_flags);
    raise(SIGUSR2);
    CU_ASSERT(calls == 2 && returns == 1 && !is_blocked(SIGUSR2));
}

CONFORMANCE(a_jump_leaves_as_many_handlers_as_it_passes)
{
    jump_through_nested_handlers(0, 0);
}

static sem_t semaphore;

static void sleep_long(void)
{
    nanosleep(&(struct timespec){1000, 0}, NULL);
}

static void wait_for_semaphore(void)
{
    sem_wait(&semaphore);
}

static bool times_out(void (*wait)(void))
{
    if (sigsetjmp(outside, true))
        return true;
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {0, 1000}}, NULL);
    wait();
    return false;
}

CONFORMANCE(a_jump_abandons_a_wait)
{
    begin(0);
    install(SIGALRM, jump_out, SA_RESTART);
    sem_init(&semaphore, 0, 0);
    CU_ASSERT(times_out(sleep_long) && times_out(wait_for_semaphore));
    CU_ASSERT(sem_post(&semaphore) == 0 && sem_trywait(&semaphore) == 0);
    CU_ASSERT(sem_destroy(&semaphore) == 0 && usleep(100) == 0);
}

static char *stack;
static struct {
    bool on_stack;
    stack_t reported, in_context;
    int error;
} seen;

static void look(int signal, siginfo_t *info, void *context)
{
    (void)signal, (void)info;
    usleep(10); /* Other threads run meanwhile. */
    seen.on_stack = (uintptr_t)__builtin_frame_address(0) - (uintptr_t)stack < STACK_BYTES;
    seen.in_context = ((ucontext_t *)context)->uc_stack;
    sigaltstack(NULL, &seen.reported);
    seen.error = sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL) ? errno : 0;
}

static void give_stack(size_t bytes, int flags)
{
    if (!stack)
        stack = mmap(NULL, STACK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CU_ASSERT_EQUAL(sigaltstack(&(stack_t){stack, flags, bytes}, NULL), 0);
}

static int stack_flags(void)
{
    stack_t now;

    return sigaltstack(NULL, &now) ? -1 : now.ss_flags;
}

static void *has_another_stack(void *unused)
{
    stack_t now;

    (void)unused;
    usleep(5);
    return (void *)(intptr_t)(sigaltstack(NULL, &now) == 0 && now.ss_sp != stack);
}

CONFORMANCE(a_handler_runs_on_the_alternate_stack_if_it_asks)
{
    give_stack(STACK_BYTES, 0);

    pthread_t other = start(has_another_stack, NULL);
    install(SIGUSR1, look, SA_ONSTACK);
    raise(SIGUSR1);
    CU_ASSERT(seen.on_stack && seen.reported.ss_flags == SS_ONSTACK && seen.error == EPERM);
    CU_ASSERT(seen.in_context.ss_sp == stack && seen.in_context.ss_size == STACK_BYTES);
    CU_ASSERT_EQUAL(finish(other), true);

    install(SIGUSR1, look, 0);
    raise(SIGUSR1);
    CU_ASSERT(!seen.on_stack && seen.reported.ss_flags == 0 && seen.error == 0);
    CU_ASSERT_EQUAL(stack_flags(), 0); /* The return has put it back. */

    install(SIGUSR2, raise_another, SA_ONSTACK);
    raise(SIGUSR2);
    CU_ASSERT(seen.on_stack && seen.error == EPERM);

    give_stack(0, SS_DISABLE);
    raise(SIGUSR2);
    CU_ASSERT(!seen.on_stack && seen.reported.ss_flags == SS_DISABLE);
}

CONFORMANCE(a_small_or_self_disarming_stack_is_reported_as_such)
{
    install(SIGUSR1, look, SA_ONSTACK);
    give_stack((size_t)SIGSTKSZ, 0);
    raise(SIGUSR1);
    CU_ASSERT(seen.reported.ss_flags == SS_ONSTACK && seen.error == EPERM);
    give_stack(STACK_BYTES, SS_AUTODISARM);
    raise(SIGUSR1);
    CU_ASSERT(seen.on_stack && seen.reported.ss_flags == SS_DISABLE && seen.error == 0);
    CU_ASSERT_EQUAL(stack_flags(), SS_AUTODISARM);
    ASSERT_FAILS(sigaltstack(&(stack_t){stack, 0, 100}, NULL), ENOMEM);
    ASSERT_FAILS(sigaltstack(&(stack_t){stack, 77, STACK_BYTES}, NULL), EINVAL);
    give_stack(0, SS_DISABLE);
}

CONFORMANCE(a_jump_leaves_the_alternate_stack)
{
    give_stack(STACK_BYTES, 0);
    jump_through_nested_handlers(SA_ONSTACK, SA_ONSTACK);
    jump_through_nested_handlers(SA_ONSTACK, 0);
    jump = __longjmp_chk;
    CU_ASSERT(raise_and_land(SIGUSR1, true) && stack_flags() == 0);
    give_stack(0, SS_DISABLE);
}

SUITE(TEST(each_jump_restores_the_mask_if_it_was_saved),
      TEST(a_jump_outside_any_handler_takes_what_it_unblocks),
      TEST(a_jump_leaves_as_many_handlers_as_it_passes), TEST(a_jump_abandons_a_wait),
      TEST(a_handler_runs_on_the_alternate_stack_if_it_asks),
      TEST(a_small_or_self_disarming_stack_is_reported_as_such),
      TEST(a_jump_leaves_the_alternate_stack))
