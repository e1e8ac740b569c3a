/* Real calls that a handler must not make: each is reported there, and works as ever. */
#include "rig.h"
#include "sim/memory.h"
#include "suite.h"

#include <dirent.h>
#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>
#include <locale.h>
#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <syslog.h>
#include <time.h>
#include <unistd.h>
#include <unwind.h>
#include <wchar.h>

static const struct sim_os_config plain;
static void (*action)(void);
static FILE *file;
static char text[256];
static void *kept;
static volatile long sink;

static void handle(int signal)
{
    (void)signal;
    action();
}

static void act_in_handler(void)
{
    rig_handle(handle);
    GUEST(raise(SIGPROF));
}

static uint64_t reports(void)
{
    return rig.counts[SIM_HANDLER_LOCKED] + rig.counts[SIM_HANDLER_ALLOCATED] +
           rig.counts[SIM_HANDLER_UNSAFE];
}

static int stop_at_once(struct dl_phdr_info *info, size_t size, void *data)
{
    (void)info, (void)size, (void)data;
    return 1;
}

static int compare(const void *a, const void *b)
{
    return *(const char *)a - *(const char *)b;
}

/* The event, the call, a statement that makes it, and the bytes that this leaves in `kept`. */
#define CALLS(X)                                                            \
    X(LOCKED, fprintf, fprintf(file, "%ld", sink), 0)                       \
    X(LOCKED, fputs, fputs(text, file), 0)                                  \
    X(LOCKED, fflush, fflush(file), 0)                                      \
    X(LOCKED, fopen, sink = !fopen("", "r"), 0)                             \
    X(LOCKED, dlopen, dlopen(NULL, RTLD_LAZY), 0)                           \
    X(LOCKED, dladdr, dladdr(text, &(Dl_info){0}), 0)                       \
    X(LOCKED, dl_iterate_phdr, dl_iterate_phdr(stop_at_once, NULL), 0)      \
    X(LOCKED, backtrace, backtrace(&(void *){0}, 1), 0)                     \
    X(LOCKED, localtime, localtime(&(time_t){0}), 0)                        \
    X(LOCKED, setlocale, setlocale(LC_ALL, NULL), 0)                        \
    X(LOCKED, strerror, sink = !strerror(1), 0)                             \
    X(LOCKED, closelog, closelog(), 0)                                      \
    X(LOCKED, unsetenv, unsetenv("PROFSIM_NO_SUCH"), 0)                     \
    X(LOCKED, random, sink = random(), 0)                                   \
    X(ALLOCATED, opendir, sink = !opendir(""), 0)                           \
    X(ALLOCATED, qsort, qsort(text, 3, 1, compare), 0)                      \
    X(ALLOCATED, memalign, kept = memalign(64, 10), 10)                     \
    X(ALLOCATED, valloc, kept = valloc(11), 11)                             \
    X(ALLOCATED, pvalloc, kept = pvalloc(12), 12)                           \
    X(ALLOCATED, wcsdup, kept = wcsdup(L"ab"), 12)                          \
    X(ALLOCATED, asprintf, sink = asprintf((char **)&kept, "%.2f", 1.5), 5) \
    X(ALLOCATED, realpath, kept = realpath("/.", NULL), 2)                  \
    X(ALLOCATED, getcwd, kept = getcwd(NULL, 5000), 5000)                   \
    X(UNSAFE, snprintf, snprintf(text, sizeof text, "%ld", sink), 0)        \
    X(UNSAFE, getenv, sink = !getenv("HOME"), 0)                            \
    X(UNSAFE, strtok, sink = !strtok(text, " "), 0)

#define DEFINE(event, name, statement, bytes) \
    static void call_##name(void)             \
    {                                         \
        statement;                            \
    }
#define ROW(event, name, statement, bytes) {SIM_HANDLER_##event, #name, call_##name, bytes},

CALLS(DEFINE)

static const struct call {
    enum sim_os_event_kind event;
    const char *name;
    void (*make)(void);
    size_t bytes;
} calls[] = {CALLS(ROW)};

static void run_call(const struct call *call, struct sim_os_config config, bool in_handler)
{
    file = fopen("/dev/null", "w");
    strcpy(text, "a b");
    kept = NULL;
    action = call->make;
    if (in_handler)
        rig_run(config, act_in_handler);
    else
        rig_run_guest(config, action);
    free(kept);
    fclose(file);
}

static void each_is_reported_once_in_a_handler(void)
{
    for (const struct call *call = calls; call < calls + SIM_COUNT(calls); call++) {
        run_call(call, plain, true);

        bool named = strstr(rig.texts[call->event], call->name);
        if (!named)
            printf("\n%s was not reported", call->name);
        CU_ASSERT(named && reports() == 1 && rig.result.finished);
    }
}

static void elsewhere_each_is_unseen_but_for_its_block(void)
{
    for (const struct call *call = calls; call < calls + SIM_COUNT(calls); call++) {
        int points = 0;

        run_call(call, (struct sim_os_config){.choose = rig_count_calls, .chooser = &points},
                 false);
        CU_ASSERT(reports() == 0 && points == 0 && rig.result.resources == 0);
        CU_ASSERT_EQUAL(rig.result.bytes_left, call->bytes);
    }
}

static void print_many(void)
{
    volatile double x = 1;

    snprintf(text, sizeof text, "%d %d %d %d %d %g %g %g %g %g %g %g %g %g %Lg", 1, 2, 3, 4, 5, x,
             x + 1, x + 2, x + 3, x + 4, x + 5, x + 6, x + 7, x + 8, 0.5L);
}

static void use_registers(void *data, const struct sim_os_event *event)
{
    volatile double x = -1;

    (void)event;
    snprintf(data, 200, "%d %d %d %g %g %g %g %g %g %g %g", 0, 0, 0, x, x, x, x, x, x, x, x);
}

static void arguments_pass_untouched(void)
{
    char other[200];

    action = print_many;
    rig_run((struct sim_os_config){.on_event = use_registers, .data = other}, act_in_handler);
    CU_ASSERT_EQUAL(reports(), 1);
    CU_ASSERT_STRING_EQUAL(text, "1 2 3 4 5 1 2 3 4 5 6 7 8 9 0.5");
}

static void make_safe_calls(void)
{
    struct timespec now;
    sigset_t set;
    char folder[4096];

    strcpy(text, "12 b");
    sink = strtol(text, NULL, 10) + (long)strlen(text) + !strtok_r(text, " ", &(char *){0});
    sink = write(-1, text, 0) + rand_r(&(unsigned){1}) + sysconf(_SC_PAGESIZE) + getpid();
    sink = !bsearch(text, text, 1, 1, compare) + !getcwd(folder, sizeof folder);
    clock_gettime(CLOCK_MONOTONIC, &now);
    sigemptyset(&set);
    sigprocmask(SIG_BLOCK, &set, NULL);
}

static void safe_and_pure_calls_are_not_reported(void)
{
    action = make_safe_calls;
    rig_run(plain, act_in_handler);
    CU_ASSERT(reports() == 0 && sink == 0);
}

static void leave(void)
{
    exit(1);
}

static void exit_quietly(void)
{
    exit(0);
}

static void exit_elsewhere_is_no_pass(void)
{
    rig_run_guest((struct sim_os_config){0}, exit_quietly);
    CU_ASSERT(!rig.result.finished && strstr(rig.texts[SIM_MISUSE], "'main' called exit and so"));
}

static void exit_in_a_handler_ends_only_the_run(void)
{
    action = leave;
    rig_run(plain, act_in_handler);
    CU_ASSERT_STRING_EQUAL(rig.texts[SIM_HANDLER_UNSAFE], "exit");
    CU_ASSERT_FALSE(rig.result.finished);
}

static void trace_back(void)
{
    backtrace(&(void *){0}, 1);
}

static void trace_back_early_and_in_handler(void)
{
    GUEST(trace_back());
    act_in_handler();
}

static void only_the_first_backtrace_locks(void)
{
    action = trace_back;
    rig_run(plain, trace_back_early_and_in_handler);
    CU_ASSERT_EQUAL(reports(), 0);
    rig_run(plain, act_in_handler);
    CU_ASSERT_EQUAL(reports(), 1);
}

static _Unwind_Reason_Code count_frame(struct _Unwind_Context *frame, void *data)
{
    (void)frame, (void)data;
    sink++;
    return _URC_NO_REASON;
}

static void unwind(void)
{
    sink = 0;
    _Unwind_Backtrace(count_frame, NULL);
}

void __register_frame(void *eh_frame);
void __deregister_frame(void *eh_frame);

/* libgcc never forgets that it has had some, so this test comes last. */
static void libgcc_locks_once_frames_are_registered(void)
{
    uint32_t only_a_cie[] = {12, 0, 0x78010001, 16, 0};

    action = unwind;
    rig_run(plain, act_in_handler);
    CU_ASSERT(reports() == 0 && sink > 0);
    __register_frame(only_a_cie);
    rig_run(plain, act_in_handler);
    __deregister_frame(only_a_cie);
    CU_ASSERT_PTR_NOT_NULL(strstr(rig.texts[SIM_HANDLER_LOCKED], "registered with libgcc"));
}

static size_t line_bytes;

static void read_long_line(void)
{
    line_bytes = 1;
    kept = malloc(line_bytes);
    CU_ASSERT_EQUAL(getline((char **)&kept, &line_bytes, file), sizeof text);
}

static void a_block_that_getline_replaces_is_counted_once(void)
{
    memset(text, 'a', sizeof text);
    file = fmemopen(text, sizeof text, "r");
    rig_run_guest(plain, read_long_line);
    CU_ASSERT(rig.result.blocks_left == 1 && rig.result.bytes_left == line_bytes);
    free(kept);
    fclose(file);
}

SUITE(TEST(each_is_reported_once_in_a_handler), TEST(elsewhere_each_is_unseen_but_for_its_block),
      TEST(arguments_pass_untouched), TEST(safe_and_pure_calls_are_not_reported),
      TEST(exit_in_a_handler_ends_only_the_run), TEST(exit_elsewhere_is_no_pass),
      TEST(a_block_that_getline_replaces_is_counted_once), TEST(only_the_first_backtrace_locks),
      TEST(libgcc_locks_once_frames_are_registered))
