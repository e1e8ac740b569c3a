/* The adapter: how a profiler is put under test.
 *
 * Fill in one struct profsim_adapter and hand it to profsim_main. Its callbacks run on simulated
 * threads, where POSIX calls reach the simulated operating system. The profiler may look at
 * registers, stack and code memory, the published fields and the events. It never sees the truth.
 *
 * Start every struct from zeros. Later versions take their new fields from `reserved`. */
#ifndef PROFSIM_H
#define PROFSIM_H

#include "profsim_vm.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* ---- What the harness hands to the adapter ---- */

enum profsim_walker {
    PROFSIM_WALKER_AUTO,
    PROFSIM_WALKER_NATIVE,
    PROFSIM_WALKER_PC_ONLY
};

/* What the scenario asks for. A profiler may ignore what it does not offer. */
struct profsim_settings {
    uint64_t interval_ns;
    bool cpu_time;
    uint32_t max_depth, ring_ticks;
    enum profsim_walker walker;
    bool caller_lines;
    /* Only under PROFSIM_DISCARDS_PROFILES: no `stop` comes before isolate_destroyed. */
    bool abrupt_teardown;
    /* Only under PROFSIM_FINDS_NATIVES, and otherwise NULL: natives and the VM's own C functions
     * get no code events. This returns the one at an address, or NULL, and the result holds until
     * the run ends. Like dladdr, it is not for a handler. */
    const struct sim_code *(*find_native)(uintptr_t address);
    enum sim_interpreter interpreter;
    bool no_frame_pointer; /* only the VM's hidden stubs keep one */
    /* Only under PROFSIM_NO_ENTRY_FRAMES: entry_fp and exit_fp stay 0. find_native is then set, and
     * also finds the outermost code. */
    bool no_entry_frames;
    bool by_timer; /* for a profiler that can tick from a thread of its own or by kernel timers */
    /* How much of the stack to copy at a tick, for a walk by frame rules. Unless the scenario says,
     * it is enough for max_depth frames if the VM's shape needs such a walk, and otherwise 0. */
    uint32_t stack_bytes;
    uintptr_t reserved[5];
};

struct profsim_isolate {
    void *data; /* the adapter's own; NULL at first */
    const char *name;
    const struct profsim_settings *settings;
    uintptr_t reserved[4];
};

struct profsim_thread {
    void *data; /* the adapter's own; NULL at first */
    const char *name;
    struct profsim_isolate *isolate;
    const struct sim_published *published;
    struct sim_registers registers; /* as the thread last called the adapter */
    uintptr_t reserved[4];
};

/* No more profiles than this run at once on an isolate. */
#define PROFSIM_PROFILES_MAX 100

struct profsim_start {
    const char *title;    /* holds until the run ends */
    uint64_t interval_ns; /* this profile's own, or 0 */
    uint64_t max_samples; /* how many to list with their times; under PROFSIM_PROFILES, UINT64_MAX
                             is all */
    uintptr_t reserved[4];
};

/* ---- The adapter ---- */

/* A profiler is judged on what it claims. */
enum profsim_claim {
    PROFSIM_INLINING = 1 << 0,  /* inlined functions appear as frames */
    PROFSIM_LINES = 1 << 1,     /* the innermost frame has its line */
    PROFSIM_NATIVES = 1 << 2,   /* natives appear as frames */
    PROFSIM_STATES = 1 << 3,    /* (garbage collector) and (idle) are told from (program) */
    PROFSIM_VM_FRAMES = 1 << 4, /* under the native walker, the VM's own C functions appear */
    /* Runs leave nothing behind in static variables, so they may share a process. */
    PROFSIM_NO_STATIC_STATE = 1 << 5,
    /* A start of a title that runs, a stop of one that does not, and a start past any limit are
     * passed on. Without this claim, only those that change something are. */
    PROFSIM_REFUSES_MISUSE = 1 << 6,
    PROFSIM_ADDRESSES = 1 << 7, /* samples may hold addresses, for the harness to name */
    PROFSIM_TOTALS = 1 << 8,    /* it reports with profsim_report_total, not tick by tick */
    /* Which time it measures, and so which the true shares count. With neither, the scenario says.
     */
    PROFSIM_CPU_TIME = 1 << 9,
    PROFSIM_WALL_TIME = 1 << 10,
    PROFSIM_TICK_LOG = 1 << 11, /* it also samples while SIM_NOTICE_LOG is on */

    PROFSIM_CALLER_LINES =
        1 << 12,                 /* other frames have the lines of their calls, or 0 if not asked */
    PROFSIM_RAW_TICKS = 1 << 13, /* while that log is on, each tick goes to profsim_report_raw */
    /* Each thread gets a signal of its own at every interval: of wall time since its isolate began
     * to be sampled, or of its own CPU time. An interval that is left out is in a "lost_" counter.
     */
    PROFSIM_STEADY_RATE = 1 << 14,

    /* It hands over each profile as it stops. The rest say what such a profile holds. */
    PROFSIM_PROFILES = 1 << 15,
    PROFSIM_SAMPLE_LIST = 1 << 16, /* each hit with its time, up to max_samples */
    PROFSIM_LABELS = 1 << 17,      /* the published state and tag of each hit */
    PROFSIM_REQUESTS = 1 << 18,    /* each SIM_NOTICE_SAMPLE */
    PROFSIM_ALLOCATIONS = 1 << 19, /* each SIM_NOTICE_ALLOCATION */
    PROFSIM_DEOPTS = 1 << 20,      /* each deopt, at the node of the code's own function */

    PROFSIM_FINDS_NATIVES = 1 << 21,     /* it names C code with find_native, if that is set */
    PROFSIM_DISCARDS_PROFILES = 1 << 22, /* isolate_destroyed copes with profiles that still run */

    /* In its profiles, no two children of a node have the same function and call line, and each of
     * a node's counts is of another thing. Otherwise the harness adds such twins up. */
    PROFSIM_NO_TWINS = 1 << 27,
    PROFSIM_UNWIND_TABLES = 1 << 25, /* it reads .eh_frame, so every scenario's code gets that */

    /* It may be called in the child of a fork, where no profile or log runs at first and the
     * counters start from 0. No callback tells of the threads that are gone, and the one that is
     * left destroys every isolate and tears down. Without this claim it is left alone there. */
    PROFSIM_SURVIVES_FORK = 1 << 26,
    /* It shares the process well. A thread may end with no thread_ending. The program's own signals
     * reach the handler that the profiler displaced, even one that calls the profiler's in turn,
     * and it is given SIM_NOTICE_WAIT and SIM_NOTICE_EXEC. Its handler has SA_RESTART and
     * SA_ONSTACK, and does not block SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP or SIGSYS. Its
     * threads start with the program's signals blocked, and it uses no timer that it does not have.
     * Under PROFSIM_PROFILES, each profile says how many ticks it lost. */
    PROFSIM_DOES_NO_HARM = 1 << 29,
    PROFSIM_NO_ENTRY_FRAMES = 1 << 30, /* it can walk without entry_fp and exit_fp */
};

/* What `hunt --generate` may put in its scenarios, besides all that the default VM does. The truth
 * is the same in every shape, and a scenario from a file may have any. */
enum profsim_shape {
    PROFSIM_MACHINE_STACK = 1 << 0, /* an interpreter of that kind, like the next */
    PROFSIM_OWN_STACK = 1 << 1,
    PROFSIM_NO_FRAME_POINTER = 1 << 2,
    PROFSIM_BAD_FRAME_RULES = 1 << 3, /* missing or wrong for some function */
    PROFSIM_COROUTINES = 1 << 4,
    PROFSIM_FINALIZERS = 1 << 5,
    PROFSIM_WRONG_STATES = 1 << 6,
    PROFSIM_PROCESS = 1 << 7, /* forks, libc's locks, restarted calls and a clock that steps */
};

/* A check that the profiler breaks on purpose. It is counted and shown with the reason, but fails
 * nothing, as with --allow. */
struct profsim_allowance {
    const char *check; /* such as "handler-left" */
    const char *reason;
};

/* Any callback may be NULL. Those that return an int return 0, or anything else for a failure,
 * which fails the run unless the simulator had refused the profiler a resource. */
struct profsim_adapter {
    const char *name;
    unsigned claims;
    int signal;                  /* the one that samples; 0 means SIGPROF */
    const char *const *counters; /* the names given to profsim_report_counter; NULL ends them */

    /* On the main thread, before the first isolate and after the last. */
    int (*setup)(const struct profsim_settings *settings);
    void (*teardown)(void);

    /* On the isolate's first thread, before it starts and after all have ended. */
    int (*isolate_created)(struct profsim_isolate *isolate);
    void (*isolate_destroyed)(struct profsim_isolate *isolate);

    /* These run on the thread itself. If the first fails, all but the second are still called. */
    int (*thread_started)(struct profsim_thread *thread);
    void (*thread_ending)(struct profsim_thread *thread);
    int (*code_event)(struct profsim_thread *thread, const struct sim_code_event *event);
    int (*notice)(struct profsim_thread *thread, const struct sim_notice *notice);
    int (*start)(struct profsim_thread *thread, const struct profsim_start *start);
    /* On any thread of the isolate. Starts and stops of one isolate never overlap. */
    int (*stop)(struct profsim_isolate *isolate, const char *title);

    /* Just after the handler has returned, on its thread: a place to see whether it dropped the
     * tick. `thread` is NULL on a thread that the adapter was not told of. It must not wait. */
    void (*after_signal)(struct profsim_thread *thread);
    /* Between the steps of a sweep: process the ticks that wait. */
    void (*drain)(struct profsim_thread *thread);

    const struct profsim_allowance *allowances; /* one whose `check` is NULL ends them */

    /* Reasons for a loss that the scenario forces, as with a small `ring_ticks`; NULL ends them. A
     * sweep leaves such ticks out of its share. */
    const char *const *forced_losses;

    /* A sweep or a scenario wants a sample of the calling thread. With this callback the harness
     * never raises the signal itself. Before it returns, the profiler must have raised that or
     * called profsim_report_tick, and it may wait for another thread to. It comes only while the
     * isolate is sampled, and overlaps no start or stop there. */
    void (*request_sample)(struct profsim_thread *thread);
    /* The thread has built a function's frame, or goes round a loop, so `registers` and `published`
     * describe a whole stack. This is where a VM polls the flag of a profiler that walks later. */
    void (*safepoint)(struct profsim_thread *thread);
    /* Under PROFSIM_PROFILES: hands over what the profile holds so far, as `stop` would, and lets
     * it go on from empty. The parts must abut and add up. Without this, a scenario's take is
     * skipped. */
    int (*take)(struct profsim_isolate *isolate, const char *title);

    unsigned shapes; /* those of enum profsim_shape that it copes with */

    /* For a profiler that knows its ticks by their si_value: the harness gives its signals this. */
    void *(*signal_value)(void);

    uintptr_t reserved[5];
};

/* ---- What the adapter reports ----
 *
 * Each delivery of the signal to a thread is a tick, and needs one report: a sample or a loss. A
 * report made in the handler or in after_signal is about that delivery. Any other is about the
 * thread's oldest tick that has none yet. These may be called from any simulated thread, also in a
 * handler and after the thread has ended. They copy what they need. */

/* The profiler has chosen to sample this thread now, without a signal to it. That is a tick too,
 * unless thread_ending has returned. Not for PROFSIM_TOTALS. */
void profsim_report_tick(struct profsim_thread *thread);

struct profsim_frame {
    const char *name;
    int32_t line;
    uintptr_t reserved[2];
};

struct profsim_sample {
    const struct profsim_frame *frames; /* innermost first */
    size_t depth;
    bool incomplete; /* outer frames are missing */
    /* Under PROFSIM_ADDRESSES, in place of `frames`: the pc, and then return addresses, or for an
     * interpreted frame its bytecode's start plus its offset. Each is
     * named from the code that was there at the delivery, or for a total from the latest code
     * there. One in a hidden stub or in the C code of the VM or the embedder gives no frame, nor
     * does a last one of 0. One in no code gives "(unknown)", which is wrong. */
    const uintptr_t *addresses;
    uint64_t time_ns; /* on CLOCK_MONOTONIC, at some time in the handler; or 0 for none */
    /* The tick only set a flag, and the stack was walked just now. The sample is judged against the
     * present stack, goes to the profiles that run now, and its delay is shown. */
    bool deferred;
    uintptr_t reserved[1];
};

void profsim_report_sample(struct profsim_thread *thread, const struct profsim_sample *sample);
/* `thread` may be NULL in the handler and in after_signal. */
void profsim_report_loss(struct profsim_thread *thread, const char *reason);
/* A stack that the thread took of itself just now, with no signal. It is judged, but is no hit. If
 * it is for a request, an allocation or a deopt, the profiles must have that at this stack. */
void profsim_report_stack(struct profsim_thread *thread, const struct profsim_sample *sample);
/* Under PROFSIM_TOTALS: `count` deliveries, to any threads, had this stack. Count each delivery
 * once, at a stop or as late as teardown. One that is in no total needs a loss, or a count in a
 * counter whose name begins "lost_". */
void profsim_report_total(const struct profsim_sample *sample, uint64_t count);
/* Adds to one of the adapter's counters. */
void profsim_report_counter(const char *name, uint64_t count);

/* An entry of the raw tick log. Report it before the sample or the loss of the same delivery. */
struct profsim_raw_tick {
    uint64_t time_ns;
    const uintptr_t *addresses; /* the pc, then return addresses and exit frames' callees */
    size_t count;
    bool incomplete;    /* outer frames are missing */
    bool idle;          /* the embedder had said so */
    uint8_t state, tag; /* under PROFSIM_LABELS */
    /* The words at sp, or zeros. If the leaf has no frame, its return address may be only here. */
    uintptr_t top[2];
    uintptr_t reserved[3];
};

/* With a NULL `thread` it does nothing. */
void profsim_report_raw(struct profsim_thread *thread, const struct profsim_raw_tick *tick);

/* ---- Handing over a profile ----
 *
 * Under PROFSIM_PROFILES, call these inside `stop`: the first once, and the others for each thing
 * that the profile holds. It is what users are shown, and it is compared with the ticks. Without
 * the claim, the harness builds each profile from the samples. */

struct profsim_profile {
    uint64_t start_ns, end_ns; /* on CLOCK_MONOTONIC */
    uint64_t interval_ns;      /* as asked, or rounded up to a multiple of the settings'; or 0 */
    uint64_t lost;             /* under PROFSIM_DOES_NO_HARM: its ticks that gave no hit */
    uintptr_t reserved[3];
};

void profsim_report_profile(struct profsim_isolate *isolate, const struct profsim_profile *profile);

/* Nodes are numbered from 1 in the order in which they are reported, and 0 is the root. A stack
 * that is incomplete hangs under a node named "(truncated)". */
struct profsim_node {
    uint32_t parent;
    /* With a NULL script the name alone counts, and with no column only the script and line too. */
    struct sim_function function;
    int32_t call_line; /* under PROFSIM_CALLER_LINES, if the settings ask for them */
    bool inlined;
    uint64_t hits; /* of its own, without its callees' */
    uintptr_t reserved[4];
};

void profsim_report_node(struct profsim_isolate *isolate, const struct profsim_node *node);

enum profsim_count_kind {
    PROFSIM_COUNT_LINE,        /* those of the node's hits that fell on `line` */
    PROFSIM_COUNT_TAGGED_LINE, /* those on `line`, which may be 0, under a tag `label` that is not 0
                                */
    PROFSIM_COUNT_REQUESTS,
    PROFSIM_COUNT_ALLOCATIONS, /* of the class `name`, with `bytes` in all */
    PROFSIM_COUNT_DEOPTS,      /* for the reason `name`, at `frames` */
    PROFSIM_COUNT_STATE,       /* the whole profile's hits in the state `label` */
    PROFSIM_COUNT_TAG,         /* and under the tag `label` */
};

struct profsim_count {
    enum profsim_count_kind kind;
    uint32_t node;
    uint64_t count, bytes;
    int32_t line;
    uint8_t label;
    const char *name;
    const struct sim_position *frames; /* of the deopt point */
    uint32_t depth;
    uintptr_t reserved[3];
};

void profsim_report_count(struct profsim_isolate *isolate, const struct profsim_count *count);

/* One hit in the list of samples. Times never go backwards, nor before the start: the time of a
 * tick that overlaps the start, or that comes after a later one of another thread, may be raised.
 */
struct profsim_listed {
    uint64_t time_ns;
    uint32_t node;
    uint8_t state, tag; /* under PROFSIM_LABELS */
    uintptr_t reserved[2];
};

void profsim_report_listed(struct profsim_isolate *isolate, const struct profsim_listed *listed);

/* Is the whole profsim command, with this adapter as its default profiler. Returns the status. */
int profsim_main(int argc, char **argv, const struct profsim_adapter *adapter);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
