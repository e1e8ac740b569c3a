/* Moving code, and what that does to the isolate's other threads.
 *
 * Only a parked thread can be patched or stopped, since any other may be halfway through a change
 * of its own. It goes on in the old copy, which lasts until it has left that. */
#include "machine.h"

#include <sched.h>

/* Walks the isolate's other threads that are in their scripts, from NULL to NULL. */
static struct vm_thread *next_other(const struct vm_thread *thread, struct vm_thread *other)
{
    struct vm_thread *first = thread->isolate->threads;
    const struct vm_thread *end = first + thread->isolate->shown.script->thread_count;

    for (other = other ? other + 1 : first; other < end; other++)
        if (other != thread && other->frames.count > 0)
            return other;
    return NULL;
}

/* ---- Stopping the world ---- */

static void on_world(struct vm_thread *thread, int (*operation)(pthread_mutex_t *))
{
    sim_guest_enter();
    operation(&thread->isolate->world);
    sim_guest_leave();
}

void vm_await_world(struct vm_thread *thread)
{
    while (thread->isolate->world_stopped) {
        on_world(thread, pthread_mutex_lock);
        on_world(thread, pthread_mutex_unlock);
    }
}

/* A handler that has begun must find the thread as it was then. */
static bool is_at_rest(const struct vm_thread *thread)
{
    return thread->parked && !sim_thread_in_handler(thread->shown.os);
}

static void begin_collecting(struct vm_thread *thread)
{
    thread->state_before_stop = thread->shown.published.state;
    vm_set_collecting(thread, true, SIM_STATE_GC);
}

/* Returns false, having changed nothing, if some thread cannot be stopped. */
static bool stop_world(struct vm_thread *thread)
{
    bool all_at_rest = true;

    on_world(thread, pthread_mutex_lock);
    for (struct vm_thread *other = NULL; (other = next_other(thread, other));)
        all_at_rest &= is_at_rest(other);
    if (!all_at_rest) {
        on_world(thread, pthread_mutex_unlock);
        return false;
    }
    thread->isolate->world_stopped = true;
    sim_vm_settle(&thread->isolate->shown);
    for (struct vm_thread *other = NULL; (other = next_other(thread, other));)
        begin_collecting(other);
    begin_collecting(thread);
    vm_step(thread, SIM_STEP_STATE);
    return true;
}

static void resume_world(struct vm_thread *thread)
{
    for (struct vm_thread *other = NULL; (other = next_other(thread, other));) {
        while (!is_at_rest(other)) {
            sim_guest_enter();
            sched_yield();
            sim_guest_leave();
        }
        vm_settle(other);
        vm_set_collecting(other, false, other->state_before_stop);
    }
    vm_set_collecting(thread, false, thread->state_before_stop);
    thread->isolate->world_stopped = false;
    on_world(thread, pthread_mutex_unlock);
    vm_step(thread, SIM_STEP_STATE);
}

/* ---- Patching ---- */

/* Says whether the frame ran the code. */
static bool patch(struct vm_thread *thread, struct vm_frame *frame, struct vm_code *from,
                  struct vm_code *to)
{
    uintptr_t *anchor = thread->shown.published.anchor;

    if (frame->code != from)
        return false;
    frame->code = vm_code_hold(to);
    from->holders--;
    if (vm_is_interpreted(frame)) {
        *vm_bytecode_slot(frame) = to->start;
    } else if (frame == vm_top(thread)) {
        vm_go_to(thread, frame->index);
    } else {
        *(uintptr_t *)frame[1].return_slot = vm_return_address(frame);
        if (anchor[0] && frame + 1 == vm_top(thread))
            anchor[1] = vm_return_address(frame);
    }
    return true;
}

/* Another thread's frames are all patched between two steps, since it may wake at any. */
static void patch_frames(struct vm_thread *thread, struct vm_thread *owner, vm_frame_list *frames,
                         struct vm_code *from, struct vm_code *to)
{
    for (size_t i = frames->count; i-- > 0 && from->holders > 1;)
        if (patch(owner, &frames->items[i], from, to) && owner == thread)
            vm_step(thread, SIM_STEP_MOVE);
}

static void patch_thread(struct vm_thread *thread, struct vm_thread *owner, struct vm_code *from,
                         struct vm_code *to)
{
    vm_step(thread, SIM_STEP_MOVE);
    /* A handler that has begun since the event may need the old copy, unless the world stands. */
    if (owner != thread && !(thread->isolate->world_stopped ? owner->parked : is_at_rest(owner)))
        return;
    patch_frames(thread, owner, &owner->frames, from, to);
    for (size_t i = 0; i < owner->coroutines.count && from->holders > 1; i++)
        patch_frames(thread, owner, &owner->coroutines.items[i]->frames, from, to);
}

static void move_code(struct vm_thread *thread, struct vm_code **place, enum sim_others others)
{
    if (!*place)
        return;

    struct vm_code *from = vm_code_hold(*place);
    struct vm_code *to = vm_code_place(thread, from->layout);

    thread->to_patch.count = 0;
    /* A handler that begins after the event may meet either copy. An earlier one knows only one. */
    if (others != SIM_OTHERS_RUNNING) {
        for (struct vm_thread *other = NULL; (other = next_other(thread, other));)
            if (others == SIM_OTHERS_STOPPED || is_at_rest(other))
                *SIM_PUSH(thread->to_patch) = other;
    }
    vm_code_announce(thread, to,
                     (struct sim_code_event){.change = SIM_CODE_MOVED,
                                             .from = from->start,
                                             .world_stopped = others == SIM_OTHERS_STOPPED});
    if (*place == from)
        vm_install(thread, place, to);
    patch_thread(thread, thread, from, to);
    SIM_EACH (other, thread->to_patch)
        patch_thread(thread, *other, from, to);
    vm_code_release(thread, from);
    vm_code_release(thread, to);
}

void vm_do_move(struct vm_thread *thread, const struct sim_action *action)
{
    struct vm_function *function = vm_function_of(thread, action->routine);
    enum sim_others others = action->move_others;

    if (others == SIM_OTHERS_SIGNALLED) {
        for (struct vm_thread *other = NULL; (other = next_other(thread, other));)
            if (other->suspendable)
                sim_thread_suspend(other->shown.os, &other->suspendable);
        others = SIM_OTHERS_RUNNING;
    }
    if (others == SIM_OTHERS_STOPPED && !stop_world(thread))
        others = SIM_OTHERS_PATCHED;
    move_code(thread, &function->bytecode, others);
    move_code(thread, &function->baseline, others);
    move_code(thread, &function->optimized, others);
    if (others == SIM_OTHERS_STOPPED)
        resume_world(thread);
    if (action->move_others == SIM_OTHERS_SIGNALLED)
        sim_threads_resume();
}
