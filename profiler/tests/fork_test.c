/* Real forks, while other threads are inside the library. Nothing here depends on when ticks fall.
 */
#include "suite.h"

#include "profcore.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

#define ROUNDS 10
#define HOUR_NS UINT64_C(3600000000000)

/* The thread that forks is in the first, and a worker in each. */
static struct prof_isolate *isolates[2];
static struct prof_thread *self;
static atomic_int workers_running;
static atomic_bool done;

static void *change_code(void *isolate)
{
    struct prof_code code = {.start = 0x1000, .size = 1, .function.name = "f"};
    struct prof_thread *thread = NULL;

    prof_thread_attach(isolate, &(struct prof_thread_fields){0}, &thread);
    atomic_fetch_add(&workers_running, 1);
    while (!atomic_load(&done)) {
        prof_code_created(isolate, &code);
        prof_code_freed(isolate, code.start);
        usleep(10);
    }
    prof_thread_detach(thread);
    return NULL;
}

static void await_ticks(void)
{
    for (uint64_t goal = prof_counter(isolates[0], PROF_QUEUED) + 2;
         prof_counter(isolates[0], PROF_QUEUED) < goal;)
        continue;
}

/* Says whether the profile ran, and has a hit for each tick that the isolate has ever had. */
static bool stop_with_every_tick(void)
{
    struct prof_profile *profile = NULL;
    bool whole = prof_profile_stop(isolates[0], "p", &profile) == PROF_OK &&
                 prof_profile_info(profile)->hit_count == prof_counter(isolates[0], PROF_QUEUED);

    prof_profile_free(profile);
    return whole;
}

static void destroy_all(void)
{
    prof_thread_detach(self);
    prof_isolate_destroy(isolates[0]);
    prof_isolate_destroy(isolates[1]);
}

static int status_of_child(bool (*child)(void))
{
    int status = -1;
    pid_t pid = fork();

    if (pid == 0)
        _exit(!child());
    CU_ASSERT_EQUAL(waitpid(pid, &status, 0), pid);
    return status;
}

static void fork_while_profiling(bool (*child)(void), int status)
{
    for (int cpu_time = 0; cpu_time < 2; cpu_time++) {
        struct prof_options options = {.interval_ns = 100000, .cpu_time = cpu_time};
        pthread_t workers[2];

        atomic_store(&done, false);
        atomic_store(&workers_running, 0);
        for (int i = 0; i < 2; i++) {
            CU_ASSERT_FATAL(prof_isolate_create(&options, &isolates[i]) == PROF_OK);
            CU_ASSERT_FATAL(prof_profile_start(isolates[i], "p", NULL) == PROF_OK);
            CU_ASSERT_FATAL(pthread_create(&workers[i], NULL, change_code, isolates[i]) == 0);
        }
        prof_thread_attach(isolates[0], &(struct prof_thread_fields){0}, &self);
        while (atomic_load(&workers_running) < 2)
            sched_yield();
        await_ticks();
        for (int round = 0; round < ROUNDS; round++)
            CU_ASSERT_EQUAL(status_of_child(child), status);
        await_ticks();
        CU_ASSERT(stop_with_every_tick());
        atomic_store(&done, true);
        pthread_join(workers[0], NULL);
        pthread_join(workers[1], NULL);
        destroy_all();
    }
}

static bool go_on_and_profile(void)
{
    struct prof_code code = {.start = 0x2000, .size = 1, .function.name = "g"};

    if (stop_with_every_tick() || prof_code_created(isolates[1], &code) != PROF_OK ||
        prof_profile_start(isolates[0], "p", NULL) != PROF_OK)
        return false;
    await_ticks();

    bool whole = stop_with_every_tick();

    destroy_all();
    return whole;
}

static void a_child_goes_on_and_takes_a_profile_of_its_own(void)
{
    fork_while_profiling(go_on_and_profile, 0);
}

static bool execute_and_return(void)
{
    return execl("/bin/sh", "sh", "-c", "exit 7", NULL) == 0;
}

static void the_program_that_a_child_executes_is_not_killed(void)
{
    fork_while_profiling(execute_and_return, W_EXITCODE(7, 0));
}

static bool execute_and_signal(void)
{
    return execl("/bin/sh", "sh", "-c", "kill -PROF $$", NULL) == 0;
}

static void that_program_has_the_default_action_even_after_a_stop(void)
{
    signal(SIGPROF, SIG_DFL);
    fork_while_profiling(execute_and_signal, W_EXITCODE(0, SIGPROF));
    CU_ASSERT_EQUAL(status_of_child(execute_and_signal), W_EXITCODE(0, SIGPROF));
}

static bool succeed(void)
{
    return true;
}

static void fork_in_callback(void *status, const struct prof_sample *sample)
{
    (void)sample;
    *(int *)status = status_of_child(succeed);
}

static struct prof_isolate *flushed;

static void flush(void)
{
    prof_isolate_flush(flushed);
}

static void a_callback_may_fork(void)
{
    int status = -1;

    CU_ASSERT_EQUAL(prof_isolate_create(&(struct prof_options){0}, &isolates[0]), PROF_OK);
    CU_ASSERT_EQUAL(prof_thread_attach(isolates[0], &(struct prof_thread_fields){0}, &self),
                    PROF_OK);
    prof_dump_stack(self, NULL, PROF_WALKER_AUTO, fork_in_callback, &status);
    CU_ASSERT_EQUAL(status, 0);
    prof_thread_detach(self);
    prof_isolate_destroy(isolates[0]);
}

static enum prof_supplied fork_in_supplier(void *status, struct prof_own_frames *frames,
                                           bool in_handler)
{
    (void)frames, (void)in_handler;
    *(int *)status = status_of_child(succeed);
    return PROF_SUPPLIED_ALL;
}

static void the_supplier_of_frames_may_fork(void)
{
    int status = -1;
    struct prof_options options = {.interval_ns = HOUR_NS};
    struct prof_thread_fields fields = {.supply_frames = fork_in_supplier, .data = &status};

    CU_ASSERT_FATAL(prof_isolate_create(&options, &isolates[0]) == PROF_OK);
    CU_ASSERT_EQUAL(prof_profile_start(isolates[0], "p", NULL), PROF_OK);
    CU_ASSERT_EQUAL(prof_thread_attach(isolates[0], &fields, &self), PROF_OK);
    CU_ASSERT_EQUAL(prof_sample_now(self, NULL), PROF_OK);
    CU_ASSERT_EQUAL(status, 0);
    CU_ASSERT(stop_with_every_tick());
    prof_thread_detach(self);
    prof_isolate_destroy(isolates[0]);
}

/* It runs first, so that the handlers are there before any isolate. */
static void the_programs_own_fork_handlers_may_call_the_library(void)
{
    CU_ASSERT_EQUAL(pthread_atfork(flush, flush, NULL), 0);
    CU_ASSERT_EQUAL(prof_isolate_create(&(struct prof_options){0}, &flushed), PROF_OK);
    CU_ASSERT_EQUAL(status_of_child(succeed), 0);
    prof_isolate_destroy(flushed);
    flushed = NULL;
}

SUITE(TEST(the_programs_own_fork_handlers_may_call_the_library), TEST(a_callback_may_fork),
      TEST(the_supplier_of_frames_may_fork), TEST(a_child_goes_on_and_takes_a_profile_of_its_own),
      TEST(the_program_that_a_child_executes_is_not_killed),
      TEST(that_program_has_the_default_action_even_after_a_stop))
