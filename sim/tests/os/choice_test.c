/* Each move that a chooser can make. */
#include "rig.h"
#include "suite.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static char story[16];

static void tell(char letter)
{
    story[strlen(story)] = letter;
}

/* Departures from the default schedule, taken in order, each as soon as it is offered. */
struct departure {
    const char *at;
    enum sim_move move;
};

static size_t follow_plan(void *data, const struct sim_choice *choice)
{
    const struct departure **next = data;

    CU_ASSERT_FALSE(choice->options[0].preempts);
    for (size_t i = 1; (*next)->at && i < choice->count; i++) {
        if (choice->options[i].move == (*next)->move && strcmp(choice->what, (*next)->at) == 0) {
            CU_ASSERT_EQUAL(choice->options[i].preempts,
                            choice->point != SIM_AT_WAIT || (*next)->move != SIM_RUN);
            ++*next;
            return i;
        }
    }
    return 0;
}

static const char *story_of(void (*host)(void), const struct departure *plan)
{
    memset(story, 0, sizeof story);
    rig_run((struct sim_os_config){.choose = plan ? follow_plan : NULL, .chooser = &plan}, host);
    CU_ASSERT(rig.result.finished && (!plan || !plan->at));
    return story;
}

#define ASSERT_STORY(expected, host, ...) \
    CU_ASSERT_STRING_EQUAL(story_of(host, (struct departure[]){__VA_ARGS__, {0}}), expected)
#define ASSERT_DEFAULT_STORY(expected, host)                \
    CU_ASSERT_STRING_EQUAL(story_of(host, NULL), expected); \
    ASSERT_STORY(expected, host, {0})

static void tell_name(void)
{
    tell(*sim_thread_name(sim_thread_self()));
}

static void step_beside_two(void)
{
    struct sim_thread *a = rig_spawn("a", tell_name), *b = rig_spawn("b", tell_name);

    sim_step("push");
    tell_name();
    sim_thread_join(a);
    sim_thread_join(b);
}

static void a_preempted_thread_goes_to_the_front(void)
{
    ASSERT_DEFAULT_STORY("mab", step_beside_two);
    ASSERT_STORY("amb", step_beside_two, {"push", SIM_RUN});
    ASSERT_STORY("mba", step_beside_two, {"a join", SIM_RUN});
}

static struct sim_thread *allocator;

static void tell_signal(int signal)
{
    (void)signal;
    tell('!');
}

static void signal_soon(void)
{
    sim_spend(1 * MS);
    sim_signal_send(allocator, SIGPROF);
}

static void allocate_beside_a_sender(void)
{
    struct sim_thread *sender = rig_spawn("sender", signal_soon);
    void *volatile block;

    allocator = sim_thread_self();
    rig_handle(tell_signal);
    sim_spend(1 * MS);
    tell('a');
    GUEST(block = malloc(1); tell('b'); free(block); tell('c'));
    sim_sleep(0);
    sim_thread_join(sender);
}

static void a_signal_can_land_inside_malloc_or_be_put_off(void)
{
    ASSERT_DEFAULT_STORY("abc!", allocate_beside_a_sender);
    ASSERT_STORY("a!bc", allocate_beside_a_sender, {"malloc", SIM_CLOCK});
    ASSERT_STORY("abc!", allocate_beside_a_sender, {"malloc", SIM_CLOCK}, {"malloc", SIM_DELAY});
    ASSERT_STORY("ab!c", allocate_beside_a_sender, {"malloc", SIM_CLOCK}, {"malloc", SIM_DELAY},
                 {"free", SIM_DELIVER});
}

static void tell_error(int error)
{
    tell((char)(error == ETIMEDOUT ? 't' : error == EINTR ? 'i' : '0'));
}

static void wait_twice(void)
{
    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    pthread_cond_t condition = PTHREAD_COND_INITIALIZER;

    sim_guest_enter();
    pthread_mutex_lock(&mutex);
    tell_error(
        pthread_cond_clockwait(&condition, &mutex, CLOCK_MONOTONIC, &(struct timespec){1, 0}));
    pthread_mutex_unlock(&mutex);
    tell_error(usleep(5) ? errno : 0);
    sim_guest_leave();
}

static void waits_can_end_for_no_reason(void)
{
    ASSERT_DEFAULT_STORY("t0", wait_twice);
    ASSERT_STORY("0i", wait_twice, {"pthread_cond_clockwait", SIM_SPURIOUS},
                 {"usleep", SIM_INTERRUPT});
    CU_ASSERT_EQUAL(rig.result.end_ns, 0);
}

static atomic_bool flag;
static unsigned spins, spinning_choices;
static useconds_t setter_delay_us;
static bool yields;

static void *set_flag(void *unused)
{
    usleep(setter_delay_us);
    atomic_store(&flag, true);
    return unused;
}

static void *spin(void *unused)
{
    while (!atomic_load(&flag))
        spins += yields ? sched_yield() == 0 : 1;
    return unused;
}

static void spin_beside_a_setter(void)
{
    pthread_t setter;

    memset(&flag, 0, sizeof flag); /* which is no point */
    spins = 0;
    pthread_create(&setter, NULL, set_flag, NULL);
    spin(NULL);
    pthread_join(setter, NULL);
}

static size_t count_spinning(void *data, const struct sim_choice *choice)
{
    (void)data;
    spinning_choices += choice->spinning;
    CU_ASSERT(!choice->spinning || choice->options[0].thread != choice->thread);
    return 0;
}

static void a_spinning_thread_gives_way(void)
{
    rig_run_guest((struct sim_os_config){.choose = count_spinning}, spin_beside_a_setter);
    CU_ASSERT(spins == 198 && spinning_choices == 1); /* pthread_create is the first point of 200 */
    rig_run_guest((struct sim_os_config){0}, spin_beside_a_setter);
    CU_ASSERT_EQUAL(spins, 99998);
    yields = true;
    rig_run_guest((struct sim_os_config){0}, spin_beside_a_setter);
    yields = false;
    CU_ASSERT_EQUAL(spins, 1);
}

static void spin_on_two_threads(void)
{
    pthread_t other;

    flag = false;
    pthread_create(&other, NULL, spin, NULL);
    spin_beside_a_setter();
    pthread_join(other, NULL);
}

static void spinning_lets_time_pass(void)
{
    setter_delay_us = 7;
    rig_run_guest((struct sim_os_config){0}, spin_beside_a_setter);
    CU_ASSERT(rig.result.finished && rig.result.end_ns == 7 * US);
    rig_run_guest((struct sim_os_config){0}, spin_on_two_threads);
    CU_ASSERT(rig.result.finished && rig.result.end_ns == 7 * US);
    setter_delay_us = 0;
}

void __sanitizer_cov_trace_pc(void);

static size_t count_blocks(void *count, const struct sim_choice *choice)
{
    *(unsigned *)count += choice->point == SIM_AT_BLOCK;
    return 0;
}

static void basic_blocks_are_points_only_on_request(void)
{
    for (unsigned wanted = 0; wanted <= 1; wanted++) {
        unsigned count = 0;

        rig_run_guest((struct sim_os_config){.choose = count_blocks,
                                             .chooser = &count,
                                             .block_points = wanted},
                      __sanitizer_cov_trace_pc);
        CU_ASSERT_EQUAL(count, wanted);
    }
}

SUITE(TEST(a_preempted_thread_goes_to_the_front),
      TEST(a_signal_can_land_inside_malloc_or_be_put_off), TEST(waits_can_end_for_no_reason),
      TEST(a_spinning_thread_gives_way), TEST(spinning_lets_time_pass),
      TEST(basic_blocks_are_points_only_on_request))
