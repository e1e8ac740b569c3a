/* What the simulated VM shows to a profiler: its frames, its published fields and its code.
 * Later versions add constants at the end of a list, and fields in place of `reserved`. */
#ifndef PROFSIM_VM_H
#define PROFSIM_VM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Where a frame keeps things, in bytes from its frame pointer. An entry frame is built where C
 * calls managed code, and an exit frame where managed code calls C. */
enum sim_frame_slot {
    SIM_SLOT_RETURN_ADDRESS = 8,
    SIM_SLOT_CALLER_FP = 0,
    SIM_SLOT_CONTEXT = -8,         /* managed frame: points into the VM's heap. Do not follow it. */
    SIM_SLOT_EXIT_CALLEE = -8,     /* exit frame: the address of the native; 0 for the collector */
    SIM_SLOT_SAVED_EXIT_FP = -8,   /* entry frame: exit_fp as it was */
    SIM_SLOT_SAVED_ENTRY_FP = -16, /* entry frame: entry_fp as it was */
    SIM_SLOT_BYTECODE = -16,       /* SIM_MACHINE_STACK's frame: where its bytecode starts */
    SIM_SLOT_BYTECODE_OFFSET = -24,
};

/* Where interpreted frames live. Their pc is in one hidden dispatch loop, which all share. */
enum sim_interpreter {
    SIM_NO_INTERPRETER,
    SIM_MACHINE_STACK, /* each has a machine frame of the loop, with the two slots above */
    SIM_OWN_STACK,     /* each is a record, and one machine frame of the loop may run several */
};

struct sim_record {
    uintptr_t offset;
    uintptr_t bytecode; /* where it starts; 0 until the other two are filled in */
    uintptr_t fp;       /* of the machine frame that runs it */
};

struct sim_own_stack {
    struct sim_record *records; /* outermost first; they move when they outgrow `capacity` */
    size_t count, capacity;
    const struct sim_own_stack *resumer; /* of a coroutine's, or NULL */
};

enum sim_state {
    SIM_STATE_EMBEDDER,
    SIM_STATE_MANAGED,
    SIM_STATE_NATIVE,
    SIM_STATE_GC,
    SIM_STATE_COMPILER,
    SIM_STATE_DEOPT,     /* a frame is in pieces; the anchor, if it is set, stands in for it */
    SIM_STATE_UNWINDING, /* registers and fields disagree until the exception has landed */
};

/* A thread changes these one at a time, and a signal can land between any two changes. */
struct sim_published {
    uintptr_t entry_fp; /* the newest entry frame; 0 outside managed code */
    uintptr_t exit_fp;  /* the newest exit frame; 0 while managed code runs */
    /* While the first is not 0: the innermost pc, its return address and its caller's frame. */
    uintptr_t anchor[3];
    uintptr_t state; /* an enum sim_state; a scenario may make it wrong for a while */
    uintptr_t tag;   /* the program's own tag; 0 is the default */
    const struct sim_own_stack *own_stack; /* under SIM_OWN_STACK; it may be NULL */
    uintptr_t reserved[4];
};

struct sim_registers {
    uintptr_t pc, sp, fp;
};

enum sim_code_kind {
    SIM_CODE_FUNCTION,
    SIM_CODE_BUILTIN,
    SIM_CODE_STUB,
    SIM_CODE_REGEXP,
    SIM_CODE_NATIVE,
    SIM_CODE_HIDDEN,    /* the entry and exit stubs, which are on no true stack */
    SIM_CODE_SYNTHETIC, /* no code: a node such as (program) or (truncated) */
};

struct sim_function {
    const char *name, *script;
    enum sim_code_kind kind;
    int32_t script_id, line, column; /* from 1; 0 is none */
    const char *bailout;             /* or NULL */
    uintptr_t reserved[2];
};

enum sim_frame_rule {
    SIM_FRAME_BUILT,     /* fp is this code's frame */
    SIM_FRAME_ABSENT,    /* fp is still the caller's, and the return address is at sp */
    SIM_FRAME_PUSHED,    /* the same, but the return address is one word above sp */
    SIM_FRAME_UNTRUSTED, /* fp holds junk */
    SIM_FRAME_SIZED,     /* fp holds data, and the row says where things are */
};

/* Rows are sorted by offset, and each holds until the next. Code with no frame pointer lays its
 * frame out like any other, so slots, anchors and records go by where fp would point. */
struct sim_frame_row {
    uint32_t offset;
    enum sim_frame_rule rule;
    uint32_t return_offset; /* SIM_FRAME_SIZED: the return address is this many bytes above sp, */
    uint16_t fp_offset;     /* and the caller's fp this many below that */
    bool interprets;        /* of the dispatch loop: its slots or records say what it runs */
    uint8_t reserved;
};

/* Inline ids count from 1, in the order of sim_code.inlined; 0 is the code's own function. */
struct sim_line_row {
    uint32_t offset;
    int32_t line;
    uint32_t inline_id;
    uint32_t reserved[2];
};

struct sim_inlined {
    struct sim_function function;
    uint32_t caller_id;
    int32_t call_line;
    uintptr_t reserved;
};

struct sim_position {
    int32_t script_id, line;
};

struct sim_deopt_point {
    uint32_t id, depth;
    const struct sim_position *frames; /* innermost first */
    uintptr_t reserved;
};

/* A code object. Its bytes are readable, and hold real x86-64 encodings. */
struct sim_code {
    uintptr_t start;
    size_t size;
    struct sim_function function;
    bool optimized;
    const struct sim_frame_row *frame_rows;
    size_t frame_row_count;
    const struct sim_line_row *line_rows;
    size_t line_row_count;
    const struct sim_inlined *inlined;
    size_t inlined_count;
    const struct sim_deopt_point *deopt_points;
    size_t deopt_point_count;
    bool interpreted; /* it is bytecode, with no frame rows, and no pc is ever in it */
    bool outermost;   /* it is the embedder's C code, in which a thread's stack begins */
    uintptr_t reserved[3];
};

enum sim_code_change {
    SIM_CODE_CREATED, /* before any thread runs it. It may overlap code that died unannounced. */
    SIM_CODE_MOVED,   /* from `from`. Frames are patched afterwards, and then `from` is freed. */
    SIM_CODE_FREED,   /* no frame runs it */
    SIM_CODE_DEOPTIMIZED, /* the calling thread is about to rebuild its innermost frame */
    SIM_CODE_BAILED_OUT,  /* its function will never be optimised */
};

/* The event holds only during the callback; the names in it hold until the run ends. */
struct sim_code_event {
    enum sim_code_change change;
    const struct sim_code *code; /* where it now stands */
    uintptr_t from;
    uint32_t deopt_id;
    const char *reason; /* of a deopt or a bailout */
    /* Of a move: every thread that runs a script is in SIM_STATE_GC until all frames are patched,
     * so no tick needs `from` any more. */
    bool world_stopped;
    uintptr_t reserved[3];
};

/* What else the program tells a profiler, or asks of it. */
enum sim_notice_kind {
    SIM_NOTICE_IDLE,       /* on: the embedder is idle; off: it is busy again */
    SIM_NOTICE_SAMPLE,     /* take a sample now */
    SIM_NOTICE_ALLOCATION, /* of `bytes` for the class `name` */
    SIM_NOTICE_DUMP,       /* dump the stack, with C frames if `on`; `reenter` from inside it too */
    SIM_NOTICE_LOG,        /* turn the raw tick log on or off */
    SIM_NOTICE_DRAIN,      /* off: leave ticks in their buffer; on: go back to processing them */
    SIM_NOTICE_RESUME,     /* the thread is about to switch to `coroutine`; fp is the last frame */
    SIM_NOTICE_YIELDED,    /* it has switched back, because that has yielded or returned */
    /* These two come only under PROFSIM_DOES_NO_HARM. */
    SIM_NOTICE_WAIT, /* on: the thread begins a wait that a signal would spoil; off: that is over */
    SIM_NOTICE_EXEC, /* on: it is about to call exec; off: that has failed */
};

/* A coroutine has a stack of its own, on which entry_fp and exit_fp start from 0. It runs for as
 * long as sp is there, and the published fields are its own from a little before to a little after.
 */
struct sim_coroutine {
    uintptr_t stack_low, stack_high;
    uintptr_t data[16]; /* the profiler's own */
};

struct sim_notice {
    enum sim_notice_kind kind;
    bool on, reenter;
    const char *name;
    uint64_t bytes;
    struct sim_coroutine *coroutine;
    uintptr_t reserved[3];
};

#endif
