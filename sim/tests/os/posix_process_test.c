/* What a process and its threads ask about themselves. Some tests change a thread for good, and so
 * run on one of their own, while the main thread only waits. */
#include "conformance.h"

#include <limits.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>
#include <sys/uio.h>

CONFORMANCE(the_process_has_a_parent_a_group_and_a_session)
{
    CU_ASSERT(getppid() != getpid() && syscall(SYS_getppid) == getppid());
    CU_ASSERT(getpgid(0) == getpgrp() && getpgid(getpid()) == getpgrp());
    CU_ASSERT(syscall(SYS_getpgid, 0) == getpgrp() && syscall(SYS_getpgrp) == getpgrp());
    CU_ASSERT(getsid(getpid()) == getsid(0) && syscall(SYS_getsid, 0) == getsid(0));
    ASSERT_FAILS(getpgid(INT_MAX), ESRCH);
    ASSERT_FAILS(getsid(INT_MAX), ESRCH);
}

CONFORMANCE(the_machine_is_described_consistently)
{
    CU_ASSERT(get_nprocs() >= 1 && get_nprocs() <= get_nprocs_conf());
    CU_ASSERT_EQUAL(sysconf(_SC_NPROCESSORS_ONLN), get_nprocs());
    CU_ASSERT_EQUAL(sysconf(_SC_NPROCESSORS_CONF), get_nprocs_conf());
    CU_ASSERT(get_avphys_pages() > 0 && sysconf(_SC_AVPHYS_PAGES) < get_phys_pages());
    CU_ASSERT_EQUAL(sysconf(_SC_PAGESIZE), getpagesize());
    ASSERT_FAILS(sysconf(-1), EINVAL);
}

static void *get_cpu(void *unused)
{
    (void)unused;
    return (void *)(intptr_t)sched_getcpu();
}

static void *pin_self(void *unused)
{
    cpu_set_t all, one, seen;
    pthread_attr_t attributes;
    pthread_t thread;
    unsigned last = CPU_SETSIZE - 1, cpu = UINT_MAX;

    CU_ASSERT_EQUAL(sched_getaffinity(0, sizeof all, &all), 0);
    while (!CPU_ISSET(last, &all))
        last--;
    CPU_ZERO(&one);
    ASSERT_FAILS(sched_setaffinity(0, sizeof one, &one), EINVAL);
    ASSERT_FAILS(sched_getaffinity(0, 4, &seen), EINVAL);
    ASSERT_FAILS(sched_getaffinity(INT_MAX, sizeof seen, &seen), ESRCH);
    CPU_SET(last, &one);
    CU_ASSERT_EQUAL(pthread_setaffinity_np(pthread_self(), sizeof one, &one), 0);
    CU_ASSERT(getcpu(&cpu, NULL) == 0 && cpu == last);
    CU_ASSERT(syscall(SYS_getcpu, &cpu, NULL, NULL) == 0 && cpu == last);
    CU_ASSERT_EQUAL(finish(start(get_cpu, NULL)), last);
    CPU_ZERO(&seen);
    CU_ASSERT(syscall(SYS_sched_getaffinity, 0, sizeof seen, &seen) >= 8 && CPU_EQUAL(&seen, &one));
    CU_ASSERT_EQUAL(syscall(SYS_sched_setaffinity, gettid(), sizeof all, &all), 0);
    CU_ASSERT(pthread_getaffinity_np(pthread_self(), sizeof seen, &seen) == 0 &&
              CPU_EQUAL(&seen, &all));
    pthread_attr_init(&attributes);
    pthread_attr_setaffinity_np(&attributes, sizeof one, &one);
    pthread_create(&thread, &attributes, get_cpu, NULL);
    CU_ASSERT_EQUAL(finish(thread), last);
    pthread_attr_destroy(&attributes);
    return unused;
}

CONFORMANCE(affinity_is_kept_and_inherited)
{
    finish(start(pin_self, NULL));
}

static void *change_policy(void *unused)
{
    struct sched_param none = {0}, some = {1}, seen = {-1};
    int policy = -1;

    CU_ASSERT_EQUAL(pthread_setschedparam(pthread_self(), SCHED_FIFO, &none), EINVAL);
    CU_ASSERT_EQUAL(pthread_setschedparam(pthread_self(), SCHED_BATCH, &none), 0);
    CU_ASSERT_EQUAL(pthread_setschedprio(pthread_self(), 1), EINVAL);
    CU_ASSERT_EQUAL(pthread_getschedparam(pthread_self(), &policy, &seen), 0);
    CU_ASSERT(policy == SCHED_BATCH && seen.sched_priority == 0);
    ASSERT_FAILS(sched_setparam(0, &some), EINVAL);
    ASSERT_FAILS(sched_setscheduler(0, 77, &none), EINVAL);
    ASSERT_FAILS(sched_getscheduler(-1), EINVAL);
    ASSERT_FAILS(sched_getparam(INT_MAX, &seen), ESRCH);
    CU_ASSERT_EQUAL(syscall(SYS_sched_setscheduler, 0, SCHED_IDLE, &none), 0);
    CU_ASSERT_EQUAL(syscall(SYS_sched_setparam, 0, &none), 0);
    CU_ASSERT(syscall(SYS_sched_getparam, 0, &some) == 0 && some.sched_priority == 0);
    CU_ASSERT_EQUAL(syscall(SYS_sched_getscheduler, gettid()), SCHED_IDLE);
    return unused;
}

CONFORMANCE(a_policy_belongs_to_one_thread)
{
    int before = sched_getscheduler(0);

    finish(start(change_policy, NULL));
    CU_ASSERT_EQUAL(sched_getscheduler(0), before);
}

static void *be_nice(void *unused)
{
    CU_ASSERT_EQUAL(setpriority(PRIO_PROCESS, (id_t)gettid(), 100), 0);
    CU_ASSERT_EQUAL(syscall(SYS_setpriority, PRIO_PROCESS, 0, 19), 0);
    CU_ASSERT(getpriority(PRIO_PROCESS, 0) == 19 && nice(1) == 19);
    CU_ASSERT_EQUAL(syscall(SYS_getpriority, PRIO_PROCESS, 0), 1);
    ASSERT_FAILS(getpriority(PRIO_PROCESS, INT_MAX), ESRCH);
    ASSERT_FAILS(syscall(SYS_getpriority, 7, 0), EINVAL);
    return unused;
}

CONFORMANCE(so_does_a_nice_value)
{
    int before = getpriority(PRIO_PROCESS, 0);

    finish(start(be_nice, NULL));
    CU_ASSERT_EQUAL(getpriority(PRIO_PROCESS, 0), before);
}

static void *name_self(void *unused)
{
    char name[16];

    CU_ASSERT_EQUAL(prctl(PR_SET_NAME, "a name that is too long"), 0);
    pthread_getname_np(pthread_self(), name, sizeof name);
    CU_ASSERT_STRING_EQUAL(name, "a name that is ");
    pthread_setname_np(pthread_self(), "sampler");
    CU_ASSERT_EQUAL(syscall(SYS_prctl, PR_GET_NAME, name), 0);
    CU_ASSERT_STRING_EQUAL(name, "sampler");
    CU_ASSERT(prctl(PR_SET_TIMERSLACK, 7L) == 0 && prctl(PR_GET_TIMERSLACK) == 7);
    ASSERT_FAILS(prctl(PR_SET_DUMPABLE, 9L), EINVAL);
    return unused;
}

CONFORMANCE(prctl_names_the_caller)
{
    finish(start(name_self, NULL));
}

CONFORMANCE(a_process_can_read_itself_safely)
{
    char text[] = "stack", copy[sizeof text] = "";
    struct iovec to = {copy, sizeof copy}, from = {text, sizeof text}, nowhere = {NULL, 1};

    CU_ASSERT_EQUAL(process_vm_readv(getpid(), &to, 1, &from, 1, 0), sizeof text);
    CU_ASSERT_STRING_EQUAL(copy, text);
    ASSERT_FAILS(syscall(SYS_process_vm_readv, gettid(), &to, 1L, &nowhere, 1L, 0L), EFAULT);
    ASSERT_FAILS(process_vm_readv(INT_MAX, &to, 1, &from, 1, 0), ESRCH);
}

CONFORMANCE(random_bytes_fill_what_is_asked_for_and_differ)
{
    unsigned char draws[5][20] = {0}, large[257];

    CU_ASSERT_EQUAL(getrandom(draws[0], 19, GRND_NONBLOCK), 19);
    CU_ASSERT_EQUAL(syscall(SYS_getrandom, draws[1], 19L, 0), 19);
    CU_ASSERT_EQUAL(getentropy(draws[2], 19), 0);
#if __GLIBC_PREREQ(2, 36)
    arc4random_buf(draws[3], 19);
    CU_ASSERT(arc4random_uniform(3) < 3 && arc4random_uniform(0) == 0);
    CU_ASSERT(arc4random() != 0 || arc4random() != 0);
#else
    getentropy(draws[3], 19);
#endif
    for (int i = 0; i < 4; i++)
        CU_ASSERT(draws[i][19] == 0 && memcmp(draws[i] + 11, draws[i + 1] + 11, 8) != 0);
    ASSERT_FAILS(getrandom(large, 1, GRND_RANDOM | GRND_INSECURE), EINVAL);
    ASSERT_FAILS(getentropy(large, sizeof large), EIO);
}

SUITE(TEST(the_process_has_a_parent_a_group_and_a_session),
      TEST(the_machine_is_described_consistently), TEST(affinity_is_kept_and_inherited),
      TEST(a_policy_belongs_to_one_thread), TEST(so_does_a_nice_value),
      TEST(prctl_names_the_caller), TEST(a_process_can_read_itself_safely),
      TEST(random_bytes_fill_what_is_asked_for_and_differ))
