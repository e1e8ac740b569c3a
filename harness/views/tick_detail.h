/* One tick in full: what the profiler had to go on, what was true, and what it made of it.
 *
 * A listener passes each EVENT_CODE to a code map, calls tick_detail_capture at EVENT_TICK, and
 * tick_detail_settle at the EVENT_VERDICT with the same number. A detail needs only the scenario to
 * outlive it. Every list is innermost first, and is cut short at a limit; its total says by how
 * much.
 */
#ifndef HARNESS_TICK_DETAIL_H
#define HARNESS_TICK_DETAIL_H

#include "run/code_map.h"

enum {
    DETAIL_WORDS_MAX = 48,
    DETAIL_FRAMES_MAX = 24,
    DETAIL_CODES_MAX = 24,
    DETAIL_CALLS_MAX = 64
};

#define WORD_ROLES(X)                                                    \
    X(WORD_RETURN_ADDRESS, "return address into")                        \
    X(WORD_OTHER_RETURN_ADDRESS, "stale or damaged return address into") \
    X(WORD_STACK_END, "no return address: the stack ends below")         \
    X(WORD_SAVED_FP, "frame pointer saved by")                           \
    X(WORD_CONTEXT, "context of")                                        \
    X(WORD_BYTECODE, "address of the bytecode of")                       \
    X(WORD_BYTECODE_OFFSET, "offset in the bytecode of")                 \
    X(WORD_EXIT_CALLEE, "address of the native, in")                     \
    X(WORD_SAVED_EXIT_FP, "exit_fp saved by")                            \
    X(WORD_SAVED_ENTRY_FP, "entry_fp saved by")                          \
    X(WORD_JUNK, "junk in the frame of")

enum word_role {
    WORD_ROLES(SIM_ENUMERATOR) WORD_ROLE_COUNT
};

extern const char *const word_role_phrases[WORD_ROLE_COUNT];

/* Its meaning reads: the role's phrase, a space, and the name. */
struct detail_word {
    uintptr_t address, value;
    enum word_role role;
    const char *name;
    uint32_t frame; /* the physical frame that holds it */
};

/* Where a function is defined. */
struct detail_place {
    const char *script; /* NULL if the place is not known */
    int32_t line, column;
};

/* Of a routine, a sim_function or a prof_function. */
#define DETAIL_PLACE_OF(function) \
    ((struct detail_place){(function)->script, (function)->line, (function)->column})

struct detail_call {
    const char *name;
    int32_t line;              /* or 0 */
    bool inlined;              /* into the next; never set in a sample */
    struct detail_place place; /* not known in the sample of a run */
};

typedef SIM_ARRAY(struct detail_call) detail_call_list;

/* A physical frame, from the VM's own records: what a faultless walk finds. */
struct detail_frame {
    uintptr_t address; /* the innermost's instruction, or the return address into this one */
    struct code_block code;
    const char *remark;     /* in a few words, on how a walk finds it or its caller; or NULL */
    bool hidden;            /* a stub or the script: on no true stack */
    bool interpreted;       /* so the address is in its bytecode */
    detail_call_list calls; /* the functions inlined there, then the code's own */
};

struct tick_detail {
    struct tick tick; /* number, time, step, place, registers */
    size_t thread;

    bool captured; /* and not recalled: there are published fields, words, frames and codes */
    struct sim_published published;

    SIM_ARRAY(struct detail_word) words; /* from sp upwards; none if sp is off the stack */
    SIM_ARRAY(struct detail_frame) frames;
    code_block_list codes;  /* of the isolate, by address, around the innermost frame's */
    detail_call_list truth; /* begins with (garbage collector), (idle) or (program) if that holds */
    size_t word_total, frame_total, code_total, truth_total;

    bool settled; /* the rest is set */
    enum verdict verdict;
    detail_call_list sample;
    size_t sample_total;
    bool incomplete, strayed;
    char *reason; /* why it was lost, or NULL */
};

struct tick_detail *tick_detail_capture(const struct code_map *codes,
                                        const struct run_event *event);

/* For a tick that is long past: what its record still tells, which is its registers and its truth.
 */
struct tick_detail *tick_detail_recall(const struct run_event *event, const struct tick *tick);

void tick_detail_settle(struct tick_detail *detail, const struct judgement *judgement);
void tick_detail_free(struct tick_detail *detail); /* which may be NULL */

#endif
