/* libprofcore: a sampling CPU profiler for virtual machines, on Linux and x86-64.
 *
 * The VM creates an isolate for each code space, attaches the threads that run in it, and reports
 * its code as it comes, moves and goes. While a profile runs, a processing thread sends a signal to
 * each attached thread. The handler copies return addresses into a ring, and the processing thread
 * resolves them against the code as it was at that moment.
 *
 * Unless a function says otherwise, any thread may call it, it may block for a moment, it must not
 * be called from a signal handler or from a callback of this library, and it copies what it needs
 * from its arguments. A call that fails has changed nothing, except that a sample which runs out of
 * memory may have reached some profiles, or added nodes to them.
 *
 * The child of a fork has the isolates and their code, and the forking thread stays attached. The
 * other threads, the running profiles and the log are gone there, and each isolate's counters start
 * from 0. A fork waits for the library's locks, as any call to it does. So no signal handler may
 * make one, and no callback may wait for a lock that is held across one. The child of a fork from a
 * callback may only exec or exit.
 *
 * No function is a cancellation point. Neither a jump nor a cancellation may leave a call to the
 * library, or a callback, since its locks would stay held.
 *
 * Start every struct from zeros. Zero means the default for each field, and later versions take
 * their new fields from `reserved`. Lists of constants grow at their end. */
#ifndef PROFCORE_H
#define PROFCORE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

struct prof_isolate;
struct prof_thread;
struct prof_profile;

/* ---- Errors ---- */

#define PROF_ERRORS(X)                                              \
    X(PROF_OK, "no error")                                          \
    X(PROF_INVALID, "invalid argument")                             \
    X(PROF_NO_MEMORY, "out of memory")                              \
    X(PROF_SYSTEM, "the system refused a thread, timer or handler") \
    X(PROF_ALREADY_STARTED, "already started")                      \
    X(PROF_NOT_STARTED, "not started")                              \
    X(PROF_TOO_MANY, "too many profiles or threads")                \
    X(PROF_BUSY, "a stack dump is already in progress")

#define PROF_ENUMERATOR(name, ...) name,
enum prof_error {
    PROF_ERRORS(PROF_ENUMERATOR)
};

const char *prof_error_text(enum prof_error error);
/* Names the argument or field behind the calling thread's latest PROF_INVALID, as in
 * "options->max_depth is out of range". The text holds for good. */
const char *prof_invalid_text(void);

/* ---- Counters ----
 *
 * Once sampling has stopped, every tick on an attached thread is accounted for:
 *
 *     signals         = queued + lost_ring_full + lost_late
 *     queued + waited = resolved + lost_unwalkable + lost_unresolved + lost_no_memory
 *
 * (With a tick log alone and no on_sample, nothing needs resolving and the second does not hold.)
 * Each queued tick is under one walk_ counter. Samples that the VM takes itself raise only their
 * own counter. lost_missed also has a CPU timer's overruns, and lost_unwalkable the ticks that
 * waited for a safepoint in vain.
 */

#define PROF_COUNTERS(X)                                                                           \
    X(PROF_SENT_BY_PROCESSOR, "sent_by_processor") /* signals sent by the processing thread */     \
    X(PROF_SENT_BY_SAMPLER, "sent_by_sampler")     /* signals sent by the log's sampling thread */ \
    X(PROF_SIGNALS, "signals")                     /* that the handler took for ticks */           \
    X(PROF_QUEUED, "queued")                       /* ticks put into a ring */                     \
    X(PROF_RESOLVED, "resolved")                   /* ticks that became a sample */                \
    X(PROF_LOGGED, "logged")                       /* ticks handed to the tick log */              \
    X(PROF_LOST_MISSED, "lost_missed")             /* periods that the sender slept through */     \
    X(PROF_LOST_UNANSWERED, "lost_unanswered")     /* signals merged, or overtaken by a stop */    \
    X(PROF_LOST_RING_FULL, "lost_ring_full")       /* no room in the ring */                       \
    X(PROF_LOST_LATE, "lost_late")                 /* the isolate was not being sampled */         \
    X(PROF_LOST_STRAY, "lost_stray")               /* no attached thread; counted process-wide */  \
    X(PROF_LOST_UNWALKABLE, "lost_unwalkable") /* not even the innermost frame could be told */    \
    X(PROF_LOST_UNRESOLVED, "lost_unresolved") /* the innermost address is in no known code */     \
    X(PROF_LOST_NO_MEMORY, "lost_no_memory")   /* the call tree could not grow */                  \
    X(PROF_WALK_MANAGED, "walk_managed")       /* ticks walked from the registers */               \
    X(PROF_WALK_EXIT, "walk_exit")             /* ... from the exit frame */                       \
    X(PROF_WALK_ANCHOR, "walk_anchor")         /* ... from the anchor */                           \
    X(PROF_WALK_NATIVE, "walk_native")         /* ... through C frames too */                      \
    X(PROF_WALK_PC_ONLY, "walk_pc_only")       /* ... that kept only the pc */                     \
    X(PROF_WALK_NONE, "walk_none")             /* ... that needed no walk: a state alone */        \
    X(PROF_BAD_REGISTERS, "bad_registers")     /* sp or fp was no place to walk from */            \
    X(PROF_CUT_DEPTH, "cut_depth")             /* ticks truncated at max_depth */                  \
    X(PROF_CUT_FRAME, "cut_frame")             /* ... at a frame that cannot be trusted */         \
    X(PROF_CUT_UNRESOLVED, "cut_unresolved")   /* ... at a caller in no known code */              \
    X(PROF_CALLERS_RECOVERED, "callers_recovered") /* ticks whose leaf had no frame */             \
    X(PROF_CODE_CREATED, "code_created")                                                           \
    X(PROF_CODE_MOVED, "code_moved") /* moved or copied */                                         \
    X(PROF_CODE_FREED, "code_freed")                                                               \
    X(PROF_CODE_EVICTED, "code_evicted") /* overlapped by newer code without being freed */        \
    X(PROF_DEOPTS, "deopts")                                                                       \
    X(PROF_IDLE_IGNORED, "idle_ignored") /* idle notices given under a managed frame */            \
    X(PROF_REQUESTS, "requests")         /* samples on demand */                                   \
    X(PROF_ALLOCATIONS, "allocations")                                                             \
    X(PROF_DUMPS, "dumps")                                                                         \
    X(PROF_DUMPS_REFUSED, "dumps_refused")                                                         \
    X(PROF_STARTS_REFUSED, "starts_refused")     /* a title that runs, or one profile too many */  \
    X(PROF_SAMPLES_UNLISTED, "samples_unlisted") /* in a tree, but past its profile's cap */       \
    X(PROF_LIST_NO_MEMORY, "list_no_memory")     /* in a tree, but its list could not grow */      \
    X(PROF_WAITED, "waited")                     /* ticks of an announced wait */                  \
    X(PROF_PASSED_ON, "passed_on")               /* signals that were not the library's */         \
    X(PROF_DISPLACED, "displaced")               /* periods with another handler on top */

enum prof_counter {
    PROF_COUNTERS(PROF_ENUMERATOR)
};

/* Returns NULL past the last counter. */
const char *prof_counter_name(enum prof_counter counter);
/* Signal-safe, and callable from callbacks. PROF_LOST_STRAY needs no isolate. */
uint64_t prof_counter(const struct prof_isolate *isolate, enum prof_counter counter);

/* Says what became of the signal that the calling thread has just taken: PROF_QUEUED,
 * PROF_PASSED_ON or the counter of its loss. For a handler that wraps this library's. Signal-safe.
 */
enum prof_counter prof_last_signal(void);

/* ---- Sharing the process ----
 *
 * The library queues its signals with this value, and a program may do so too, for a tick of its
 * own. Any other signal goes to the handler that the library displaced, with all signals but faults
 * blocked. If there was none, one from raise or kill is a tick, and the rest are dropped. */
void *prof_signal_value(void);

/* These go around exec, or in the parent around posix_spawn or vfork. The new program then meets no
 * tick, and a signal that a stop left ignored has its default action again, in this process too.
 * In between, nothing is sent, other threads' calls wait, and the caller may make none. As with
 * a start or a stop, no other thread may be changing the signal's action meanwhile. */
void prof_exec_begin(void);
void prof_exec_end(void);

/* ---- Functions and samples ---- */

enum prof_kind {
    PROF_FUNCTION,
    PROF_BUILTIN,
    PROF_STUB,
    PROF_REGEXP,
    PROF_CALLBACK,  /* a C function that managed code calls */
    PROF_HIDDEN,    /* glue, such as entry and exit stubs, whose time belongs to its caller */
    PROF_SYNTHETIC, /* (root), (program), (idle), (garbage collector), (truncated) and the like */
};

/* Two functions are the same if kind, name, script, script id, line and column are, so that all
 * tiers of a function share their nodes. Lines and columns count from 1; 0 is unknown. */
struct prof_function {
    const char *name;
    const char *script; /* NULL is taken as "" */
    enum prof_kind kind;
    int32_t script_id, line, column;
    const char *bailout; /* why it is never optimised, or NULL */
    uintptr_t reserved[2];
};

struct prof_frame {
    const struct prof_function *function;
    int32_t line; /* being run, or of the call */
    bool inlined; /* into the next frame */
    uintptr_t reserved;
};

enum prof_cause {
    PROF_BY_TICK,
    PROF_BY_START,
    PROF_BY_DEOPT,
    PROF_BY_REQUEST,
    PROF_BY_ALLOCATION,
    PROF_BY_DUMP
};

/* A resolved stack. It and all that it points to hold only during the callback. */
struct prof_sample {
    enum prof_cause cause;
    void *thread_data;
    uint64_t time_ns;                /* CLOCK_MONOTONIC */
    const struct prof_frame *frames; /* innermost first; one synthetic frame for a state */
    size_t depth;
    bool truncated;            /* outer frames are missing */
    enum prof_counter lost_to; /* the reason, if depth is 0 */
    uint8_t state, tag;
    bool deferred; /* the time is the tick's, and the rest is from a later safepoint */
    bool waited;   /* the thread was in an announced wait, and got no signal */
    uintptr_t reserved[4];
};

typedef void prof_sample_fn(void *data, const struct prof_sample *sample);

/* ---- Isolates ---- */

enum prof_walker {
    PROF_WALKER_AUTO,    /* managed, exit-frame or anchor, as the thread's fields say */
    PROF_WALKER_NATIVE,  /* C frames too, for profiling the VM itself; they need frame pointers */
    PROF_WALKER_PC_ONLY, /* the innermost frame alone */
};

/* Where a frame keeps things, in bytes from its frame pointer.
 *
 * An entry frame is built where C calls managed code, and an exit frame where managed code calls C.
 * Each entry frame saves the thread's entry_fp and exit_fp as they were, which lets the walker step
 * over any C frames between the two. */
struct prof_layout {
    int32_t caller_fp;      /* any frame: 0 on x86-64 */
    int32_t return_address; /* any frame: 8 on x86-64 */
    int32_t exit_callee;    /* exit frame: the address of the C function, or 0 to name none */
    int32_t saved_exit_fp;  /* entry frame */
    int32_t saved_entry_fp; /* entry frame; 0 for a VM that is never re-entered */
    /* A frame of the dispatch loop, in a VM that keeps interpreted frames on the machine's stack:
     * where its bytecode starts, and the offset in that. They count where a frame row says so. */
    int32_t bytecode, bytecode_offset;
    int32_t reserved[5];
};

struct prof_native;

/* Describes an address in no reported code, or returns false. See prof_options.name_native. */
typedef bool prof_native_fn(void *data, uintptr_t address, struct prof_native *native);

struct prof_options {
    struct prof_layout layout;
    /* Bit N is set if a thread whose `state` is N... */
    uint64_t gc_states; /* ...collects garbage: its ticks go to (garbage collector) */
    uint64_t
        unwalkable_states; /* ...may have a stack in pieces: only an anchor or the pc is used */

    uint64_t interval_ns; /* default 1 ms */
    bool cpu_time; /* tick on each thread's CPU clock, by a kernel timer, not on the wall's */
    bool offline;  /* take recorded ticks, and use no thread, signal or clock */
    enum prof_walker walker;
    uint32_t max_depth;  /* frames kept, after inlined ones are expanded; default 1024 */
    uint32_t ring_ticks; /* ticks that may wait for each thread; default 64 */

    /* Optional. Sees every sample but dumps, lost ones too, and each thread's ticks in order. It
     * runs on whichever thread resolves the sample, with the isolate locked. */
    prof_sample_fn *on_sample;
    void *data;
    /* Optional. Names C functions: exit frames' callees, anchors, and the native walker's frames.
     * It runs as on_sample does, never in the handler, and gets the same `data`. An answer is kept
     * for the isolate's life. With this set, the entry and exit stubs must be reported. */
    prof_native_fn *name_native;
    /* With 0, the handler follows frame pointers. Otherwise it copies at most this much of the
     * stack, and the copy is walked later by the frame rules. That takes more time and memory, but
     * copes with PROF_FRAME_SIZED and with a dispatch loop. Hidden stubs must then be reported. */
    uint32_t stack_bytes;
    /* For a VM that publishes no entry or exit frames. The walk goes through C frames too, so
     * name_native must know them, and a stack is whole only if it reaches PROF_FRAME_OUTERMOST. */
    bool no_entry_frames;
    uint8_t signal; /* default SIGPROF; a real-time one will do, but none that a fault raises */
    /* Tick by a kernel timer for each thread on the wall clock too, and wake the profiler's thread
     * only when the rings are half full. That costs less, but nothing holds a timer back: ticks of
     * an announced wait are lost, and an interval far below 1 ms can starve the thread. */
    bool by_timer;
    uintptr_t reserved[6];
};

enum prof_error prof_isolate_create(const struct prof_options *options,
                                    struct prof_isolate **isolate);
/* Every thread must have detached or been joined. Stops the tick log and discards profiles that
 * still run. */
void prof_isolate_destroy(struct prof_isolate *isolate);

/* Resolves, on the calling thread, the ticks that wait. */
void prof_isolate_flush(struct prof_isolate *isolate);
/* While deferred, the profiler's threads send signals but resolve nothing and allocate nothing, and
 * so does a flush. Ticks wait in the rings, or are lost if those fill. A start, a stop, a detach or
 * a sample that the VM takes itself still resolves them. */
void prof_isolate_defer(struct prof_isolate *isolate, bool deferred);

/* ---- Threads ---- */

/* A VM whose interpreter keeps frames in memory of its own supplies them with a callback. That
 * calls prof_add_frame for each, innermost first, until that returns false. For a tick it runs in
 * the handler, where it must be signal-safe and expect a frame to be half pushed. For a safepoint,
 * or a sample that the VM takes itself, it runs on the sampled thread with the isolate locked, and
 * during an announced wait on the profiler's thread. */
struct prof_own_frames;

struct prof_own_frame {
    uintptr_t address; /* of the instruction that it runs, in reported bytecode */
    /* With stack_bytes: the frame of the dispatch loop that runs it, for which it stands in.
     * Without, the supplied frames are the whole stack, and this is ignored. */
    uintptr_t fp;
    /* In place of an address, for code that is not reported. In the handler it cuts the stack. */
    const struct prof_function *function;
    int32_t line;
    uintptr_t reserved[2];
};

enum prof_supplied {
    PROF_SUPPLIED_ALL,
    PROF_SUPPLIED_SOME,  /* outer frames are missing */
    PROF_SUPPLIED_LATER, /* only in the handler: the tick waits for prof_thread_safepoint */
};

typedef enum prof_supplied prof_supply_fn(void *thread_data, struct prof_own_frames *frames,
                                          bool in_handler);

bool prof_add_frame(struct prof_own_frames *frames, const struct prof_own_frame *frame);

/* The words that a thread keeps current for its own signal handler. Only that thread writes them,
 * each with one store. Any pointer may be NULL, which reads as 0. */
struct prof_thread_fields {
    const volatile uintptr_t *entry_fp; /* the newest entry frame; 0 outside managed code */
    const volatile uintptr_t *exit_fp;  /* the newest exit frame; 0 while managed code runs */
    /* Three words that stand in for the innermost frame while the registers cannot: a pc, that
     * frame's return address, and its caller's frame pointer. They count while the first is not 0,
     * so write it last. For C calls without an exit frame, and for frames being rebuilt. */
    const volatile uintptr_t *anchor;
    const volatile uintptr_t *state; /* the VM's own tag, below 64 */
    const volatile uintptr_t *tag;   /* the program's tag, below 256 */
    void *data;                      /* comes back as thread_data */
    prof_supply_fn *supply_frames;
    uintptr_t reserved[3];
};

/* Attaches the calling thread, which may belong to one isolate at a time. Every function that takes
 * the handle must be called on that thread. A thread that ends is detached after the first round of
 * its pthread_key destructors; until then its fields must stay readable. */
enum prof_error prof_thread_attach(struct prof_isolate *isolate,
                                   const struct prof_thread_fields *fields,
                                   struct prof_thread **thread);
void prof_thread_detach(struct prof_thread *thread);

/* The embedder's notice that it waits for work, which tells (idle) from (program). One that says
 * idle under a managed frame is ignored. Never blocks. */
void prof_thread_set_idle(struct prof_thread *thread, bool idle);

/* On the wall clock, a tick ends sleep, poll and their kin with EINTR. Between these two calls the
 * thread has the signal blocked, and the profiler's thread takes its ticks for it, by `registers`
 * as in prof_sample_now and by supply_frames. So the frame of those registers must stand, and the
 * thread must not change its fields, run managed code or start a program. They do not nest.
 * A jump or a cancellation that leaves the wait must still be followed by the second. */
struct prof_registers;
void prof_wait_begin(struct prof_thread *thread, const struct prof_registers *registers);
void prof_wait_end(struct prof_thread *thread);

/* A coroutine with a machine stack of its own. On that stack, entry_fp and exit_fp start from 0. */
struct prof_coroutine {
    uintptr_t stack_low, stack_high;
    uintptr_t reserved[2];
    uintptr_t place[8]; /* the library's own */
};

/* These go around the switch to a coroutine and back, and its frames then stand on its resumer's.
 * Call the first before anything changes, with the frame of the function that switches, which is
 * not shown. `coroutine` must stay in place until the second. Change sp last on the way in and
 * first on the way out, and every tick in between is right. Neither blocks. */
void prof_coroutine_entering(struct prof_thread *thread, struct prof_coroutine *coroutine,
                             uintptr_t fp);
void prof_coroutine_left(struct prof_thread *thread);

/* ---- Code ----
 *
 * Report code before any thread runs it, and free it only once no frame does. Reports are needed
 * whether or not a profile runs. Each table is sorted by offset; a row holds until the next. */

/* How to find the caller from an instruction. */
enum prof_frame_rule {
    PROF_FRAME_BUILT,     /* fp is this code's frame. The default. */
    PROF_FRAME_ABSENT,    /* fp is still the caller's, and the return address is at sp */
    PROF_FRAME_PUSHED,    /* the same, but the return address is one word above sp */
    PROF_FRAME_UNTRUSTED, /* fp may hold anything */
    PROF_FRAME_SIZED,     /* the same, but two offsets find the caller; it needs stack_bytes */
    /* With no_entry_frames: nothing that matters calls this code, as with a thread's first
     * function. It may begin a coroutine's stack too, but only a walk with stack_bytes goes on from
     * there. */
    PROF_FRAME_OUTERMOST,
};

/* The answer of name_native, whose strings are copied as soon as it returns. It arrives with the
 * kind PROF_CALLBACK and the rule PROF_FRAME_UNTRUSTED, which cuts a native walk at this frame. A
 * C function may have no frame, or not yet, so change the rule only if it is known. */
struct prof_native {
    struct prof_function function;
    enum prof_frame_rule rule; /* at this very address */
    uint16_t fp_offset;        /* as in a row, like the next */
    uint32_t return_offset;
    uintptr_t reserved[3];
};

/* For code with no frame pointer, "its frame" means where one would point. */
struct prof_frame_row {
    uint32_t offset;
    enum prof_frame_rule rule;
    uint32_t return_offset; /* PROF_FRAME_SIZED: the return address is this many bytes above sp, */
    uint16_t fp_offset; /* and the caller's fp this many below that, or with 0 in the register */
    /* Of a dispatch loop, with stack_bytes: the bytecode in its frame's slots is shown in its
     * place, or else the frames that are supplied for it. */
    bool interprets;
    uint8_t reserved;
};

/* Inline ids count from 1, in the order of prof_code.inlined; 0 is the code's own function. */
struct prof_line_row {
    uint32_t offset;
    int32_t line;
    uint32_t inline_id;
    uint32_t reserved[2];
};

struct prof_inlined {
    struct prof_function function;
    uint32_t caller_id; /* less than its own id */
    int32_t call_line;
    uintptr_t reserved;
};

struct prof_position {
    int32_t script_id;
    int32_t position; /* in whatever unit the VM uses */
};

struct prof_deopt_point {
    uint32_t id;
    uint32_t depth;
    const struct prof_position *frames; /* innermost first */
    uintptr_t reserved;
};

struct prof_code {
    uintptr_t start;
    size_t size;
    struct prof_function function;
    const struct prof_frame_row *frame_rows;
    size_t frame_row_count;
    const struct prof_line_row *line_rows;
    size_t line_row_count;
    const struct prof_inlined *inlined;
    size_t inlined_count;
    const struct prof_deopt_point *deopt_points; /* in any order */
    size_t deopt_point_count;
    bool
        interpreted; /* bytecode: its frames in a tick give the instruction, not a return address */
    uintptr_t reserved[3];
};

/* New code evicts whatever it overlaps. It does so even if this fails for want of memory, so that
 * its ticks are unresolved and not misnamed. The same holds for a copy. */
enum prof_error prof_code_created(struct prof_isolate *isolate, const struct prof_code *code);
/* In these, an address is the start of some code; any other is ignored. */
void prof_code_freed(struct prof_isolate *isolate, uintptr_t start);
/* Code that is not known, as after a failed report, still evicts the `size` bytes where it lands.
 * For a move during which no tick can walk the code's frames, as in a collection. */
void prof_code_moved(struct prof_isolate *isolate, uintptr_t from, uintptr_t to, size_t size);
/* For any other move: copy, let each thread patch its own frames, then free the original. */
enum prof_error prof_code_copied(struct prof_isolate *isolate, uintptr_t from, uintptr_t to,
                                 size_t size);
/* The code's function will never be optimised. */
enum prof_error prof_code_bailed_out(struct prof_isolate *isolate, uintptr_t start,
                                     const char *reason);

/* ---- Samples that the VM takes itself ----
 *
 * These walk the calling thread's stack as a tick would. `registers` may be NULL if the thread has
 * published an exit frame or an anchor, or is outside managed code. With no_entry_frames they are
 * needed: getcontext gives them, as REG_RIP, REG_RSP and REG_RBP. None adds a hit. */

struct prof_registers {
    uintptr_t pc, sp, fp;
    uintptr_t reserved[3];
};

/* Adds the current stack to every running profile, and counts it in its node's `requests`. */
enum prof_error prof_sample_now(struct prof_thread *thread, const struct prof_registers *registers);
enum prof_error prof_sample_allocation(struct prof_thread *thread,
                                       const struct prof_registers *registers,
                                       const char *class_name, uint64_t bytes);
/* Call it while the optimised frame still stands. The frames of that deopt point go to the node of
 * the code's own function, in every running profile; if the walk does not reach it, that node hangs
 * under (truncated). Unknown code or an unknown id is PROF_INVALID. */
enum prof_error prof_code_deoptimized(struct prof_thread *thread,
                                      const struct prof_registers *registers, uintptr_t start,
                                      uint32_t deopt_id, const char *reason);
/* Hands the current stack to `print`, whether or not a profile runs. A dump asked for from inside
 * `print` is refused with PROF_BUSY. */
enum prof_error prof_dump_stack(struct prof_thread *thread, const struct prof_registers *registers,
                                enum prof_walker walker, prof_sample_fn *print, void *data);

/* Gives the current stack to the ticks that were answered with PROF_SUPPLIED_LATER, as hits in the
 * profiles that run now. If none waits it returns at once, and takes no lock. Any number may wait,
 * at 16 bytes each. They count as lost_unwalkable if sampling ends first, or the thread detaches,
 * or a newer tick does not wait. The tick log gets them with no addresses. */
void prof_thread_safepoint(struct prof_thread *thread, const struct prof_registers *registers);

/* ---- The tick log ----
 *
 * Raw ticks, like those of V8's --prof. The log and the profiles share one train of ticks, whose
 * phase is set by whichever starts first. */

struct prof_raw_tick {
    void *thread_data;
    uint64_t time_ns;
    const uintptr_t *addresses; /* the pc, then return addresses, callees and bytecode */
    size_t count;
    uint8_t state, tag;
    bool truncated; /* outer frames are missing */
    bool outside;   /* of managed code, perhaps: with no known address it is (program) */
    bool idle;      /* ... or rather (idle) */
    bool waited;    /* as in a sample */
    /* In the log: the words at sp, or zeros. A leaf with no frame has its return address in one of
     * them, and not among the addresses. */
    uintptr_t top[2];
    uintptr_t reserved[4];
};

/* It runs as on_sample does. */
typedef void prof_log_fn(void *data, const struct prof_raw_tick *tick);

enum prof_error prof_log_start(struct prof_isolate *isolate, prof_log_fn *log, void *data);
enum prof_error prof_log_stop(struct prof_isolate *isolate);

/* ---- Recorded ticks ----
 *
 * An offline isolate is given its code events and its ticks in the order in which they happened. It
 * refuses threads and the tick log. Its time starts at 0 and is that of the latest tick. Any other
 * isolate refuses these calls. */

/* Gives a tick to on_sample and the running profiles. A recording has frames that no code event
 * covers, so an unknown caller is passed over, and an unknown pc becomes an (unresolved) leaf. The
 * tick counts as queued, such a leaf as lost_unresolved, and each such caller as cut_unresolved. */
enum prof_error prof_replay_tick(struct prof_isolate *isolate, const struct prof_raw_tick *tick);
/* A recorded deopt has no stack. It goes to the node where a tick last met the code's own function,
 * not inlined; if none has, that node hangs under (truncated). Unknown code is PROF_INVALID. */
enum prof_error prof_replay_deopt(struct prof_isolate *isolate, uintptr_t start,
                                  const struct prof_deopt_point *point, const char *reason);

/* ---- Profiles ---- */

#define PROF_PROFILES_MAX 100
#define PROF_ALL_SAMPLES UINT64_MAX

struct prof_profile_options {
    /* Rounded up to N times the isolate's: the profile gets every Nth tick of each thread. Each run
     * of the handler since sampling began is a tick, whether or not it is then lost. */
    uint64_t interval_ns;
    /* How many timestamped samples to list. The default lists none; the tree counts them all. Only
     * a cap above 0 raises samples_unlisted. */
    uint64_t max_samples;
    /* Give each line that calls a function a node of its own. */
    bool caller_lines;
    /* If the caller is attached and gives its handle, its stack is recorded, with no hit. */
    struct prof_thread *thread;
    const struct prof_registers *registers;
    uintptr_t reserved[4];
};

/* `options` may be NULL. The first tick falls one interval after sampling begins. */
enum prof_error prof_profile_start(struct prof_isolate *isolate, const char *title,
                                   const struct prof_profile_options *options);
/* Resolves every tick that waits, and hands over the profile. It needs no memory to do so. */
enum prof_error prof_profile_stop(struct prof_isolate *isolate, const char *title,
                                  struct prof_profile **profile);
/* Hands over what the profile holds so far, and lets it go on from empty with the same options.
 * Sampling is not disturbed: each tick is in one of the two, and one ends when the other starts. */
enum prof_error prof_profile_take(struct prof_isolate *isolate, const char *title,
                                  struct prof_profile **profile);

/* A finished profile never changes and may outlive its isolate. It owns all that it returns. */
void prof_profile_free(struct prof_profile *profile);

struct prof_profile_info {
    const char *title;
    uint64_t interval_ns, start_ns, end_ns;
    bool cpu_time; /* as in the isolate's options */
    uint32_t node_count;
    uint64_t hit_count, listed_count;
    uint64_t state_hits[64];
    const uint64_t *tag_hits; /* 256 of them */
    /* Ticks that gave no hit: those in lost_unanswered, lost_ring_full, lost_unwalkable,
     * lost_unresolved and lost_no_memory. A profile that takes every Nth tick has one in N. */
    uint64_t lost_count;
    uintptr_t reserved[3];
};

/* The function hides the struct, as `stat` does, so C++ too must write `struct` before that. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow"
const struct prof_profile_info *prof_profile_info(const struct prof_profile *profile);
#pragma GCC diagnostic pop

struct prof_line_hits {
    int32_t line;
    uint64_t hits;
    uint64_t reserved;
};

/* Those of a node's hits that fell on one line, which may be 0, under one tag other than 0. */
struct prof_tag_hits {
    int32_t line;
    uint8_t tag;
    uint64_t hits;
    uint64_t reserved;
};

struct prof_deopt {
    const char *reason;
    const struct prof_position *frames; /* innermost first */
    uint32_t depth;
    uint64_t count; /* of deopts with this reason and these frames */
    uintptr_t reserved;
};

struct prof_allocations {
    const char *class_name;
    uint64_t count, bytes;
    uintptr_t reserved;
};

struct prof_node {
    uint32_t parent; /* less than the node's own id; the root, id 0, is its own */
    const struct prof_function *function;
    int32_t call_line; /* in the parent, with caller_lines; otherwise 0 */
    bool inlined;      /* in at least one sample */
    uint64_t hits, requests;
    const struct prof_line_hits *lines;
    const struct prof_deopt *deopts;
    const struct prof_allocations *allocations;
    uint32_t line_count, deopt_count, allocation_count, tag_count;
    const struct prof_tag_hits *tags;
    uintptr_t reserved[1];
};

/* Fills in the node, or zeros from node_count on. Ids follow the order of creation. */
void prof_profile_node(const struct prof_profile *profile, uint32_t id, struct prof_node *node);

/* One listed sample, and a place in the list. Times never go backwards. */
struct prof_cursor {
    uint64_t time_ns;
    uint32_t node;
    uint8_t state, tag;
    uint64_t place[4]; /* the library's own */
};

/* Moves a cursor, which starts as zeros, to the next sample. Returns false after the last. */
bool prof_profile_next_sample(const struct prof_profile *profile, struct prof_cursor *cursor);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
