/* The state of a running VM, and what its files ask of each other.
 *
 * Control follows `frames`, never stack memory. So a scenario may damage that memory and go on. */
#ifndef SIM_VM_MACHINE_H
#define SIM_VM_MACHINE_H

#include "layout.h"
#include "sim/random.h"

#include <pthread.h>

enum {
    VM_SIZE_CLASSES = 32,
    VM_HEAP_WORDS = 8,
};

/* Neither a stack address nor a code address. */
#define VM_JUNK ((uintptr_t)0x0badf00d0badf00du)

/* A block of code space, and the code that is in it. */
struct vm_code {
    const struct vm_layout *layout;
    uintptr_t start;
    size_t block_bytes;
    uint32_t holders;      /* its function, the frames that run it, and whoever is working on it */
    bool free_unannounced; /* no event will tell that it was freed */
    const struct vm_code *loop; /* which runs it, if it is bytecode */
    struct vm_code *next_free;
};

/* What one isolate has made of one routine. */
struct vm_function {
    struct vm_code *bytecode, *baseline, *optimized;
    const struct sim_action *optimize; /* how later calls are to be optimised, or NULL */
    bool bailed_out;
};

struct vm_frame {
    struct vm_code *code;
    uint32_t index;    /* of its instruction: for all but the innermost frame, a call */
    uint32_t instance; /* the inlined body that it is in */
    uint32_t level;    /* how many frames are below it, if inlined ones are counted too */
    uint32_t recursions_left;
    uintptr_t return_slot;         /* the address of its return address; its fp is the word below */
    const struct sim_action *call; /* the call or native that it serves, or NULL */
    const struct sim_action *deopt; /* if set, it is rebuilt when it is next returned to */

    /* Of a stub */
    uintptr_t saved_state;
    bool was_collecting;

    /* Of an interpreted frame */
    bool filled; /* memory says what it runs, so its function is on the true stack */
    bool shared; /* it runs in its caller's machine frame, and has the same return slot */
    uint32_t record;
    struct sim_own_stack *own_stack; /* which has that record, or NULL */
};

typedef SIM_ARRAY(struct vm_frame) vm_frame_list;

/* A block of actions that has begun. */
struct vm_block {
    const struct sim_action *opener;
    union {
        uint64_t rounds_left;
        struct {
            uintptr_t *word, value;
        } saved; /* what a tag or a corruption has overwritten */
        struct {
            uint32_t level, truth_depth;
            uintptr_t entry_fp, exit_fp, state;
        } handler;
    };
};

typedef SIM_ARRAY(struct vm_block) vm_block_list;

struct vm_coroutine {
    struct sim_coroutine shown;
    struct vm_coroutine *resumer; /* or NULL for the thread itself */
    bool running;
    size_t first_frame, first_block; /* among the thread's, while it runs */
    uint32_t truth_below;            /* the resumer's true stack, at the last resume */

    /* While it is suspended; a coroutine with no frames starts afresh. */
    vm_frame_list frames;
    vm_block_list blocks;

    /* Of the side that does not run. */
    struct vm_side {
        uintptr_t sp, fp, entry_fp, exit_fp, state, tag, stack_low, stack_high;
        struct sim_own_stack *own_stack;
        uint32_t truth;
        int32_t line;
    } other;
};

struct vm_thread {
    struct sim_vm_thread shown; /* first, so that the two convert */
    struct sim_vm *vm;
    struct vm_isolate *isolate;
    uintptr_t *entry_fp, *exit_fp; /* the published fields, or else the next two */
    uintptr_t private_entry_fp, private_exit_fp;
    /* Those of a running coroutine follow its resumer's. */
    vm_frame_list frames;
    vm_block_list blocks;
    struct sim_own_stack *own_stack; /* as published */
    struct vm_coroutine *coroutine;  /* the innermost that runs, or NULL */
    SIM_ARRAY(struct vm_coroutine *) coroutines;
    struct sim_map coroutine_of;            /* a routine's index + 1 to one of those */
    SIM_ARRAY(struct vm_thread *) to_patch; /* in the move that it is making */
    struct sim_random durations;

    /* In the child of a fork, the coroutine that made it, which cannot yield. Otherwise NULL. */
    const struct vm_coroutine *forked_in;
    uint32_t idle_blocks; /* that are open */
    bool parked;          /* it only waits for time to pass, so others may patch its frames */
    bool suspendable;     /* the same, and it holds no lock that a code event could need */
    uintptr_t state_before_stop;
    bool spending, on_cpu;
    uint64_t spending_since_ns;
    const struct sim_action *armed_signal; /* waits for its kind of step */
    bool armed_signal_fired;
};

struct vm_isolate {
    struct sim_vm_isolate shown; /* first, so that the two convert */
    struct vm_thread *threads;
    uint32_t scripts_running;
    struct sim_thread *os, *helper;

    struct sim_map functions; /* a routine's index + 1 to its struct vm_function */
    struct vm_code *stubs[VM_STUB_COUNT];
    struct vm_code *free_code[VM_SIZE_CLASSES];
    bool has_freed_code;
    uintptr_t unused_code, unused_code_end;
    uintptr_t *heap;

    bool world_stopped;
    pthread_mutex_t world; /* a simulated one, held by whoever stops the world */
};

struct sim_vm {
    struct sim_vm_config config;
    struct sim_arena arena;
    struct sim_stacks stacks;
    struct vm_isolate *isolates;
    uintptr_t runtime;   /* C code of the VM's own, of which no profiler is told */
    uintptr_t outermost; /* the pc of every thread while it runs no script */
    uint64_t steps;
    bool plain_steps; /* none has a price or a hook */
};

/* ---- step.c: standing between two steps, and time ---- */

/* The part of a step that has a signal, a hook or a price. */
void vm_slow_step(struct vm_thread *thread, enum sim_step_kind kind);

/* The thread has just made one change, of which `kind` says where that leaves it. Returns true if
 * nothing can see its next steps, as long as they change only its registers and its stack. */
static inline bool vm_step(struct vm_thread *thread, enum sim_step_kind kind)
{
    thread->vm->steps++;
    thread->shown.step = kind;
    if (!thread->armed_signal && thread->vm->plain_steps)
        return sim_step(sim_step_names[kind]);
    vm_slow_step(thread, kind);
    return false;
}

/* Makes one change, and then stands. */
void vm_store(struct vm_thread *thread, uintptr_t *word, uintptr_t value, enum sim_step_kind kind);
/* The same, unless the word has that value already. */
void vm_change(struct vm_thread *thread, uintptr_t *word, uintptr_t value, enum sim_step_kind kind);
/* Jumps to the VM's own C code, from the instruction where the thread stands. */
void vm_enter_runtime(struct vm_thread *thread, enum sim_step_kind kind);
void vm_spend(struct vm_thread *thread, uint64_t ns, bool on_cpu);
/* Reports the time that it has spent so far, before another thread changes its truth. */
void vm_settle(struct vm_thread *thread);
uint64_t vm_draw_duration(struct vm_thread *thread, const struct sim_action *action);

/* ---- frames.c: the stack in memory, the frames that mirror it, and the truth ---- */

static inline struct vm_frame *vm_top(struct vm_thread *thread)
{
    return SIM_LAST(thread->frames);
}

static inline const struct vm_instruction *vm_instruction_of(const struct vm_frame *frame)
{
    return &frame->code->layout->instructions.items[frame->index];
}

static inline uintptr_t vm_fp_of(const struct vm_frame *frame)
{
    return frame->return_slot - SIM_SLOT_RETURN_ADDRESS;
}

static inline uintptr_t vm_sp_of(const struct vm_frame *frame)
{
    return vm_fp_of(frame) - frame->code->layout->frame_bytes;
}

/* What the register holds in the frame's body. */
static inline uintptr_t vm_fp_in(const struct vm_thread *thread, const struct vm_frame *frame)
{
    return frame->code->layout->no_frame_pointer ? (uintptr_t)thread->isolate->heap
                                                 : vm_fp_of(frame);
}

static inline bool vm_is_interpreted(const struct vm_frame *frame)
{
    return frame->code->loop;
}

static inline uintptr_t *vm_slot(uintptr_t fp, enum sim_frame_slot slot)
{
    return (uintptr_t *)(fp + (uintptr_t)(intptr_t)slot);
}

static inline void vm_push(struct vm_thread *thread, uintptr_t value)
{
    thread->shown.cpu->sp -= sizeof value;
    *(uintptr_t *)thread->shown.cpu->sp = value;
}

static inline uintptr_t vm_pop(struct vm_thread *thread)
{
    uintptr_t *slot = (uintptr_t *)thread->shown.cpu->sp;
    uintptr_t value = *slot;

    *slot = VM_JUNK;
    thread->shown.cpu->sp += sizeof value;
    return value;
}

void vm_truth_push(struct vm_thread *thread, const struct sim_routine *routine, bool inlined);
void vm_truth_pop(struct vm_thread *thread);
void vm_truth_changed(struct vm_thread *thread);
/* Changes the truth and the published state together. It is no step by itself. */
void vm_set_collecting(struct vm_thread *thread, bool collecting, uintptr_t state);

/* Moves the truth to an instruction in another inlined body. */
void vm_change_instance(struct vm_thread *thread, struct vm_frame *frame,
                        const struct vm_instruction *instruction);

/* The part of vm_go_to for bytecode. */
void vm_dispatch(struct vm_thread *thread, const struct vm_frame *frame);

/* Puts the pc at an instruction of the innermost frame, and the truth where that is. */
static inline void vm_go_to(struct vm_thread *thread, uint32_t index)
{
    struct vm_frame *frame = vm_top(thread);
    const struct vm_layout *layout = frame->code->layout;
    const struct vm_instruction *instruction = &layout->instructions.items[index];

    frame->index = index;
    thread->shown.cpu->pc = frame->code->start + instruction->offset;
    if (instruction->action)
        thread->shown.action = instruction->action;
    if (vm_is_interpreted(frame))
        vm_dispatch(thread, frame);
    else if (instruction->instance != frame->instance)
        vm_change_instance(thread, frame, instruction);
    else if (layout->routine) /* In a hidden stub, the line is still that of the call. */
        thread->shown.truth.line = instruction->line;
}

static inline void vm_advance(struct vm_thread *thread)
{
    vm_go_to(thread, vm_top(thread)->index + 1);
}

/* Where a frame that has made a call will go on. */
uintptr_t vm_return_address(const struct vm_frame *frame);
/* Calls code that the caller holds; the new frame takes over that hold. The truth is left alone. */
void vm_enter(struct vm_thread *thread, struct vm_code *code, const struct sim_action *call);

/* How many frames are below one that this calls, if inlined ones are counted too. */
uint32_t vm_level_above(const struct vm_frame *frame);
/* The most stack that so many routines may use. */
size_t vm_stack_bytes(uint32_t routines);
void vm_fill_with_junk(uintptr_t start, size_t bytes);

/* ---- bytecode.c: interpreted frames in memory ---- */

/* Where the dispatch loop goes on after the call that the frame is making. */
uintptr_t vm_loop_return_address(const struct vm_frame *frame);
/* The word of a filled frame that says where its bytecode starts. */
uintptr_t *vm_bytecode_slot(const struct vm_frame *frame);
/* Writes a frame's slots or pushes its record, in steps, but does not stand after the last. */
void vm_fill_frame(struct vm_thread *thread, struct vm_frame *frame, enum sim_step_kind kind);
struct sim_own_stack *vm_own_stack_create(void);

/* ---- coroutines.c ---- */

/* Whether a resume or a yield has anything to do. */
bool vm_will_switch(struct vm_thread *thread, const struct sim_action *action);
/* For the switch stub's frame. Afterwards the innermost frame is that of the other side's. */
void vm_switch(struct vm_thread *thread);
void vm_free_coroutines(struct vm_thread *thread);

/* ---- calls.c ---- */

void vm_begin_coroutine(struct vm_thread *thread, const struct vm_instruction *instruction);
void vm_end_coroutine(struct vm_thread *thread, const struct vm_instruction *instruction);
void vm_pop_record(struct vm_thread *thread, const struct vm_instruction *instruction);
void vm_call(struct vm_thread *thread, const struct vm_instruction *instruction);
void vm_invoke(struct vm_thread *thread, const struct vm_instruction *instruction);
void vm_call_c(struct vm_thread *thread, const struct vm_instruction *instruction);
void vm_recurse(struct vm_thread *thread, const struct vm_instruction *instruction);
void vm_tail_jump(struct vm_thread *thread, const struct vm_instruction *instruction);
void vm_return(struct vm_thread *thread, const struct vm_instruction *instruction);

/* ---- code_space.c ---- */

/* Gives a layout an address, and the caller a hold on it. The caller must announce it. */
struct vm_code *vm_code_place(struct vm_thread *thread, const struct vm_layout *layout);
/* The same for C code of which no profiler is told. It must never be freed. */
struct vm_code *vm_code_load(struct vm_thread *thread, const struct vm_layout *layout);
/* Tells the profiler; `event` needs all but its code. */
void vm_code_announce(struct vm_thread *thread, const struct vm_code *code,
                      struct sim_code_event event);
/* Places and announces. */
struct vm_code *vm_code_create(struct vm_thread *thread, const struct vm_layout *layout);
/* Gives up a hold. The last one frees the code. */
void vm_code_release(struct vm_thread *thread, struct vm_code *code);

static inline struct vm_code *vm_code_hold(struct vm_code *code)
{
    code->holders++;
    return code;
}

/* ---- eh_frame.c ---- */

void vm_add_unwind_table(const struct vm_code *code);
void vm_add_runtime_tables(uintptr_t runtime, size_t size, uintptr_t outermost);

/* ---- functions.c: which code a function has ---- */

struct vm_function *vm_function_of(struct vm_thread *thread, const struct sim_routine *routine);
/* Each compiles if need be, and gives the caller a hold on the code. The lowest is bytecode if the
 * routine can have any, and otherwise baseline code. */
struct vm_code *vm_lowest_code(struct vm_thread *thread, const struct sim_routine *routine);
struct vm_code *vm_current_code(struct vm_thread *thread, const struct sim_routine *routine);
/* Empties one of a function's places for code. */
void vm_discard(struct vm_thread *thread, struct vm_code **place);

/* Each of these does an action, and leaves the thread at that action's instruction. */
typedef void vm_action_fn(struct vm_thread *thread, const struct sim_action *action);
vm_action_fn vm_do_compile, vm_do_optimize, vm_do_bailout, vm_do_free;
/* Puts code, or NULL, in one of those places, and lets go of what was there. */
void vm_install(struct vm_thread *thread, struct vm_code **place, struct vm_code *code);

/* ---- move.c ---- */

vm_action_fn vm_do_move;
/* Waits for as long as another thread keeps the world stopped. */
void vm_await_world(struct vm_thread *thread);

/* ---- deopt.c ---- */

vm_action_fn vm_do_deopt;
/* Rebuilds the innermost frame as frames of the lowest tier, the last of them at the same action.
 */
void vm_rebuild(struct vm_thread *thread);
/* Makes the innermost frame run optimised code, from the same action. */
void vm_replace_on_stack(struct vm_thread *thread, struct vm_code *code);

/* ---- unwind.c ---- */

/* Leaves the thread at the end of the try that catches it. */
vm_action_fn vm_do_throw;

/* ---- isolates.c ---- */

/* Starts the profile that an isolate has if the scenario starts none. */
void vm_start_default_profile(struct vm_thread *thread);

/* ---- process.c ---- */

/* Spends the action's duration, with the locks that it holds and the restarts that it suffers. */
void vm_spend_in_libc(struct vm_thread *thread, const struct sim_action *action, bool on_cpu);
vm_action_fn vm_do_clock, vm_do_exec, vm_do_displace;
/* The wait of an idle block that is announced. */
vm_action_fn vm_wait_announced;
/* Returns true in the child, which vm_end_child ends. */
bool vm_fork(struct vm_thread *thread, const struct sim_action *action);
vm_action_fn vm_end_child;

/* ---- actions.c, interpreter.c ---- */

void vm_act(struct vm_thread *thread, const struct sim_action *action);
/* Whether vm_act has what that verb needs. A test holds its table to the loader's. */
bool vm_can_act(enum sim_verb verb, bool opens_block);
void vm_interpret(struct vm_thread *thread);

#endif
