#include "own_samples.h"

#include "clock.h"
#include "drain.h"
#include "isolate.h"
#include "thread.h"
#include "valid.h"

static void take(struct prof_thread *thread, const struct prof_registers *registers,
                 enum prof_walker walker, const struct prof_code_tables *sought,
                 enum prof_cause cause, struct prof_resolution *resolution)
{
    struct prof_isolate *isolate = thread->isolate;

    prof_resolver_forget_names(&isolate->resolver);
    prof_capture(isolate->own_tick, &isolate->options, walker, &thread->stack, registers,
                 &isolate->resolver);
    isolate->own_tick->time_ns = prof_now_ns();
    prof_resolve(&isolate->resolver, prof_isolate_walk(isolate, isolate->own_tick, walker), sought,
                 resolution);
    resolution->sample.cause = cause;
    resolution->sample.thread_data = thread->stack.fields.data;
}

void prof_take_own_sample(struct prof_thread *thread, const struct prof_registers *registers,
                          enum prof_cause cause, struct prof_resolution *resolution)
{
    take(thread, registers, thread->isolate->options.walker, NULL, cause, resolution);
}

/* Draining brings the code map up to the present. */
static struct prof_isolate *lock_and_drain(const struct prof_thread *thread)
{
    pthread_mutex_lock(&thread->isolate->lock);
    prof_drain(thread->isolate);
    return thread->isolate;
}

void prof_thread_safepoint(struct prof_thread *thread, const struct prof_registers *registers)
{
    if (!thread)
        return;
    if (!thread->stack.wants_safepoint)
        return;
    /* Before the drain, so that a tick which comes too late for that sets it again. */
    thread->stack.wants_safepoint = false;

    struct prof_isolate *isolate = lock_and_drain(thread);
    struct prof_resolution resolution;
    prof_take_own_sample(thread, registers, PROF_BY_TICK, &resolution);
    prof_drain_settle(thread, &resolution);
    pthread_mutex_unlock(&isolate->lock);
}

/* ---- Samples that leave a mark on a node ---- */

struct mark {
    enum prof_cause cause;
    const char *text; /* a class, or a deopt's reason */
    uint64_t bytes;
    const struct prof_deopt_point *point;
    size_t frames_above_leaf;
};

static bool mark_node(struct prof_call_tree *tree, struct prof_tree_node *node,
                      const struct mark *mark)
{
    for (size_t i = 0; i < mark->frames_above_leaf; i++)
        node = node->parent;
    if (mark->cause == PROF_BY_DEOPT)
        return prof_marks_add_deopt(&tree->marks, node, mark->text, mark->point);
    if (mark->cause == PROF_BY_ALLOCATION)
        return prof_marks_add_allocation(&tree->marks, node, mark->text, mark->bytes);
    node->requests++;
    return true;
}

static enum prof_error mark_profiles(struct prof_isolate *isolate, const struct prof_sample *sample,
                                     const struct mark *mark)
{
    enum prof_error error = PROF_OK;

    if (sample->depth == 0)
        return PROF_OK;
    for (struct prof_profile *profile = isolate->profiles; profile; profile = profile->next) {
        struct prof_tree_node *leaf =
            prof_call_tree_add_path(&profile->tree, sample, (struct prof_overlap){0});

        if (!leaf || !mark_node(&profile->tree, leaf, mark))
            error = PROF_NO_MEMORY;
    }
    return error;
}

static enum prof_error mark_leaf(struct prof_thread *thread, const struct prof_registers *registers,
                                 enum prof_counter counter, struct mark mark)
{
    struct prof_isolate *isolate = lock_and_drain(thread);
    struct prof_resolution resolution;

    prof_count(&isolate->counters, counter);
    prof_take_own_sample(thread, registers, mark.cause, &resolution);
    enum prof_error error = mark_profiles(isolate, &resolution.sample, &mark);
    prof_isolate_announce(isolate, &resolution.sample);
    pthread_mutex_unlock(&isolate->lock);
    return error;
}

enum prof_error prof_sample_now(struct prof_thread *thread, const struct prof_registers *registers)
{
    if (!GIVEN(thread))
        return PROF_INVALID;
    return mark_leaf(thread, registers, PROF_REQUESTS, (struct mark){.cause = PROF_BY_REQUEST});
}

enum prof_error prof_sample_allocation(struct prof_thread *thread,
                                       const struct prof_registers *registers,
                                       const char *class_name, uint64_t bytes)
{
    if (!GIVEN(thread) || !GIVEN(class_name))
        return PROF_INVALID;
    return mark_leaf(
        thread, registers, PROF_ALLOCATIONS,
        (struct mark){.cause = PROF_BY_ALLOCATION, .text = class_name, .bytes = bytes});
}

static enum prof_error mark_deopt(struct prof_thread *thread,
                                  const struct prof_registers *registers,
                                  const struct prof_code_tables *tables, struct mark mark)
{
    struct prof_isolate *isolate = thread->isolate;
    struct prof_resolution resolution;
    /* If the walk does not reach the code, all that is known is its function. */
    struct prof_frame own = {.function = &tables->inlinees[0].symbol->function};
    struct prof_sample alone = {.frames = &own, .depth = 1, .truncated = true};

    prof_count(&isolate->counters, PROF_DEOPTS);
    take(thread, registers, isolate->options.walker, tables, PROF_BY_DEOPT, &resolution);
    bool reached = resolution.sought_depth > 0;
    mark.frames_above_leaf = reached ? resolution.sought_depth - 1 : 0;
    enum prof_error error = mark_profiles(isolate, reached ? &resolution.sample : &alone, &mark);
    prof_isolate_announce(isolate, &resolution.sample);
    return error;
}

enum prof_error prof_code_deoptimized(struct prof_thread *thread,
                                      const struct prof_registers *registers, uintptr_t start,
                                      uint32_t deopt_id, const char *reason)
{
    if (!GIVEN(thread) || !GIVEN(reason))
        return PROF_INVALID;

    struct prof_isolate *isolate = lock_and_drain(thread);
    const struct prof_code_range *code = prof_code_map_starting_at(&isolate->code_map, start);
    struct mark mark = {.cause = PROF_BY_DEOPT,
                        .text = reason,
                        .point =
                            code ? prof_code_tables_deopt_point(code->tables, deopt_id) : NULL};
    if (!mark.point)
        prof_note_not_valid(code ? "deopt_id is not one of the code's"
                                 : "start is not that of any code");
    enum prof_error error =
        mark.point ? mark_deopt(thread, registers, code->tables, mark) : PROF_INVALID;
    pthread_mutex_unlock(&isolate->lock);
    return error;
}

/* ---- Dumps ---- */

enum prof_error prof_dump_stack(struct prof_thread *thread, const struct prof_registers *registers,
                                enum prof_walker walker, prof_sample_fn *print, void *data)
{
    if (!GIVEN(thread) || !GIVEN(print) || !AT_MOST(walker, PROF_WALKER_PC_ONLY))
        return PROF_INVALID;
    /* Asked before locking, since the dump in progress holds the lock. */
    if (thread->dumping) {
        prof_count(&thread->isolate->counters, PROF_DUMPS_REFUSED);
        return PROF_BUSY;
    }
    thread->dumping = true;

    struct prof_isolate *isolate = lock_and_drain(thread);
    struct prof_resolution resolution;
    prof_count(&isolate->counters, PROF_DUMPS);
    take(thread, registers, walker, NULL, PROF_BY_DUMP, &resolution);
    PROF_CALL_BACK(print(data, &resolution.sample));
    pthread_mutex_unlock(&isolate->lock);
    thread->dumping = false;
    return PROF_OK;
}
