/* Guarded reads, in each of the ways that profilers make them, and the system call instruction. */
#include "conformance.h"

#include <setjmp.h>
#include <sys/mman.h>
#include <sys/syscall.h>

enum {
    PAGE_BYTES = 4096
};

static _Thread_local sigjmp_buf escape;
static volatile int *page;
static atomic_int bus_errors;

static void map_page(int protection, int flags, int fd)
{
    page = mmap(NULL, PAGE_BYTES, protection, flags, fd, 0);
}

static void tidy(void)
{
    munmap((void *)page, PAGE_BYTES);
    signal(SIGSEGV, SIG_DFL);
}

static void jump_out(int signal, siginfo_t *info, void *context)
{
    (void)context;
    bus_errors += signal == SIGBUS;
    sched_yield();
    siglongjmp(escape, info->si_addr == page ? 1 : 2);
}

static bool read_fails(void)
{
    switch (sigsetjmp(escape, 1)) {
    case 0:
        return *page, false;
    case 1:
        return true;
    default:
        return false;
    }
}

static void *read_twice(void *unused)
{
    (void)unused;
    return (void *)(intptr_t)(read_fails() + read_fails());
}

CONFORMANCE(threads_jump_out_of_their_faults)
{
    map_page(PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1);
    install(SIGSEGV, jump_out, 0);

    pthread_t first = start(read_twice, NULL), second = start(read_twice, NULL);
    CU_ASSERT_EQUAL(finish(first) + finish(second), 4);
    tidy();
}

static atomic_bool failed_in_handler;

static void read_in_handler(int signal, siginfo_t *info, void *context)
{
    (void)signal, (void)info, (void)context;
    failed_in_handler = read_fails();
}

CONFORMANCE(a_sampling_handler_makes_a_guarded_read)
{
    map_page(PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1);
    install(SIGSEGV, jump_out, 0);
    install(SIGPROF, read_in_handler, 0);
    failed_in_handler = false;
    raise(SIGPROF);
    CU_ASSERT(failed_in_handler);
    tidy();
}

/* As in HotSpot's and async-profiler's SafeFetch, the handler steps over a load that it knows. */
static void skip_load(int signal, siginfo_t *info, void *context)
{
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;

    (void)signal, (void)info;
    registers[REG_RIP] += 2;
    registers[REG_RAX] = 42;
}

CONFORMANCE(a_handler_changes_the_registers)
{
    int value;

    map_page(PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1);
    install(SIGSEGV, skip_load, 0);
    __asm__ volatile("movl (%%rdi), %%eax" : "=a"(value) : "D"(page) : "memory");
    CU_ASSERT_EQUAL(value, 42);
    tidy();
}

__attribute__((constructor)) static void install_early(void)
{
    sigaction(SIGBUS, &(struct sigaction){.sa_sigaction = jump_out, .sa_flags = SA_SIGINFO}, NULL);
}

CONFORMANCE(a_handler_from_before_the_run_is_used)
{
    int empty = memfd_create("empty", 0);

    bus_errors = 0;
    map_page(PROT_READ, MAP_SHARED, empty);
    CU_ASSERT(read_fails() && bus_errors == 1);
    close(empty);
    tidy();
}

static long instruction(long number, const void *first)
{
    __asm__ volatile("syscall" : "+a"(number) : "D"(first), "S"(0) : "rcx", "r11", "memory");
    return number;
}

CONFORMANCE(the_instruction_agrees_with_libc)
{
#ifndef REAL_CALLS
    if (!sim_os_traps_instructions())
        return;
#endif
    int64_t before_ns = read_ns(CLOCK_MONOTONIC);

    errno = 0;
    CU_ASSERT_EQUAL(instruction(SYS_gettid, NULL), gettid());
    CU_ASSERT_EQUAL(instruction(SYS_nanosleep, &(struct timespec){.tv_nsec = 1000}), 0);
    CU_ASSERT(read_ns(CLOCK_MONOTONIC) - before_ns >= 1000);
    CU_ASSERT_EQUAL(instruction(SYS_nanosleep, &(struct timespec){.tv_nsec = -1}), -EINVAL);
    CU_ASSERT_EQUAL(errno, 0);
}

SUITE(TEST(threads_jump_out_of_their_faults), TEST(a_sampling_handler_makes_a_guarded_read),
      TEST(a_handler_changes_the_registers), TEST(a_handler_from_before_the_run_is_used),
      TEST(the_instruction_agrees_with_libc))
