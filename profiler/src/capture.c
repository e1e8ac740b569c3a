#include "capture.h"

#include "callbacks.h"
#include "resolver.h"
#include "walker.h"

#define HIDDEN_SLACK 8
#define NATIVE_FACTOR 3
#define STATE_COUNT 64
#define HOPS_MAX 4096 /* from a coroutine to its resumer */

/* A tick with copies holds `capacity` addresses of the VM's own frames, as many of their frame
 * pointers, and then each of these in turn. */
struct copy {
    struct prof_origin origin; /* with the bounds of what was copied */
    bool cut;                  /* there was no room for the next stack */
    uintptr_t words[];
};

struct prof_own_frames {
    struct prof_walk *walk;
    struct prof_resolver *resolver; /* NULL in the handler */
    bool keeps_fps;
};

uint32_t prof_walk_capacity(const struct prof_options *options, enum prof_walker walker)
{
    bool through_c = walker == PROF_WALKER_NATIVE || options->no_entry_frames;

    return (options->max_depth + HIDDEN_SLACK) * (through_c ? NATIVE_FACTOR : 1);
}

size_t prof_capture_bytes(const struct prof_options *options, enum prof_walker walker)
{
    uint32_t capacity = prof_walk_capacity(options, walker);

    if (!options->stack_bytes)
        return prof_tick_bytes(capacity);
    return sizeof(struct prof_tick) + 2 * sizeof(uintptr_t) * capacity + sizeof(struct copy) +
           options->stack_bytes;
}

static struct copy *first_copy(const struct prof_tick *tick)
{
    return (struct copy *)(tick->addresses + 2 * (size_t)tick->capacity);
}

static struct copy *next_copy(const struct copy *copy)
{
    return (struct copy *)(copy->words + (copy->origin.high - copy->origin.low) / WORD);
}

static struct prof_walk begin_walk(struct prof_tick *tick, const struct prof_options *options,
                                   enum prof_walker walker)
{
    return (struct prof_walk){.tick = tick,
                              .layout = &options->layout,
                              .native = walker == PROF_WALKER_NATIVE,
                              .pc_only = walker == PROF_WALKER_PC_ONLY,
                              .no_entry_frames = options->no_entry_frames,
                              .keeps_stubs = walker == PROF_WALKER_NATIVE && options->name_native};
}

/* A tick begins with an instruction. Where no pc or callee is known, that is the first call. */
static void end_in_call(struct prof_tick *tick)
{
    uint8_t *role = prof_tick_roles(tick);

    if (tick->count > 0 && prof_role_follows_call(*role)) {
        tick->addresses[0]--;
        /* Its frame rule must still say that the chain may pass it. */
        *role = *role == PROF_ROLE_RETURN ? PROF_ROLE_PC : PROF_ROLE_LEAF;
    }
}

/* ---- The stacks ---- */

struct stacks {
    const struct prof_stack *thread;
    const struct prof_coroutine *coroutine; /* whose stack the origin is on, or NULL */
    bool no_entry_frames;
    struct prof_origin origin;
    uint32_t hops;
};

static void set_bounds(struct stacks *stacks)
{
    const struct prof_coroutine *coroutine = stacks->coroutine;

    if (stacks->no_entry_frames) {
        stacks->origin.entry_fp = UINTPTR_MAX; /* No walk gets there, or past it. */
        stacks->origin.exit_fp = 0;
    }
    stacks->origin.low = coroutine ? coroutine->stack_low : stacks->thread->low;
    stacks->origin.high =
        coroutine ? coroutine->stack_high & -(uintptr_t)WORD : stacks->thread->high;
}

static bool go_to_resumer(struct stacks *stacks)
{
    const struct prof_coroutine *coroutine = stacks->coroutine;

    if (!coroutine)
        return false;
    stacks->origin = (struct prof_origin){.kind = PROF_SUSPENDED,
                                          .fp = coroutine->place[PROF_RESUMER_FP],
                                          .entry_fp = coroutine->place[PROF_RESUMER_ENTRY_FP],
                                          .exit_fp = coroutine->place[PROF_RESUMER_EXIT_FP]};
    stacks->coroutine = (const struct prof_coroutine *)coroutine->place[PROF_RESUMER];
    set_bounds(stacks);
    /* An embedder's slip can close the chain. A stack of which nothing may be read cuts the walk.
     */
    if (++stacks->hops == HOPS_MAX)
        *stacks = (struct stacks){.origin = {PROF_SUSPENDED, .entry_fp = WORD}};
    return true;
}

static void find_first_stack(struct stacks *stacks, const struct prof_stack *thread,
                             const struct prof_registers *registers, bool no_entry_frames)
{
    const struct prof_thread_fields *fields = &thread->fields;
    struct prof_origin *origin = &stacks->origin;

    *stacks = (struct stacks){.thread = thread,
                              thread->coroutine,
                              no_entry_frames,
                              {.entry_fp = prof_field(fields->entry_fp),
                               .exit_fp = prof_field(fields->exit_fp),
                               .anchor[0] = prof_field(fields->anchor)}};
    if (origin->anchor[0]) {
        origin->anchor[1] = fields->anchor[1];
        origin->anchor[2] = fields->anchor[2];
    }
    set_bounds(stacks);
    if (!registers)
        return;
    origin->pc = registers->pc;
    origin->sp = registers->sp;
    origin->fp = registers->fp;
    if (is_live(origin, registers->sp)) {
        origin->kind = PROF_REGISTERS;
        origin->low = registers->sp; /* Below it, the stack is dead. */
        return;
    }
    origin->kind = PROF_BAD_SP;

    /* On the way to a coroutine or back, the fields may be either's. */
    struct stacks outer = *stacks;
    if (go_to_resumer(&outer) && is_live(&outer.origin, registers->sp))
        *stacks = outer;
}

/* Passes over stacks that are outside managed code. Returns false if no other is left. */
static bool find_frames(struct stacks *stacks)
{
    while (!stacks->origin.entry_fp && !stacks->origin.anchor[0])
        if (!go_to_resumer(stacks))
            return false;
    return true;
}

static bool find_next_frames(struct stacks *stacks)
{
    return go_to_resumer(stacks) && find_frames(stacks);
}

/* ---- Copying ---- */

static int32_t least(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

/* The lowest address that a walk will read. That leaves out the innermost C frames if it can. */
static uintptr_t start_of_copy(const struct prof_walk *walk, const struct prof_origin *origin)
{
    const struct prof_layout *layout = walk->layout;
    int32_t lowest_slot =
        least(least(least(layout->caller_fp, layout->return_address), layout->exit_callee),
              least(least(layout->saved_exit_fp, layout->saved_entry_fp),
                    least(layout->bytecode, layout->bytecode_offset)));
    bool from_exit = has_exit_frame(origin) && (!walk->native || origin->kind == PROF_NO_REGISTERS);
    uintptr_t fp = origin->anchor[0] ? origin->anchor[2] : from_exit ? origin->exit_fp : origin->fp;
    uintptr_t start = fp + (uintptr_t)(intptr_t)lowest_slot;
    bool from_sp = walk->pc_only || (!origin->anchor[0] && !from_exit);

    if (origin->kind == PROF_REGISTERS && (from_sp || !is_live(origin, start)))
        return origin->sp;
    return is_live(origin, start) ? start : origin->high;
}

/* As in `peek`, and so it cannot be a memcpy. */
__attribute__((no_sanitize_address, no_sanitize_thread)) static void
copy_words(uintptr_t *to, const volatile uintptr_t *from, size_t count)
{
    for (size_t i = 0; i < count; i++)
        to[i] = from[i];
}

static void copy_stacks(const struct prof_walk *walk, struct stacks *stacks, size_t room)
{
    for (struct copy *copy = first_copy(walk->tick);; copy = next_copy(copy)) {
        uintptr_t start = start_of_copy(walk, &stacks->origin);
        size_t bytes = stacks->origin.high - start;

        bytes = bytes < room ? bytes : room;
        room -= bytes;
        copy->origin = stacks->origin;
        copy->origin.low = start;
        copy->origin.high = start + bytes;
        copy_words(copy->words, (const uintptr_t *)start, bytes / WORD);
        walk->tick->copies++;

        bool more = find_next_frames(stacks);

        copy->cut = more && room <= sizeof *copy;
        if (!more || copy->cut)
            return;
        room -= sizeof *copy;
    }
}

const struct prof_tick *prof_walk_copies(const struct prof_tick *tick, struct prof_tick *spare,
                                         const struct prof_options *options,
                                         enum prof_walker walker, struct prof_resolver *resolver)
{
    struct prof_walk walk = begin_walk(spare, options, walker);
    const struct copy *copy = first_copy(tick);

    walk.resolver = resolver;
    walk.own_addresses = tick->addresses;
    walk.own_fps = tick->addresses + tick->capacity;
    walk.own_count = tick->count;
    walk.own_end = tick->end;
    *spare = *tick;
    spare->copies = spare->count = 0;
    spare->end = PROF_END_COMPLETE;
    for (uint32_t i = 0; i < tick->copies && spare->end == PROF_END_COMPLETE; i++) {
        walk.shift = (uintptr_t)copy->words - copy->origin.low;
        prof_walk_stack(&walk, &copy->origin);
        if (copy->cut && spare->end == PROF_END_COMPLETE)
            spare->end = PROF_END_DEPTH;
        copy = next_copy(copy);
    }
    end_in_call(spare);
    return spare;
}

/* ---- The VM's own frames ---- */

bool prof_add_frame(struct prof_own_frames *frames, const struct prof_own_frame *frame)
{
    struct prof_tick *tick = frames->walk->tick;
    uintptr_t address = frame->address;

    if (tick->end != PROF_END_COMPLETE)
        return false;
    if (frames->walk->pc_only && tick->count > 0)
        return end_walk(frames->walk, PROF_END_PC_ONLY);
    if (frame->function) {
        enum prof_end end = frames->resolver ? prof_resolver_name(frames->resolver, frame, &address)
                                             : PROF_END_FRAME;

        if (end != PROF_END_COMPLETE)
            return end_walk(frames->walk, end);
    }
    if (!frames->keeps_fps)
        return push(frames->walk, address, PROF_ROLE_LEAF);
    if (tick->count == tick->capacity)
        return end_walk(frames->walk, PROF_END_DEPTH);
    tick->addresses[tick->capacity + tick->count] = frame->fp;
    tick->addresses[tick->count++] = address;
    return true;
}

/* Returns false if the tick has been put off. */
static bool ask_for_frames(struct prof_own_frames frames, struct prof_stack *stack)
{
    struct prof_tick *tick = frames.walk->tick;
    bool in_handler = !frames.resolver;
    enum prof_supplied answer;

    if (in_handler)
        answer = stack->fields.supply_frames(stack->fields.data, &frames, true);
    else
        PROF_CALL_BACK(answer = stack->fields.supply_frames(stack->fields.data, &frames, false));

    bool put_off = answer == PROF_SUPPLIED_LATER && in_handler;

    /* Otherwise the walk of the copy says what the tick counts as. */
    if (put_off || !frames.keeps_fps)
        tick->walk = PROF_WALK_MANAGED;
    if (answer != PROF_SUPPLIED_ALL && tick->end == PROF_END_COMPLETE)
        tick->end = PROF_END_FRAME;
    if (!put_off)
        return true;
    tick->count = 0;
    tick->waits = true;
    stack->wants_safepoint = true;
    return false;
}

/* ---- The whole ---- */

static bool is_among(uint64_t states, uintptr_t state)
{
    return state < STATE_COUNT && (states >> state & 1);
}

void prof_capture(struct prof_tick *tick, const struct prof_options *options,
                  enum prof_walker walker, struct prof_stack *stack,
                  const struct prof_registers *registers, struct prof_resolver *resolver)
{
    const struct prof_thread_fields *fields = &stack->fields;
    uintptr_t state = prof_field(fields->state), tag = prof_field(fields->tag);
    struct prof_walk walk = begin_walk(tick, options, walker);
    struct stacks stacks;

    *tick = (struct prof_tick){
        .walk = PROF_WALK_NONE,
        .state = state < STATE_COUNT ? (uint8_t)state : 0,
        .tag = tag <= UINT8_MAX ? (uint8_t)tag : 0,
        .in_gc = is_among(options->gc_states, state),
        /* Relaxed: this thread wrote it. */
        .idle = atomic_load_explicit(&stack->idle, memory_order_relaxed),
        .capacity = prof_walk_capacity(options, walker),
    };
    if (tick->in_gc)
        return;

    find_first_stack(&stacks, stack, registers, options->no_entry_frames);
    tick->open_ended = options->no_entry_frames && !stacks.coroutine;
    if (!stacks.origin.anchor[0] && is_among(options->unwalkable_states, state)) {
        walk.pc_only = true;
        prof_walk_stack(&walk, &stacks.origin);
    } else if (fields->supply_frames && !options->stack_bytes) {
        ask_for_frames((struct prof_own_frames){&walk, resolver, false}, stack);
    } else if (!find_frames(&stacks)) {
        return;
    } else if (options->stack_bytes) {
        if (!fields->supply_frames ||
            ask_for_frames((struct prof_own_frames){&walk, resolver, true}, stack))
            copy_stacks(&walk, &stacks, options->stack_bytes);
    } else {
        do
            prof_walk_stack(&walk, &stacks.origin);
        while (tick->end == PROF_END_COMPLETE && find_next_frames(&stacks));
        end_in_call(tick);
    }
}
