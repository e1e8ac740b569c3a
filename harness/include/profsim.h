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
    uintptr_t reserved[7];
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
    uint64_t max_samples; /* how many to list with their times */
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
    PROFSIM_ADDRESSES = 1 << 7,      /* samples may hold addresses, for the harness to name */
    PROFSIM_TOTALS = 1 << 8,         /* it reports with profsim_report_total, not tick by tick */
    PROFSIM_FINDS_NATIVES = 1 << 21, /* it names C code with find_native, if that is set */
    PROFSIM_DISCARDS_PROFILES = 1 << 22, /* isolate_destroyed copes with profiles that still run */
    /* Which time it measures, and so which the true shares count. With neither, the scenario says.
     */
    PROFSIM_CPU_TIME = 1 << 9,
    PROFSIM_WALL_TIME = 1 << 10,
    PROFSIM_TICK_LOG = 1 << 11, /* it also samples while SIM_NOTICE_LOG is on */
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

    uintptr_t reserved[11];
};

/* ---- What the adapter reports ----
 *
 * Each delivery of the signal to a thread needs one report: a sample or a loss. A report made in
 * the handler or in after_signal is about that delivery. Any other is about the thread's oldest
 * delivery that has none yet. These may be called from any simulated thread, also in a handler and
 * after the thread has ended. They copy what they need. */

struct profsim_frame {
    const char *name;
    int32_t line;
    uintptr_t reserved[2];
};

struct profsim_sample {
    const struct profsim_frame *frames; /* innermost first */
    size_t depth;
    bool incomplete; /* outer frames are missing */
    /* Under PROFSIM_ADDRESSES, in place of `frames`: the pc, and then return addresses. Each is
     * named from the code that was there at the delivery, or for a total from the latest code
     * there. One in a hidden stub or in the C code of the VM or the embedder gives no frame, nor
     * does a last one of 0. One in no code gives "(unknown)", which is wrong. */
    const uintptr_t *addresses;
    uintptr_t reserved[3];
};

void profsim_report_sample(struct profsim_thread *thread, const struct profsim_sample *sample);
/* `thread` may be NULL in the handler and in after_signal. */
void profsim_report_loss(struct profsim_thread *thread, const char *reason);
/* A stack that the thread took of itself just now, with no signal. It is judged, but not counted.
 */
void profsim_report_stack(struct profsim_thread *thread, const struct profsim_sample *sample);
/* Under PROFSIM_TOTALS: `count` deliveries, to any threads, had this stack. Count each delivery
 * once, at a stop or as late as teardown. One that is in no total needs a loss, or a count in a
 * counter whose name begins "lost_". */
void profsim_report_total(const struct profsim_sample *sample, uint64_t count);
/* Adds to one of the adapter's counters. */
void profsim_report_counter(const char *name, uint64_t count);

/* Is the whole profsim command, with this adapter as its default profiler. Returns the status. */
int profsim_main(int argc, char **argv, const struct profsim_adapter *adapter);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
