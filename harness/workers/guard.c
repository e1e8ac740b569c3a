#include "workers/guard.h"

#include "run/context.h"
#include "workers/sanitizers.h"
#include "workers/source_lines.h"

#include <inttypes.h>
#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum {
    KEPT_BYTES = 32 << 20, /* the most that glibc allows as its threshold for mmap */
    LOOKS_PER_HANG = 10,
    /* No profiler samples with it, and a debugger passes it on without stopping. */
    WATCHDOG_SIGNAL = SIGURG,
};

static const struct {
    int number;
    const char *name;
} crashes[] = {
    {SIGSEGV, "SIGSEGV"}, {SIGBUS, "SIGBUS"},   {SIGILL, "SIGILL"},
    {SIGFPE, "SIGFPE"},   {SIGABRT, "SIGABRT"},
};

static struct {
    const char *path, *command;
    struct sigaction crash_actions[SIM_COUNT(crashes)], watchdog_action;
    stack_t stack;
    timer_t timer;
    bool has_timer, skips_reports;
    volatile sig_atomic_t waiting;
    uint64_t pulse;
    unsigned still_looks;
    uint64_t hang_timeout_ns;
    bool *hung, *reported;
} guard = {.hang_timeout_ns = UINT64_C(10000000000)};

/* ---- In a signal handler ---- */

static void say(const char *text)
{
    if (write(STDERR_FILENO, text, strlen(text)) < 0)
        return; /* there is nowhere else to say it */
}

static void say_number(const char *before, uint64_t number)
{
    char digits[21] = "";
    char *first = &digits[sizeof digits - 1];

    do
        *--first = (char)('0' + number % 10);
    while (number /= 10);
    say(before);
    say(first);
}

static void report(const char *what, const char *cause)
{
    /* The signal may have landed in the profiler, whose calls would reach the stand-ins. */
    sim_host_enter();

    struct sim_thread *thread = sim_thread_self();
    struct sim_place place = run_place_of(thread);
    if (isatty(STDERR_FILENO))
        say("\r\033[K"); /* a progress line may stand there */
    say(guard.path);
    if (place.line) {
        say_number(":", place.line);
        say_number(":", place.column);
    }
    say(": error: ");
    say(what);
    say_number(" at ", sim_now());
    say("ns: ");
    say(cause);
    if (thread) {
        say(", on '");
        say(sim_thread_name(thread));
        say("'");
    }
    say("\n  to repeat: ");
    say(guard.command);
    say("\n");
    if (guard.reported)
        *guard.reported = true;
}

/* This is not strictly signal-safe, so it comes after all that must be said. */
static void report_instruction(const siginfo_t *info, const ucontext_t *context)
{
    uintptr_t pc = (uintptr_t)context->uc_mcontext.gregs[REG_RIP];
    static char text[SOURCE_BYTES];

    source_object_of(pc, text, sizeof text);
    say("  instruction: ");
    say(text);
    source_line_of(pc, text, sizeof text);
    source_lines_close();
    say(*text ? ", in " : "");
    say(text);
    if ((info->si_signo == SIGSEGV || info->si_signo == SIGBUS) && info->si_code > 0 &&
        info->si_code != SI_KERNEL) {
        snprintf(text, sizeof text, "\n  bad address: 0x%" PRIxPTR, (uintptr_t)info->si_addr);
        say(text);
    }
    say("\n");
}

static void on_crash(int signal, siginfo_t *info, void *context)
{
    for (size_t i = 0; i < SIM_COUNT(crashes); i++)
        if (crashes[i].number == signal)
            report("crash", crashes[i].name);
    if (!guard.skips_reports)
        report_instruction(info, context);
    _exit(1);
}

static void on_sanitizer_death(void)
{
    report("crash", "a sanitizer stopped the run");
}

static void on_watchdog(int signal, siginfo_t *info, void *context)
{
    uint64_t pulse = guard.waiting ? 0 : sim_os_pulse();

    (void)signal;
    guard.still_looks = pulse != 0 && pulse == guard.pulse ? guard.still_looks + 1 : 0;
    guard.pulse = pulse;
    if (pulse != 0)
        sim_os_refuse_if_blocked(context, guard.still_looks == LOOKS_PER_HANG);
    if (guard.still_looks == LOOKS_PER_HANG) {
        if (guard.hung)
            *guard.hung = true;
        report("hang",
               "a thread loops or blocks outside the simulator's sight, as in prebuilt code");
        if (!guard.skips_reports)
            report_instruction(info, context);
        _exit(1);
    }
}

/* ---- Setting up ---- */

static void handle(int signal, void (*handler)(int, siginfo_t *, void *), struct sigaction *before)
{
    struct sigaction action = {.sa_sigaction = handler,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART};

    sigfillset(&action.sa_mask);
    sigaction(signal, &action, before);
}

/* glibc unmaps a large block when it is freed, but only until it has seen one freed. Without this,
 * a use after free would crash in a run that is made alone, and not in the same run of a hunt. */
static void keep_freed_memory_mapped(void)
{
    mallopt(M_MMAP_THRESHOLD, KEPT_BYTES);
    mallopt(M_TRIM_THRESHOLD, 2 * KEPT_BYTES);
}

static void catch_crashes(void)
{
    static char stack[64 * 1024];

    sim_os_adopt_fault_handlers();
    sigaltstack(NULL, &guard.stack);
    if (guard.stack.ss_flags & SS_DISABLE)
        sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);

    for (size_t i = 0; i < SIM_COUNT(crashes); i++) {
        sigaction(crashes[i].number, NULL, &guard.crash_actions[i]);
        /* A sanitizer has more to say about the signals that it has taken. */
        if (!sanitizers_are_linked() || guard.crash_actions[i].sa_handler == SIG_DFL)
            handle(crashes[i].number, on_crash, NULL);
    }
    sanitizers_on_death(on_sanitizer_death);
}

static bool under_debugger(void)
{
    FILE *status = fopen("/proc/self/status", "r");
    bool traced = false;
    char line[128];

    if (!status)
        return false;
    while (fgets(line, sizeof line, status))
        if (strncmp(line, "TracerPid:", 10) == 0)
            traced = strtol(line + 10, NULL, 10) != 0;
    fclose(status);
    return traced;
}

static void start_watchdog(void)
{
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = WATCHDOG_SIGNAL};
    long period_ns = (long)(guard.hang_timeout_ns / LOOKS_PER_HANG);
    struct timespec period = {period_ns / 1000000000, period_ns % 1000000000};

    guard.pulse = 0;
    handle(WATCHDOG_SIGNAL, on_watchdog, &guard.watchdog_action);
    guard.has_timer = !under_debugger() && timer_create(CLOCK_MONOTONIC, &event, &guard.timer) == 0;
    if (guard.has_timer)
        timer_settime(guard.timer, 0, &(struct itimerspec){period, period}, NULL);
}

void guard_skip_reports(void)
{
    guard.skips_reports = true;
    sanitizers_skip_reports();
}

void guard_set_waiting(bool waiting)
{
    guard.waiting = waiting;
}

void guard_set_hang_timeout(uint64_t ns)
{
    guard.hang_timeout_ns = ns;
}

void guard_flag_hang(bool *hung)
{
    guard.hung = hung;
}

void guard_flag_report(bool *reported)
{
    guard.reported = reported;
}

void guard_start(const char *scenario_path, const char *repeat_command)
{
    guard.path = scenario_path;
    guard.command = repeat_command;
    keep_freed_memory_mapped();
    catch_crashes();
    start_watchdog();
    sim_os_on_real_fork(start_watchdog); /* A child inherits no timer. */
}

void guard_stop(void)
{
    sim_os_on_real_fork(NULL);
    if (guard.has_timer)
        timer_delete(guard.timer);
    sigaction(WATCHDOG_SIGNAL, &guard.watchdog_action, NULL);

    sanitizers_on_death(NULL);
    for (size_t i = 0; i < SIM_COUNT(crashes); i++)
        sigaction(crashes[i].number, &guard.crash_actions[i], NULL);
    if (guard.stack.ss_flags & SS_DISABLE)
        sigaltstack(&guard.stack, NULL);
}
