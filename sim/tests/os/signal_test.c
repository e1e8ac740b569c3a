/* Raising, delivery, and what a handler sees and may not do. */
#include "rig.h"
#include "suite.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <ucontext.h>
#include <unistd.h>

static const struct sim_os_config plain, slow = {.latency_ns = 2500 * US};

static void tick_self(void)
{
    sim_signal_send(sim_thread_self(), SIGPROF);
}

static void start_wall_ticks(void)
{
    timer_t timer;

    rig_handle(NULL);
    GUEST(timer_create(CLOCK_MONOTONIC, &(struct sigevent){.sigev_signo = SIGPROF}, &timer);
          timer_settime(timer, 0, &(struct itimerspec){{0, 1000000}, {0, 1000000}}, NULL));
}

static void spend_under_ticks(void)
{
    start_wall_ticks();
    sim_spend(7 * MS);
}

static void ticks_merge_while_one_is_in_flight(void)
{
    rig_run(slow, spend_under_ticks);
    CU_ASSERT(rig.ticks[0].at_ns == 3500 * US && rig.ticks[1].at_ns == 6500 * US);
    CU_ASSERT(rig.counts[SIM_SIGNAL_MERGED] == 4 && rig.result.signals_pending == 1);
}

static void (*last_action)(int);

static void change_the_action_in_flight(void)
{
    start_wall_ticks();
    sim_spend(1 * MS);
    GUEST(signal(SIGPROF, last_action));
    sim_spend(3 * MS);
}

static void the_action_is_looked_up_at_delivery(void)
{
    last_action = SIG_IGN;
    rig_run(slow, change_the_action_in_flight);
    CU_ASSERT(rig.result.finished && rig.counts[SIM_SIGNAL_DISCARDED] == 4);
    last_action = SIG_DFL;
    rig_run(slow, change_the_action_in_flight);
    CU_ASSERT(!rig.result.finished && rig.result.end_ns == 3500 * US);
    CU_ASSERT_STRING_EQUAL(rig.texts[SIM_DEFAULT_ACTION],
                           "SIGPROF reached 'main' with no handler installed, and its default "
                           "action kills the process");
}

static void nap(void)
{
    sim_sleep(2 * MS);
}

static void leave_ticks_to_a_sleeper(void)
{
    start_wall_ticks();
    sim_thread_join(rig_spawn("app", nap));
    sim_sleep(1 * MS);
}

static void with_nobody_busy_a_process_signal_prefers_the_vm(void)
{
    rig_run(plain, leave_ticks_to_a_sleeper);
    CU_ASSERT_EQUAL(rig.counts[SIM_HANDLER_ENTERED], 3);
    CU_ASSERT(rig.ticks[0].thread_id == 1 && rig.ticks[1].thread_id == 1 &&
              rig.ticks[2].thread_id == 0);
}

static void work(void)
{
    sim_spend(4 * MS);
}

static bool has_helper;

static void sleep_beside_a_worker(void)
{
    struct sim_thread *helper = has_helper ? rig_spawn("helper", work) : NULL;
    struct sim_thread *sleeper = rig_spawn("sleeper", nap), *worker = rig_spawn("worker", work);

    if (helper)
        sim_thread_set_aside(helper);
    start_wall_ticks();
    sim_sleep(1 * MS);
    sim_thread_join(worker);
    sim_thread_join(sleeper);
    if (helper)
        sim_thread_join(helper);
}

static void a_wall_clock_signal_goes_to_the_main_thread_though_it_sleeps(void)
{
    for (uint32_t helpers = 0; helpers < 2; helpers++) {
        has_helper = helpers;
        rig_run(plain, sleep_beside_a_worker);
        CU_ASSERT(rig.ticks[0].thread_id == 0 && rig.ticks[1].thread_id == 1 + helpers);
        CU_ASSERT(rig.ticks[2].thread_id == 2 + helpers && rig.ticks[3].thread_id == 2 + helpers);
    }
}

static void queue_until_refused(void)
{
    sigset_t set;

    sigfillset(&set);
    sigprocmask(SIG_BLOCK, &set, NULL);
    while (raise(SIGRTMIN + 2) == 0)
        continue;
    CU_ASSERT_EQUAL(errno, EAGAIN);
}

static void raise_a_realtime_signal(void)
{
    raise(SIGRTMIN + 2);
}

static void realtime_signals_have_a_limit_and_names(void)
{
    rig_run_guest(plain, queue_until_refused);
    CU_ASSERT(rig.result.finished && rig.counts[SIM_SIGNAL_DISCARDED] == 16384);
    rig_run_guest(plain, raise_a_realtime_signal);
    CU_ASSERT_PTR_NOT_NULL(strstr(rig.texts[SIM_DEFAULT_ACTION], "SIGRTMIN+2 reached 'main'"));
    CU_ASSERT_STRING_EQUAL(sim_signal_name(SIGRTMIN), "SIGRTMIN");
    CU_ASSERT_STRING_EQUAL(sim_signal_name(32), "SIG32");
}

static void *doze(void *unused)
{
    usleep(1000);
    return unused;
}

static void signal_a_thread_before_and_after_its_end(void)
{
    pthread_t thread;

    rig_handle(NULL);
    sim_guest_enter();
    pthread_create(&thread, NULL, doze, NULL);
    pthread_kill(thread, SIGPROF);
    pthread_join(thread, NULL);
    CU_ASSERT_EQUAL(pthread_kill(thread, SIGPROF), ESRCH);
    sim_guest_leave();
}

static void a_thread_that_ends_takes_no_more_signals(void)
{
    rig_run(slow, signal_a_thread_before_and_after_its_end);
    CU_ASSERT(rig.counts[SIM_SIGNAL_RAISED] == 1 && rig.counts[SIM_SIGNAL_DISCARDED] == 1);
    CU_ASSERT(rig.result.finished && rig.counts[SIM_DEAD_THREAD_SIGNALLED] == 1);
    CU_ASSERT_STRING_EQUAL(rig.texts[SIM_DEAD_THREAD_SIGNALLED], "main/thread-1");
}

static void hold_ticks(void)
{
    rig_handle(NULL);
    sim_signals_hold(true);
    tick_self();
    sim_spend(1 * MS);
    tick_self();
    sim_signals_hold(false);
}

static void held_signals_merge_and_come_on_release(void)
{
    rig_run(slow, hold_ticks);
    CU_ASSERT(rig.counts[SIM_HANDLER_ENTERED] == 1 && rig.ticks[0].at_ns == 1 * MS);
}

static void check_registers(int signal, siginfo_t *info, void *context)
{
    const greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    const struct sim_cpu *cpu = sim_thread_cpu(sim_thread_self());
    pthread_attr_t attributes;
    void *low;
    size_t bytes;

    CU_ASSERT(signal == SIGPROF && info->si_signo == SIGPROF &&
              sim_thread_in_handler(sim_thread_self()));
    CU_ASSERT(registers[REG_RIP] == 11 && registers[REG_RBP] == 22 &&
              registers[REG_RSP] == (greg_t)cpu->sp);
    pthread_getattr_np(pthread_self(), &attributes);
    pthread_attr_getstack(&attributes, &low, &bytes);
    CU_ASSERT((uintptr_t)low == cpu->stack_low && bytes == 128 << 10);
}

static void tick_with_registers(void)
{
    struct sim_cpu *cpu = sim_thread_cpu(sim_thread_self());

    cpu->pc = 11;
    cpu->fp = 22;
    GUEST(sigaction(SIGPROF,
                    &(struct sigaction){.sa_sigaction = check_registers, .sa_flags = SA_SIGINFO},
                    NULL));
    tick_self();
}

static void spawn_and_tick(void)
{
    sim_thread_join(rig_spawn("app", tick_with_registers));
}

static void a_handler_sees_the_simulated_registers_and_stack(void)
{
    rig_run(plain, spawn_and_tick);
    CU_ASSERT_EQUAL(rig.counts[SIM_HANDLER_ENTERED], 1);
}

static void misbehave(int signal)
{
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    void *volatile block = malloc((size_t)signal);

    free(block);
    pthread_mutex_lock(&mutex);
    pthread_mutex_unlock(&mutex);
    errno = EINTR;
}

static void (*chosen_handler)(int);

static void tick_once(void)
{
    rig_handle(chosen_handler);
    GUEST(errno = EINTR; raise(SIGPROF); CU_ASSERT_EQUAL(errno, EINTR));
}

static void a_handler_that_locks_allocates_or_sets_errno_is_reported(void)
{
    chosen_handler = misbehave;
    rig_run(plain, tick_once);
    CU_ASSERT(rig.counts[SIM_HANDLER_ALLOCATED] == 2 && rig.counts[SIM_HANDLER_LEFT] == 1);
    CU_ASSERT_STRING_EQUAL(rig.texts[SIM_HANDLER_LOCKED], "pthread_mutex_lock");
}

static void call_the_guest(void *data, const struct sim_os_event *event)
{
    (void)data;
    if (event->kind == SIM_HANDLER_LEFT)
        GUEST(misbehave(1); errno = EDOM);
}

static size_t choose_outside_handlers(void *data, const struct sim_choice *choice)
{
    (void)data;
    CU_ASSERT_FALSE(sim_thread_in_handler(choice->thread));
    return 0;
}

static void the_host_may_call_the_guest_from_an_event_unseen(void)
{
    chosen_handler = NULL;
    rig_run((struct sim_os_config){.on_event = call_the_guest, .choose = choose_outside_handlers},
            tick_once);
    CU_ASSERT_EQUAL(rig.counts[SIM_HANDLER_ALLOCATED] + rig.counts[SIM_HANDLER_LOCKED] +
                        rig.counts[SIM_HANDLER_LEFT],
                    0);
    CU_ASSERT(rig.result.finished && rig.result.resources == 0);
}

static int early_calls;

static void count_early(int signal)
{
    early_calls += signal == SIGUSR2;
}

static void raise_and_ignore(void)
{
    raise(SIGUSR2);
    signal(SIGUSR2, SIG_IGN);
}

static void each_run_starts_from_the_real_dispositions(void)
{
    signal(SIGUSR2, count_early);
    rig_run_guest(plain, raise_and_ignore);
    rig_run_guest(plain, raise_and_ignore);
    CU_ASSERT(early_calls == 2 && signal(SIGUSR2, SIG_DFL) == count_early);
}

SUITE(TEST(ticks_merge_while_one_is_in_flight), TEST(the_action_is_looked_up_at_delivery),
      TEST(with_nobody_busy_a_process_signal_prefers_the_vm),
      TEST(a_wall_clock_signal_goes_to_the_main_thread_though_it_sleeps),
      TEST(realtime_signals_have_a_limit_and_names), TEST(a_thread_that_ends_takes_no_more_signals),
      TEST(held_signals_merge_and_come_on_release),
      TEST(a_handler_sees_the_simulated_registers_and_stack),
      TEST(a_handler_that_locks_allocates_or_sets_errno_is_reported),
      TEST(the_host_may_call_the_guest_from_an_event_unseen),
      TEST(each_run_starts_from_the_real_dispositions))
