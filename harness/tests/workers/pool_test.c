#include "sim/memory.h"
#include "suite.h"
#include "workers/pool.h"

#include <errno.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static struct sim_text story;

static bool tell(void *data, size_t job, const struct pool_result *result)
{
    (void)data;
    sim_text_printf(&story, "%zu [%s|%s] ", job, sim_text_string(&result->reply),
                    sim_text_string(&result->log));
    sim_text_printf(&story, "%s\n", result->end == POOL_DONE ? "finished" : result->how.items);
    return true;
}

static void assert_story(struct pool pool, const char *wanted)
{
    pool.collect = tell;
    pool.data = &pool;
    pool_run(&pool);
    CU_ASSERT_STRING_EQUAL(sim_text_string(&story), wanted);
    sim_text_free(&story);
}

static int baton[2];

/* Job 0 waits for job 2, which with two workers starts only once job 1 has ended. */
static void finish_out_of_order(void *data, size_t job, struct sim_text *reply)
{
    char byte = 0;

    (void)data;
    if (job == 1 || (job == 0 ? read(baton[0], &byte, 1) : write(baton[1], &byte, 1)) == 1)
        sim_text_printf(reply, "reply %zu", job);
    fprintf(job == 0 ? stdout : stderr, "log %zu", job);
}

static void results_come_in_order_of_job(void)
{
    CU_ASSERT_FATAL(pipe(baton) == 0);
    assert_story((struct pool){.job_count = 3, .worker_count = 2, .work = finish_out_of_order},
                 "0 [reply 0|log 0] finished\n"
                 "1 [reply 1|log 1] finished\n"
                 "2 [reply 2|log 2] finished\n");
}

static void end_badly(void *data, size_t job, struct sim_text *reply)
{
    (void)data;
    (void)reply;
    if (job == 0)
        raise(SIGKILL);
    if (job < 3)
        _exit(job == 1 ? 0 : 66);
}

static void a_death_fails_only_its_job(void)
{
    assert_story((struct pool){.job_count = 4, .work = end_badly},
                 "0 [|] was killed by signal 9 (Killed)\n"
                 "1 [|] ended abnormally, with status 0\n"
                 "2 [|] ended abnormally, with status 66\n"
                 "3 [|] finished\n");
}

static void wait_for_ever(void *data, size_t job, struct sim_text *reply)
{
    (void)data;
    (void)job;
    (void)reply;
    pause();
}

static void a_hang_is_timed_out(void)
{
    assert_story((struct pool){.job_count = 1, .timeout_ns = 1000000, .work = wait_for_ever},
                 "0 [|] took longer than the --timeout of 1ms\n");
}

static void flood_then_wait(void *data, size_t job, struct sim_text *reply)
{
    if (job > 0)
        wait_for_ever(data, job, reply);
    sim_text_printf(reply, "%*s", 3000000, "");
    fputs(reply->items, stderr);
}

static bool weigh_and_stop(void *data, size_t job, const struct pool_result *result)
{
    (void)job;
    ++*(int *)data;
    CU_ASSERT_EQUAL(result->reply.count, 3000000);
    CU_ASSERT(result->log.count >= 1000000 && result->log.count < 2000000);
    return false;
}

static void long_replies_are_whole_and_dropped_jobs_are_reaped(void)
{
    int collected = 0;

    pool_run(&(struct pool){.job_count = 9,
                            .worker_count = 3,
                            .work = flood_then_wait,
                            .collect = weigh_and_stop,
                            .data = &collected});
    CU_ASSERT_EQUAL(collected, 1);
    CU_ASSERT(wait(NULL) < 0 && errno == ECHILD);
}

SUITE(TEST(results_come_in_order_of_job), TEST(a_death_fails_only_its_job),
      TEST(a_hang_is_timed_out), TEST(long_replies_are_whole_and_dropped_jobs_are_reaped))
