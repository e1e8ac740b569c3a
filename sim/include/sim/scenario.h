/* A scenario, loaded and validated: whatever is in here can be run, and ends. */
#ifndef SIM_SCENARIO_H
#define SIM_SCENARIO_H

#include "profsim_vm.h"
#include "sim/arena.h"
#include "sim/source.h"
#include "sim/steps.h"

#include <stdbool.h>

/* Both ends belong to it. A single value has min == max. */
struct sim_range {
    uint64_t min, max;
};

/* ---- Actions ---- */

enum sim_verb {
    SIM_WORK,
    SIM_CALL,
    SIM_NATIVE,
    SIM_GC,
    SIM_START,
    SIM_STOP,
    SIM_TAKE,
    SIM_COMPILE,
    SIM_OPTIMIZE,
    SIM_DEOPT,
    SIM_BAILOUT,
    SIM_MOVE,
    SIM_FREE,
    SIM_THROW,
    SIM_RESUME,
    SIM_YIELD,
    SIM_ALLOCATE,
    SIM_SAMPLE,
    SIM_DUMP,
    SIM_LOG,
    SIM_DRAIN,
    SIM_MEMORY,
    SIM_SIGNAL,
    SIM_REPEAT,
    SIM_IDLE,
    SIM_TRY,
    SIM_TAG,
    SIM_CORRUPT,
    SIM_STATE,
    SIM_SET_CLOCK,
    SIM_FORK,
    SIM_EXEC,
    SIM_DISPLACE,
    SIM_END, /* closes the block that a verb such as SIM_REPEAT has opened; it stays last */
};

enum sim_corrupted_word {
    SIM_RETURN_ADDRESS, /* of the running frame */
    SIM_SAVED_FP,       /* of the running frame */
    SIM_FP_REGISTER,
    SIM_SP_REGISTER,
    SIM_EXIT_FP, /* the published field, as is the next */
    SIM_ENTRY_FP,
    SIM_SAVED_EXIT_FP, /* of the newest entry frame */
};

enum sim_damage {
    SIM_WITH_JUNK, /* a value that points nowhere */
    SIM_WITH_ZERO,
    SIM_WITH_LOOP,      /* the running frame's own address */
    SIM_WITH_STALE,     /* an address in the dead part of the stack */
    SIM_WITH_OUTER,     /* the address of a true frame, further out than the right one */
    SIM_WITH_UNALIGNED, /* half a word more than the right value */
    SIM_WITH_LAST,      /* the address of the stack's last word */
    SIM_WITH_BEYOND,    /* the first address past that */
};

enum sim_signal_time {
    SIM_SIGNAL_NOW,
    SIM_SIGNAL_AT_STEP, /* at each step of the thread's next unbroken run of steps of that kind */
    SIM_SIGNAL_HELPER,  /* now, to the isolate's helper thread, which no profiler was told of */
    SIM_SIGNAL_PROGRAM, /* now, for the program's own handler */
};

enum sim_sender {
    SIM_BY_ITIMER,
    SIM_BY_TIMER,
    SIM_BY_RAISE,
    SIM_BY_KILL,
    SIM_BY_SIGQUEUE,
};

enum sim_program_handler {
    SIM_NO_HANDLER,
    SIM_PLAIN_HANDLER,
    SIM_SIGINFO_HANDLER,
};

/* What a move does about the isolate's other threads. */
enum sim_others {
    SIM_OTHERS_RUNNING, /* their frames go on in the old copy */
    SIM_OTHERS_PATCHED,
    SIM_OTHERS_STOPPED,
    SIM_OTHERS_SIGNALLED, /* as running, but the handler of a signal parks them meanwhile */
};

struct sim_action {
    enum sim_verb verb;
    struct sim_place place; /* of the verb; a SIM_END has its opener's */
    int32_t line;           /* in the function's script; 0 outside a function */
    uint32_t partner;       /* the index of a block's other end */

    /* call, native, resume, compile, optimize, bailout, move, free; and deopt if it has `of` */
    const struct sim_routine *routine;
    /* start, stop: the title. deopt, bailout, throw: the reason. allocate, tag: the name. */
    const char *text;
    /* work, gc, idle, fork, displace. An idle block waits at its end. */
    struct sim_range duration_ns;
    /* gc, deopt: NULL, or the function that the next action calls through the collector. */
    const struct sim_routine *finalizer;

    union {
        uint64_t repeat_count; /* may be 0 */
        struct {
            uint32_t depth; /* 0 if none was given */
            bool tail, by_collector;
        } call;
        struct {
            uint64_t interval_ns; /* 0 if none was given */
            uint64_t max_samples; /* UINT64_MAX if none was given */
        } start;
        struct {
            const struct sim_routine *const *inlined; /* sorted by index, without repeats */
            uint32_t inlined_count;
            bool osr;
        } optimize;
        bool deopt_walkable;
        bool free_announced;
        enum sim_others move_others;
        struct {
            uint64_t bytes;
            bool traced; /* profiler.allocations lists the class, or is not given */
        } allocate;
        struct {
            bool native, reenter;
        } dump;
        bool on; /* log, memory: on or off. drain: resume or pause. */
        struct {
            enum sim_signal_time time;
            enum sim_step_kind kind;
            enum sim_sender sender; /* of the program's own */
        } signal;
        uint8_t tag; /* an index into the scenario's tags */
        struct {
            enum sim_corrupted_word word;
            enum sim_damage damage;
        } corrupt;
        uint8_t state; /* an enum sim_state */
        struct {
            uint8_t holds; /* a bit for each enum sim_libc_lock */
            bool restarts, announced;
        } spend; /* work, idle */
        struct {
            uint64_t by_ns;
            bool forward;
        } clock;
        bool fork_execs;
        bool displace_chains;
    };
};

/* A listed call stays a call this deep in inlined bodies, or after this many instructions. */
enum {
    SIM_MAX_INLINED_DEPTH = 64,
    SIM_MAX_INLINED_SIZE = 65536
};

/* ---- Routines: whatever has a body ---- */

enum sim_routine_kind {
    SIM_ROUTINE_FUNCTION, /* the only kind that is optimised or inlined */
    SIM_ROUTINE_BUILTIN,
    SIM_ROUTINE_REGEXP,
    SIM_ROUTINE_STUB,     /* managed code with no frame */
    SIM_ROUTINE_INTERNAL, /* a C function of the VM itself, which only a native walk can see */
    SIM_ROUTINE_NATIVE,   /* the `do` of one native action */
    SIM_ROUTINE_SCRIPT,   /* what a thread runs */
};

enum sim_exit {
    SIM_EXIT_FRAME,
    SIM_EXIT_FAST, /* no exit frame, but the call is published in the anchor */
    SIM_EXIT_NONE, /* nothing is published */
};

/* What a profiler is given of a function's frame rules or unwind table. */
enum sim_table {
    SIM_TABLE_RIGHT,
    SIM_TABLE_MISSING,
    SIM_TABLE_WRONG,
};

struct sim_routine {
    uint32_t index; /* in the scenario's routines */
    enum sim_routine_kind kind;
    const char *name;
    struct sim_place place;
    const char *script;   /* "" if none was given */
    int32_t script_id;    /* from 1, in order of first mention; 0 for none */
    int32_t line, column; /* 0 for a stub, an internal, a native or a script */
    const char *bailout;  /* or NULL */
    const struct sim_action *actions;
    uint32_t action_count;
    uint32_t depth_max; /* of a coroutine: the most routines ever on its stack */
    enum sim_table frame_rules, unwind_table;

    enum sim_exit exit; /* of a native */
    bool junk_fp;       /* of a native */
    bool recurses;      /* some call of it has a depth */
    bool has_tail_call; /* as its last action */
    bool throws;        /* it never returns: an exception always leaves it */
};

struct sim_thread_script {
    const char *name;  /* an isolate's first thread has the isolate's; others are ISOLATE/NAME */
    uint64_t after_ns; /* from the start of the isolate; 0 for its first thread */
    uint32_t handle;   /* its pthread_t, or 0 for one that no other thread ever has */
    bool ends_abruptly;
    const struct sim_routine *routine;
    uint32_t depth_max; /* the most routines ever on its stack, the script included */
};

struct sim_isolate_script {
    const char *name;
    uint64_t after_ns;
    const struct sim_thread_script *threads; /* at least one */
    uint32_t thread_count;
};

/* ---- Expectations ---- */

enum sim_subject {
    SIM_EXPECT_SELF,        /* of `stack`, or of one `line` of its leaf */
    SIM_EXPECT_TOTAL,       /* of `stack` */
    SIM_EXPECT_NODES,       /* how many nodes spell `stack`; `absent: true` is 0 of them */
    SIM_EXPECT_REQUESTS,    /* samples on demand at `stack` */
    SIM_EXPECT_ALLOCATIONS, /* at `stack`, of the class `name`, or of any if that is NULL */
    SIM_EXPECT_DEOPTS,      /* at `stack`, for the reason `name`, at `frames` if they are given */
    SIM_EXPECT_BAILOUT,     /* the leaf of `stack` has the reason `name`; count is 1 */
    SIM_EXPECT_SAMPLES,     /* listed with their time */
    SIM_EXPECT_TAG,         /* hits under the tag `name` */
    SIM_EXPECT_STATE,       /* hits in the VM state `name` */
    SIM_EXPECT_COUNTER,     /* `name` is for the harness to validate, as in the next two */
    SIM_EXPECT_VERDICT,
    SIM_EXPECT_CHECK, /* the check `name` fires */
    SIM_EXPECT_SHARE, /* of `stack` over `seeds` runs, as in the next two */
    SIM_EXPECT_BIAS,
    SIM_EXPECT_SPREAD,
};

enum {
    SIM_MIN_SEEDS = 2,
    SIM_MAX_SEEDS = 1000000
};

/* In hundredths of a percent. Both ends belong to it. */
struct sim_percent_range {
    int32_t min, max;
};

/* An entry of `expect` with several subjects, such as self and total, gives one for each. */
struct sim_expectation {
    enum sim_subject subject;
    struct sim_place place, name_place;
    const char *profile; /* a title that the scenario can give, or NULL */
    const char *stack;   /* as in folded output, or NULL */
    const char *name;
    const char *frames; /* SCRIPT:LINE;SCRIPT:LINE, innermost first, or NULL */
    int32_t line;       /* or 0 */
    int32_t call_line;  /* only the leaf's nodes that were called from this line, or 0 */
    struct sim_range count;
    uint32_t seeds; /* 0 if it is about one run; any other has `percent` and no `count` */
    struct sim_percent_range percent;
};

/* ---- The whole ---- */

enum sim_walker {
    SIM_WALKER_AUTO,
    SIM_WALKER_NATIVE,
    SIM_WALKER_PC_ONLY
};

enum sim_strategy {
    SIM_RANDOM,
    SIM_PCT,
    SIM_EXHAUSTIVE
};

static const char *const sim_strategy_names[] = {"random", "pct", "exhaustive"};

enum {
    SIM_DEFAULT_BOUND = 1,
    SIM_MAX_BOUND = 100
};

enum {
    SIM_USUAL_RING = 64 /* profiler.ring, if the scenario does not set it */
};

struct sim_scenario {
    struct sim_source source;
    const char *about; /* "" if none was given */
    uint64_t seed;

    struct {
        uint64_t interval_ns, jitter_ns, latency_ns, granularity_ns;
        bool cpu_clock;    /* clock: wall or cpu */
        bool signal_first; /* target: any or first */
        bool safepoints;   /* delivery: anywhere or safepoint */
    } sampler;
    struct {
        const char *name; /* or NULL */
        struct sim_place name_place;
        uint32_t max_depth, ring;
        uint64_t stack_bytes; /* UINT64_MAX if none was given */
        enum sim_walker walker;
        bool caller_lines; /* lines: leaf or caller */
        bool by_timer, check_races;
    } profiler;
    struct {
        uint64_t price_ns[SIM_STEP_KIND_COUNT];
        enum sim_interpreter interpreter;
        bool no_frame_pointer; /* frames: fp or sp */
        bool unwind_tables;
        bool helper;
        bool packed;                      /* code: spaced or packed */
        enum sim_program_handler handler; /* for the sampling signal */
        bool unannounced_natives, abrupt_teardown, no_entry_frames;
    } vm;
    struct {
        uint64_t runs; /* 0 if the scenario has no such section */
        enum sim_strategy strategy;
        uint64_t seed, bound;
        bool blocks;
        bool sequential;   /* memory: c11 or sc */
        bool injects;      /* whether failures are injected */
        const char *token; /* or NULL */
        struct sim_place token_place;
    } hunt;

    const struct sim_routine *const *routines;
    uint32_t routine_count;
    const struct sim_isolate_script *isolates;
    uint32_t isolate_count;
    const char *const *tags; /* the first is "default" */
    uint32_t tag_count;
    bool has_log, has_resume, has_finalizer;
    bool has_start; /* some action, run or not, is a start; and likewise a log */

    const struct sim_expectation *expectations;
    uint32_t expectation_count;

    struct sim_arena arena;
};

struct sim_load_options {
    /* KEY=VALUE, with a key such as sampler.interval; each overrides the file. */
    const char *const *settings;
    size_t setting_count;
    /* 0 is the default limit. The flags are --max-steps and --max-ticks. */
    uint64_t max_steps, max_ticks;
    bool sweep; /* every step will be a tick too */
};

/* Each returns NULL, having added what is wrong to `errors`, unless the scenario is valid.
 * `options` may be NULL. */
struct sim_scenario *sim_scenario_load(const char *path, const struct sim_load_options *options,
                                       struct sim_text *errors);
struct sim_scenario *sim_scenario_parse(const char *path, const char *bytes, size_t size,
                                        const struct sim_load_options *options,
                                        struct sim_text *errors);
void sim_scenario_free(struct sim_scenario *scenario);

const char *sim_verb_name(enum sim_verb verb);
/* Whether the action is a call, with no depth, of a function that `optimize` lists. */
bool sim_may_inline(const struct sim_action *optimize, const struct sim_action *action);

/* Reads a duration as a scenario gives it. Returns NULL, or what is wrong with it. */
const char *sim_parse_duration(const char *text, uint64_t *ns);

#endif
