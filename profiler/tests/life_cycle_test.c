/* Real threads and real signals. Nothing here depends on how many ticks fall, or when. */
#include "suite.h"

#include "profcore.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#define WORKERS 3

struct rig {
    bool cpu_time;
    struct prof_isolate *isolate;
    struct prof_thread *thread;
    uint64_t samples, logged; /* under the isolate's lock */
    atomic_bool done;
};

static void count_sample(void *data, const struct prof_sample *sample)
{
    ((struct rig *)data)->samples += sample->cause == PROF_BY_TICK;
}

static void count_logged(void *data, const struct prof_raw_tick *tick)
{
    (void)tick;
    ((struct rig *)data)->logged++;
}

static void create(struct rig *rig, bool cpu_time)
{
    struct prof_options options = {
        .interval_ns = 100000, .cpu_time = cpu_time, .on_sample = count_sample, .data = rig};

    rig->cpu_time = cpu_time;
    CU_ASSERT_FATAL(prof_isolate_create(&options, &rig->isolate) == PROF_OK);
}

static enum prof_error attach(struct rig *rig, struct prof_thread **thread)
{
    return prof_thread_attach(rig->isolate, &(struct prof_thread_fields){0}, thread);
}

static uint64_t count(const struct rig *rig, enum prof_counter counter)
{
    return prof_counter(rig->isolate, counter);
}

static void await_more(const struct rig *rig, enum prof_counter counter)
{
    for (uint64_t goal = count(rig, counter) + 2; count(rig, counter) < goal;)
        continue;
}

static uint64_t stop(struct rig *rig, const char *title)
{
    struct prof_profile *profile = NULL;

    CU_ASSERT_FATAL(prof_profile_stop(rig->isolate, title, &profile) == PROF_OK);
    CU_ASSERT_EQUAL(prof_profile_info(profile)->cpu_time, rig->cpu_time);
    uint64_t hits = prof_profile_info(profile)->hit_count;
    prof_profile_free(profile);
    return hits;
}

static void audit_and_destroy(struct rig *rig)
{
    prof_thread_detach(rig->thread);
    CU_ASSERT_EQUAL(count(rig, PROF_SIGNALS), count(rig, PROF_QUEUED) +
                                                  count(rig, PROF_LOST_RING_FULL) +
                                                  count(rig, PROF_LOST_LATE));
    CU_ASSERT(count(rig, PROF_SENT_BY_PROCESSOR) + count(rig, PROF_SENT_BY_SAMPLER) <=
              count(rig, PROF_SIGNALS) + count(rig, PROF_LOST_UNANSWERED));
    CU_ASSERT_EQUAL(count(rig, PROF_QUEUED), count(rig, PROF_RESOLVED));
    CU_ASSERT_EQUAL(count(rig, PROF_QUEUED), rig->samples);
    CU_ASSERT_EQUAL(count(rig, PROF_LOGGED), rig->logged);
    prof_isolate_destroy(rig->isolate);
}

static void both_clocks_tick_and_a_stop_keeps_every_tick(void)
{
    for (int cpu_time = 0; cpu_time < 2; cpu_time++) {
        struct rig rig = {0};

        create(&rig, cpu_time);
        prof_profile_start(rig.isolate, "p", NULL);
        CU_ASSERT_FATAL(attach(&rig, &rig.thread) == PROF_OK);
        errno = EDOM;
        await_more(&rig, PROF_QUEUED);
        CU_ASSERT_EQUAL(errno, EDOM);
        uint64_t hits = stop(&rig, "p");
        CU_ASSERT_EQUAL(hits, count(&rig, PROF_QUEUED));
        CU_ASSERT_EQUAL(count(&rig, PROF_SENT_BY_PROCESSOR) == 0, cpu_time);
        audit_and_destroy(&rig);
    }
}

/* The profiler's thread must still drain: the ring would hold only two of these ticks. */
static void a_timer_ticks_on_the_wall_clock(void)
{
    struct rig rig = {0};
    struct prof_options options = {
        .by_timer = true, .ring_ticks = 2, .on_sample = count_sample, .data = &rig};

    CU_ASSERT_FATAL(prof_isolate_create(&options, &rig.isolate) == PROF_OK);
    CU_ASSERT_FATAL(attach(&rig, &rig.thread) == PROF_OK);
    prof_profile_start(rig.isolate, "p", NULL);
    while (count(&rig, PROF_RESOLVED) < 5)
        usleep(1000);

    uint64_t hits = stop(&rig, "p");
    CU_ASSERT_EQUAL(hits, count(&rig, PROF_QUEUED));
    CU_ASSERT_EQUAL(count(&rig, PROF_SENT_BY_PROCESSOR), 0);
    audit_and_destroy(&rig);
}

static void the_parts_of_a_taken_profile_abut_and_hold_every_tick(void)
{
    struct rig rig = {0};
    struct prof_profile *part = NULL;
    uint64_t hits = 0, end_ns = 0;

    create(&rig, false);
    CU_ASSERT_FATAL(attach(&rig, &rig.thread) == PROF_OK);
    CU_ASSERT_EQUAL(prof_profile_take(rig.isolate, "p", &part), PROF_NOT_STARTED);
    prof_profile_start(rig.isolate, "p",
                       &(struct prof_profile_options){.max_samples = PROF_ALL_SAMPLES});
    /* Without a pause, so that ticks land inside the call. */
    for (uint64_t queued = 0; queued < 50; sched_yield()) {
        queued = count(&rig, PROF_QUEUED);
        CU_ASSERT_FATAL(prof_profile_take(rig.isolate, "p", &part) == PROF_OK);

        const struct prof_profile_info *info = prof_profile_info(part);
        hits += info->hit_count;
        CU_ASSERT(hits >= queued && info->listed_count == info->hit_count);
        CU_ASSERT(!end_ns || info->start_ns == end_ns);
        end_ns = info->end_ns;
        prof_profile_free(part);
    }
    hits += stop(&rig, "p");
    CU_ASSERT_EQUAL(hits, count(&rig, PROF_QUEUED));
    audit_and_destroy(&rig);
}

static void the_log_and_a_profile_hand_over(void)
{
    struct rig rig = {0};

    create(&rig, false);
    CU_ASSERT_FATAL(attach(&rig, &rig.thread) == PROF_OK);
    prof_log_start(rig.isolate, count_logged, &rig);
    CU_ASSERT_EQUAL(prof_log_start(rig.isolate, count_logged, &rig), PROF_ALREADY_STARTED);
    await_more(&rig, PROF_SENT_BY_SAMPLER);
    prof_profile_start(rig.isolate, "p", NULL);
    uint64_t sent = count(&rig, PROF_SENT_BY_SAMPLER);
    await_more(&rig, PROF_SENT_BY_PROCESSOR);
    CU_ASSERT_EQUAL(count(&rig, PROF_SENT_BY_SAMPLER), sent);
    stop(&rig, "p");
    await_more(&rig, PROF_LOGGED);
    prof_profile_start(rig.isolate, "p", NULL);
    prof_log_stop(rig.isolate);
    await_more(&rig, PROF_QUEUED);
    CU_ASSERT(stop(&rig, "p") >= 2);
    audit_and_destroy(&rig);
}

static void *come_and_go(void *data)
{
    struct rig *rig = data;
    struct prof_thread *thread;
    struct prof_code code = {.start = 0x1000, .size = 1, .function.name = "f"};

    while (!atomic_load(&rig->done) && attach(rig, &thread) == PROF_OK) {
        prof_code_created(rig->isolate, &code);
        sched_yield();
        prof_thread_detach(thread);
    }
    return NULL;
}

static void threads_come_and_go_across_starts_and_stops(void)
{
    struct rig rig = {0};
    pthread_t workers[WORKERS];

    create(&rig, false);
    CU_ASSERT_FATAL(attach(&rig, &rig.thread) == PROF_OK);
    for (int i = 0; i < WORKERS; i++)
        CU_ASSERT_FATAL(pthread_create(&workers[i], NULL, come_and_go, &rig) == 0);
    for (int round = 0; round < 30; round++) {
        prof_profile_start(rig.isolate, "p", NULL);
        if (round % 2)
            prof_log_start(rig.isolate, count_logged, &rig);
        await_more(&rig, PROF_QUEUED);
        stop(&rig, "p");
        prof_log_stop(rig.isolate);
    }
    atomic_store(&rig.done, true);
    for (int i = 0; i < WORKERS; i++)
        pthread_join(workers[i], NULL);
    audit_and_destroy(&rig);
}

static void programs_own(int signal)
{
    (void)signal;
}

static bool handler_is(void (*handler)(int))
{
    struct sigaction action;

    return sigaction(SIGPROF, NULL, &action) == 0 && action.sa_handler == handler;
}

static void the_handler_stays_only_while_some_isolate_needs_it(void)
{
    struct rig quiet = {0}, busy = {0};

    create(&quiet, false);
    create(&busy, false);
    CU_ASSERT_FATAL(attach(&quiet, &quiet.thread) == PROF_OK);
    signal(SIGPROF, programs_own);
    prof_profile_start(busy.isolate, "p", NULL);
    pthread_sigqueue(pthread_self(), SIGPROF, (union sigval){.sival_ptr = prof_signal_value()});
    CU_ASSERT_EQUAL(count(&quiet, PROF_LOST_LATE), 1);
    prof_profile_start(quiet.isolate, "p", NULL);
    stop(&busy, "p");
    CU_ASSERT_FALSE(handler_is(programs_own));
    stop(&quiet, "p");
    CU_ASSERT(handler_is(programs_own));

    signal(SIGPROF, SIG_DFL);
    prof_profile_start(quiet.isolate, "p", NULL);
    signal(SIGPROF, programs_own); /* one that comes later is not the library's to remove */
    stop(&quiet, "p");
    CU_ASSERT(handler_is(programs_own));

    signal(SIGPROF, SIG_DFL);
    prof_log_start(busy.isolate, count_logged, &busy);
    audit_and_destroy(&busy);
    CU_ASSERT(handler_is(SIG_IGN));
    audit_and_destroy(&quiet);
}

SUITE(TEST(both_clocks_tick_and_a_stop_keeps_every_tick), TEST(a_timer_ticks_on_the_wall_clock),
      TEST(the_parts_of_a_taken_profile_abut_and_hold_every_tick),
      TEST(the_log_and_a_profile_hand_over), TEST(threads_come_and_go_across_starts_and_stops),
      TEST(the_handler_stays_only_while_some_isolate_needs_it))
