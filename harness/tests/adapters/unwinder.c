/* A profiler that only calls an unwinder, which WAY in the environment names. It is built twice,
 * since libunwind has functions of its own under the names of libgcc's and glibc's. */
#include "field/field.h"

#include <execinfo.h>

#ifdef WITH_LIBUNWIND
#define UNW_LOCAL_ONLY
#include <libunwind.h>
#else
#include <unwind.h>
#endif

enum {
    DEPTH_MAX = 8192
};

struct trace {
    size_t depth;
    uintptr_t addresses[DEPTH_MAX];
};

#ifdef WITH_LIBUNWIND

static void step_out(struct trace *trace, unw_cursor_t *cursor)
{
    do
        unw_get_reg(cursor, UNW_REG_IP, &trace->addresses[trace->depth++]);
    while (trace->depth < DEPTH_MAX && unw_step(cursor) > 0);
}

static void by_unw_init_local(struct trace *trace, void *context)
{
    unw_context_t here;
    unw_cursor_t cursor;

    (void)context;
    if (unw_getcontext(&here) == 0 && unw_init_local(&cursor, &here) == 0)
        step_out(trace, &cursor);
}

static void by_unw_init_local2(struct trace *trace, void *context)
{
    unw_cursor_t cursor;

    if (unw_init_local2(&cursor, context, UNW_INIT_SIGNAL_FRAME) == 0)
        step_out(trace, &cursor);
}

static void by_unw_backtrace(struct trace *trace, void *context)
{
    (void)context;
    trace->depth = (size_t)unw_backtrace((void **)trace->addresses, DEPTH_MAX);
}

#define WAYS(X) X(unw_init_local) X(unw_init_local2) X(unw_backtrace)

#else

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *frame, void *data)
{
    struct trace *trace = data;

    trace->addresses[trace->depth++] = _Unwind_GetIP(frame);
    return trace->depth < DEPTH_MAX ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static void by_libgcc(struct trace *trace, void *context)
{
    (void)context;
    _Unwind_Backtrace(add_frame, trace);
}

static void by_backtrace(struct trace *trace, void *context)
{
    (void)context;
    trace->depth = (size_t)backtrace((void **)trace->addresses, DEPTH_MAX);
}

#define WAYS(X) X(libgcc) X(backtrace)

#endif

static void (*way)(struct trace *trace, void *context);
static bool keeps_own_frames;

static void on_signal(int signal, siginfo_t *info, void *context)
{
    struct profsim_thread *thread = atomic_load(&field_self);
    int saved_errno = errno;
    struct trace trace;
    size_t first = 0;

    (void)signal, (void)info;
    trace.depth = 0;
    way(&trace, context);
    while (!keeps_own_frames && first < trace.depth &&
           trace.addresses[first] != walk_registers_in(context).pc)
        first++;
    if (thread)
        profsim_report_sample(thread,
                              &(struct profsim_sample){.addresses = &trace.addresses[first],
                                                       .depth = trace.depth - first,
                                                       .incomplete = trace.depth == DEPTH_MAX});
    else
        profsim_report_loss(NULL, "not a thread of the VM");
    errno = saved_errno;
}

static int setup(const struct profsim_settings *settings)
{
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_RESTART};

    return sigaction(SIGPROF, &action, &field_old_action) || field_set_timer(settings->interval_ns);
}

/* No signal frame leads from here to the VM's stack. */
static int on_notice(struct profsim_thread *thread, const struct sim_notice *notice)
{
    struct trace trace = {0};

    if (notice->kind != SIM_NOTICE_DUMP)
        return 0;
    way(&trace, NULL);
    profsim_report_stack(
        thread, &(struct profsim_sample){.addresses = trace.addresses, .depth = trace.depth});
    return 0;
}

int main(int argc, char **argv)
{
    struct profsim_adapter adapter = field_adapter();
    const char *wanted = getenv("WAY");

#define PICK(name)                            \
    if (wanted && strcmp(wanted, #name) == 0) \
        way = by_##name;
    WAYS(PICK)
    if (!way)
        return 2;
    /* The first call opens libgcc, or sets up libunwind in a way that ThreadSanitizer cannot
     * follow. */
    backtrace(&(void *){0}, 1);
    keeps_own_frames = getenv("KEEP_OWN_FRAMES");
    adapter.claims |= getenv("NO_CLAIM") ? 0 : PROFSIM_UNWIND_TABLES;
    adapter.shapes = PROFSIM_NO_FRAME_POINTER;
    adapter.setup = setup;
    adapter.code_event = NULL;
    adapter.notice = getenv("WALK_AT_DUMP") ? on_notice : NULL;
    return profsim_main(argc, argv, &adapter);
}
