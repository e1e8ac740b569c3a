/* Answers that Linux leaves to the machine or to chance, and that a run must always give alike. */
#include "rig.h"
#include "suite.h"

#include <errno.h>
#include <pthread.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/times.h>
#include <unistd.h>

static const struct sim_os_config plain;
static uint64_t drawn;

static void draw(void)
{
    CU_ASSERT_EQUAL(getrandom(&drawn, sizeof drawn, 0), sizeof drawn);
}

static uint64_t drawn_with(uint64_t seed)
{
    rig_run_guest((struct sim_os_config){.seed = seed}, draw);
    return drawn;
}

static void entropy_follows_the_seed(void)
{
    uint64_t first = drawn_with(1);

    CU_ASSERT(drawn_with(2) != first && drawn_with(1) == first);
}

static void ask_for_favours(void)
{
    cpu_set_t cpus;

    CU_ASSERT(sysconf(_SC_NPROCESSORS_ONLN) == 8 && sched_getcpu() == 0);
    CU_ASSERT(sched_getaffinity(0, sizeof cpus, &cpus) == 0 && CPU_COUNT(&cpus) == 8);
    CU_ASSERT_EQUAL(pthread_setschedparam(pthread_self(), SCHED_FIFO, &(struct sched_param){1}),
                    EPERM);
    CU_ASSERT(setpriority(PRIO_PROCESS, 0, -1) == -1 && errno == EACCES);
    CU_ASSERT_EQUAL(nice(3), 3);
}

static void each_run_is_unprivileged_on_eight_cpus(void)
{
    int real_nice = getpriority(PRIO_PROCESS, 0);

    rig_run_guest(plain, ask_for_favours);
    rig_run_guest(plain, ask_for_favours);
    CU_ASSERT_EQUAL(getpriority(PRIO_PROCESS, 0), real_nice);
}

static void work(void)
{
    sim_spend(20 * MS);
}

static void read_accounts(void)
{
    struct rusage usage;
    struct tms spent;

    CU_ASSERT(getrusage(RUSAGE_SELF, &usage) == 0 && usage.ru_utime.tv_usec == 50000);
    CU_ASSERT(getrusage(RUSAGE_THREAD, &usage) == 0 && usage.ru_utime.tv_usec == 30000);
    CU_ASSERT(getrusage(RUSAGE_CHILDREN, &usage) == 0 && usage.ru_utime.tv_usec == 0);
    CU_ASSERT(times(&spent) == 7 && spent.tms_utime == 5 && spent.tms_stime == 0);
    CU_ASSERT_EQUAL(clock(), 50000);
}

static void work_beside_another(void)
{
    rig_spawn("other", work);
    sim_spend(30 * MS);
    sim_sleep(40 * MS);
    GUEST(read_accounts());
}

static void cpu_time_is_the_work_of_the_vm(void)
{
    rig_run(plain, work_beside_another);
}

static void *join_back(void *creator)
{
    return (void *)(intptr_t)pthread_join(*(pthread_t *)creator, NULL);
}

static void *join_a_joiner(void *result)
{
    pthread_t self = pthread_self(), other;

    pthread_create(&other, NULL, join_back, &self);
    pthread_join(other, result);
    return NULL;
}

static void join_in_a_circle(void)
{
    pthread_t thread;
    void *result = NULL;

    pthread_create(&thread, NULL, join_a_joiner, &result);
    usleep(1);
    pthread_join(thread, NULL);
    CU_ASSERT_EQUAL((intptr_t)result, EDEADLK);
}

static void the_second_of_two_mutual_joins_fails(void)
{
    rig_run_guest(plain, join_in_a_circle);
    CU_ASSERT(rig.result.finished);
}

static size_t list_calls(void *list, const struct sim_choice *choice)
{
    size_t length = strlen(list);

    if (choice->point == SIM_AT_CALL)
        snprintf((char *)list + length, 100 - length, "%s ", choice->what);
    return 0;
}

static void make_released_calls(void)
{
    pthread_rwlock_t rwlock;

    draw();
    getrusage(RUSAGE_SELF, &(struct rusage){0});
    prctl(PR_SET_NAME, "name");
    pthread_rwlock_init(&rwlock, NULL);
    drawn = (uint64_t)(times(NULL) + getppid() + sched_getcpu() + syscall(SYS_gettid));
    syscall(SYS_getuid);
    syscall(SYS_close, -1);
    syscall(SYS_futex, &drawn, 1, 1);
}

static void released_calls_pass_the_points_that_tokens_count(void)
{
    char list[100] = "";

    rig_run_guest((struct sim_os_config){.choose = list_calls, .chooser = list},
                  make_released_calls);
    CU_ASSERT_STRING_EQUAL(list, "syscall syscall futex ");
}

static double total;

/* What the linker makes of a call from another file. */
void own_accept(double amount) __asm__("accept");
void __wrap_accept(double amount);

void own_accept(double amount)
{
    total += amount;
}

static void call_own_accept(void)
{
    __wrap_accept(1.5);
}

static void a_program_may_have_a_function_with_a_refused_name(void)
{
    rig_run_guest(plain, call_own_accept);
    CU_ASSERT(rig.result.finished && total > 1 && total < 2);
}

SUITE(TEST(a_program_may_have_a_function_with_a_refused_name), TEST(entropy_follows_the_seed),
      TEST(each_run_is_unprivileged_on_eight_cpus), TEST(cpu_time_is_the_work_of_the_vm),
      TEST(the_second_of_two_mutual_joins_fails),
      TEST(released_calls_pass_the_points_that_tokens_count))
