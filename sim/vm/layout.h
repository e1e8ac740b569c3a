/* Compiled code, before it has an address. Each instruction is one step of the VM. */
#ifndef SIM_VM_LAYOUT_H
#define SIM_VM_LAYOUT_H

#include "sim/vm.h"

enum vm_op {
    OP_NOP,
    OP_JUMP,
    OP_ACT, /* any action that is no call */

    /* These, up to OP_POP_FP, only build a frame or take it down. */
    OP_PUSH_FP,
    OP_SET_FP,
    OP_USE_FP, /* for data */
    OP_PUSH_CONTEXT,
    OP_RESERVE,
    OP_RELEASE,
    OP_POP_FP,

    OP_CLOBBER_FP,
    OP_RETURN,
    OP_CALL,
    OP_RECURSE, /* calls itself, or skips the next instruction if it is deep enough */
    OP_TAIL_JUMP,
    OP_LAZY_DEOPT,

    /* The dispatch loop */
    OP_PUSH_BYTECODE,
    OP_PUSH_OFFSET,
    OP_PUSH_RECORD,
    OP_POP_RECORD,

    /* The stubs of coroutines */
    OP_SWITCH,
    OP_BEGIN_COROUTINE,
    OP_END_COROUTINE,

    /* The invocation stub */
    OP_SAVE_EXIT_FP,
    OP_SAVE_ENTRY_FP,
    OP_PUBLISH_ENTRY_FP,
    OP_CLEAR_EXIT_FP,
    OP_INVOKE,
    OP_RESTORE_EXIT_FP,
    OP_RESTORE_ENTRY_FP,

    /* The exit stub */
    OP_PUSH_CALLEE,
    OP_PUBLISH_EXIT_FP,
    OP_CALL_C,
    OP_WITHDRAW_EXIT_FP,

    /* Both */
    OP_SWITCH_STATE, /* to `target` */
    OP_RESTORE_STATE,

    OP_COUNT
};

static inline bool vm_only_changes_frame(enum vm_op op)
{
    return op >= OP_PUSH_FP && op <= OP_POP_FP;
}

struct vm_instruction {
    enum vm_op op;
    enum sim_step_kind step;
    uint32_t offset;
    /* The bytes from sp up to the return address. If there are any, the last word is the caller's
     * fp. Bytecode has none. */
    uint32_t frame_depth;
    int32_t line;
    uint32_t instance;
    /* An instruction's index: where a jump or a loop goes, or a call's lazy deopt exit. */
    uint32_t target;
    bool safepoint;
    const struct sim_action *action; /* or NULL */
};

/* One body in a layout: number 0 is the routine's own, and the others are inlined. */
struct vm_instance {
    const struct sim_routine *routine;
    uint32_t caller, depth;
    const struct sim_action *call; /* in the caller's body */
    uint32_t *sites;               /* for each action, its first instruction */
};

struct vm_layout {
    const struct sim_routine *routine; /* NULL for a hidden stub */
    SIM_ARRAY(struct vm_instruction) instructions;
    SIM_ARRAY(struct vm_instance) instances;
    uint32_t recursion;   /* the index of its OP_RECURSE, if it has one */
    uint32_t frame_bytes; /* from fp down to sp */
    bool no_frame_pointer;
    bool starts_coroutine; /* its frame is built for it, at the bottom of a coroutine's stack */
    const uint8_t *bytes;
    struct sim_code info; /* with a start of 0 */
};

enum vm_stub {
    VM_ENTRY_STUB,
    VM_EXIT_STUB,
    VM_COLLECTOR_STUB, /* an exit stub through which a finalizer is called */
    VM_SWITCH_STUB,
    VM_COROUTINE_STUB,
    VM_DISPATCH_LOOP,
    VM_STUB_COUNT
};

/* compiler.c */
static inline bool vm_compiles_to_call(enum sim_verb verb)
{
    return verb == SIM_CALL || verb == SIM_NATIVE || verb == SIM_RESUME || verb == SIM_YIELD;
}

const struct vm_layout *vm_compile(struct sim_compiler *compiler,
                                   const struct sim_routine *routine);
const struct vm_layout *vm_compile_bytecode(struct sim_compiler *compiler,
                                            const struct sim_routine *routine);
const struct vm_layout *vm_compile_optimized(struct sim_compiler *compiler,
                                             const struct sim_action *optimize);
/* Returns NULL if the scenario has no use for it. */
const struct vm_layout *vm_compile_stub(struct sim_compiler *compiler, enum vm_stub stub);

/* stubs.c: fills in a layout's instructions, unless the scenario has no use for it. */
bool vm_lay_out_stub(struct vm_layout *layout, const struct sim_scenario *scenario,
                     enum vm_stub stub);

/* x86_64.c: gives each instruction its offset, and the layout its bytes and size. */
void vm_encode(struct vm_layout *layout, struct sim_arena *arena);
/* Fills code space with what traps if it is run. */
void vm_fill_with_traps(uintptr_t start, size_t size);

/* tables.c: derives the tables that a profiler is given. A deopt's id is its instruction's index.
 */
void vm_describe(struct vm_layout *layout, struct sim_arena *arena);

/* Returns the first instruction with that operation, which the layout must have. */
static inline const struct vm_instruction *vm_find_op(const struct vm_layout *layout, enum vm_op op)
{
    const struct vm_instruction *instruction = layout->instructions.items;

    while (instruction->op != op)
        instruction++;
    return instruction;
}

/* Returns the instruction of that action in that instance. */
static inline uint32_t vm_site_of(const struct vm_layout *layout, uint32_t instance,
                                  const struct sim_action *action)
{
    const struct vm_instance *body = &layout->instances.items[instance];

    return body->sites[action - body->routine->actions];
}

#endif
