/* When things happen: the order within an instant, jitter, granularity and CPU clocks. */
#include "rig.h"
#include "suite.h"

#include <pthread.h>
#include <signal.h>
#include <sys/time.h>
#include <unistd.h>

static pthread_t target;
static bool restless;
static uint64_t ticks_by_then;

static void *sample(void *unused)
{
    for (long tick = 1; tick <= 20; tick++) {
        if (restless)
            usleep(1);
        clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &(struct timespec){0, tick * 1000000},
                        NULL);
        pthread_kill(target, SIGPROF);
    }
    return unused;
}

static void be_sampled(void)
{
    pthread_t sampler;

    rig_handle(NULL);
    GUEST(target = pthread_self(); pthread_create(&sampler, NULL, sample, NULL));
    sim_spend(3 * MS);
    ticks_by_then = rig.counts[SIM_HANDLER_ENTERED];
    sim_sleep(27 * MS);
    GUEST(pthread_join(sampler, NULL));
}

static void a_tick_at_the_end_of_a_spend_lands_inside(void)
{
    rig_run((struct sim_os_config){0}, be_sampled);
    CU_ASSERT_EQUAL(ticks_by_then, 3);
    CU_ASSERT_EQUAL(rig.ticks[19].at_ns, 20 * MS);
    CU_ASSERT(rig.result.finished && rig.result.end_ns == 30 * MS);
    rig_run((struct sim_os_config){.latency_ns = 1 * MS}, be_sampled);
    CU_ASSERT(ticks_by_then == 2 && rig.ticks[1].at_ns == 3 * MS);
}

static bool ticks_match(const struct rig *other)
{
    for (int i = 0; i < 20; i++)
        if (rig.ticks[i].at_ns != other->ticks[i].at_ns)
            return false;
    return true;
}

static void jitter_is_bounded_and_depends_on_the_seed_alone(void)
{
    struct sim_os_config config = {.seed = 1, .jitter_ns = 300 * US};

    rig_run(config, be_sampled);
    for (uint64_t i = 0; i < 20; i++)
        CU_ASSERT(rig.ticks[i].at_ns - (i + 1) * MS <= 300 * US);

    struct rig first = rig;
    restless = true;
    rig_run(config, be_sampled);
    restless = false;
    CU_ASSERT(ticks_match(&first));
    config.seed = 2;
    rig_run(config, be_sampled);
    CU_ASSERT_FALSE(ticks_match(&first));
}

static void start_cpu_ticks(void)
{
    rig_handle(NULL);
    GUEST(setitimer(ITIMER_PROF, &(struct itimerval){{0, 1000}, {0, 1000}}, NULL));
}

static void work_and_rest(void)
{
    sim_spend(1500 * US);
    sim_sleep(10 * MS);
    sim_spend(1500 * US);
}

static void work_and_rest_on_the_process_clock(void)
{
    start_cpu_ticks();
    work_and_rest();
}

static void a_cpu_timer_stands_still_in_a_sleep(void)
{
    rig_run((struct sim_os_config){0}, work_and_rest_on_the_process_clock);
    CU_ASSERT_EQUAL(rig.counts[SIM_HANDLER_ENTERED], 3);
    CU_ASSERT(rig.ticks[0].at_ns == 1 * MS && rig.ticks[1].at_ns == 12 * MS &&
              rig.ticks[2].at_ns == 13 * MS);
}

static void work(void)
{
    sim_spend(8 * MS);
}

static void work_on_the_process_clock(void)
{
    start_cpu_ticks();
    work();
}

static void granularity_delays_a_timer_and_merges_its_overruns(void)
{
    rig_run((struct sim_os_config){.granularity_ns = 4 * MS}, work_on_the_process_clock);
    CU_ASSERT(rig.counts[SIM_SIGNAL_RAISED] == 8 && rig.counts[SIM_SIGNAL_MERGED] == 6);
    CU_ASSERT(rig.ticks[0].at_ns == 4 * MS && rig.ticks[1].at_ns == 8 * MS);
}

static void work_on_two_threads(void)
{
    struct sim_thread *a = rig_spawn("a", work), *b = rig_spawn("b", work);

    start_cpu_ticks();
    sim_thread_join(a);
    sim_thread_join(b);
}

static unsigned ticks_of(uint32_t thread_id)
{
    unsigned count = 0;

    for (uint64_t i = 0; i < rig.counts[SIM_HANDLER_ENTERED]; i++)
        count += rig.ticks[i].thread_id == thread_id;
    return count;
}

static void two_busy_threads_double_the_process_clock_and_share_its_ticks(void)
{
    rig_run((struct sim_os_config){.seed = 1}, work_on_two_threads);
    CU_ASSERT_EQUAL(rig.ticks[0].at_ns, 500 * US);
    CU_ASSERT(ticks_of(1) > 0 && ticks_of(2) > 0 && ticks_of(1) + ticks_of(2) == 16);
    rig_run((struct sim_os_config){.signal_first = true}, work_on_two_threads);
    CU_ASSERT_EQUAL(ticks_of(1), 16);
}

static void work_and_rest_on_the_thread_clock(void)
{
    struct sim_thread *other = rig_spawn("other", work);
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGPROF};
    struct timespec own, process;
    clockid_t clock;
    timer_t timer;

    rig_handle(NULL);
    sim_guest_enter();
    event._sigev_un._tid = gettid();
    pthread_getcpuclockid(pthread_self(), &clock);
    timer_create(clock, &event, &timer);
    timer_settime(timer, 0, &(struct itimerspec){{0, 1000000}, {0, 1000000}}, NULL);
    sim_guest_leave();
    work_and_rest();
    GUEST(clock_gettime(CLOCK_THREAD_CPUTIME_ID, &own);
          clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &process));
    CU_ASSERT(own.tv_nsec == 3 * MS && process.tv_nsec == 11 * MS);
    sim_thread_join(other);
}

static void a_thread_clock_counts_only_its_thread(void)
{
    rig_run((struct sim_os_config){0}, work_and_rest_on_the_thread_clock);
    CU_ASSERT(rig.counts[SIM_SIGNAL_RAISED] == 3 && ticks_of(0) == 3);
}

enum {
    CROWD = 2000
};

static uint64_t last_woken_ns, woken_in_order;

static void sleep_by_id(void)
{
    /* 7 and 2000 share no factor, so every thread has a time of its own. */
    uint64_t ns = (uint64_t)sim_thread_id(sim_thread_self()) * 7 % CROWD + 1;

    sim_sleep(ns);
    woken_in_order += sim_now() == ns && ns == last_woken_ns + 1;
    last_woken_ns = ns;
}

static void spawn_a_crowd(void)
{
    static struct sim_thread *threads[CROWD];

    for (int i = 0; i < CROWD; i++)
        threads[i] = rig_spawn("one of many", sleep_by_id);
    for (int i = 0; i < CROWD; i++)
        sim_thread_join(threads[i]);
}

static void two_thousand_threads_wake_in_order(void)
{
    rig_run((struct sim_os_config){0}, spawn_a_crowd);
    CU_ASSERT_EQUAL(woken_in_order, CROWD);
    CU_ASSERT(rig.counts[SIM_THREAD_STARTED] == CROWD + 1 &&
              rig.counts[SIM_THREAD_ENDED] == CROWD + 1);
}

static void take_the_pulse(void)
{
    uint64_t before = sim_os_pulse();

    sim_step("step");
    CU_ASSERT(before > 0 && sim_os_pulse() > before);
}

static void the_pulse_grows_only_in_a_run(void)
{
    rig_run((struct sim_os_config){0}, take_the_pulse);
    CU_ASSERT(sim_os_pulse() == 0 && !sim_thread_self());
}

SUITE(TEST(a_tick_at_the_end_of_a_spend_lands_inside),
      TEST(jitter_is_bounded_and_depends_on_the_seed_alone),
      TEST(a_cpu_timer_stands_still_in_a_sleep),
      TEST(granularity_delays_a_timer_and_merges_its_overruns),
      TEST(two_busy_threads_double_the_process_clock_and_share_its_ticks),
      TEST(a_thread_clock_counts_only_its_thread), TEST(two_thousand_threads_wake_in_order),
      TEST(the_pulse_grows_only_in_a_run))
