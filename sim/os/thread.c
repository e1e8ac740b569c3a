#include "thread.h"

#include "event.h"
#include "fiber.h"
#include "mode.h"
#include "pages.h"
#include "point.h"
#include "posix/keys.h"
#include "scheduler.h"
#include "signals.h"
#include "sim/map.h"
#include "wait.h"

#include <errno.h>
#include <string.h>

enum {
    GUEST_STACK_BYTES = 16 << 10
};

static struct sim_map by_handle;
static struct sim_roster threads;

static void run_thread(void)
{
    struct sim_thread *self = sim_kernel.current;

    sim_mode = SIM_HOST;
    self->errno_at = &errno;
    SIM_ACQUIRE(&self->argument);
    sim_emit_text(SIM_THREAD_STARTED, NULL);
    if (self->run_host) {
        self->run_host(self->argument);
    } else {
        sim_signals_take();
        sim_to_guest();
        self->result = self->run_guest(self->argument);
        sim_to_host();
    }
    sim_thread_end();
}

static struct sim_thread *allocate(void)
{
    size_t used = threads.used;
    struct sim_thread *thread = sim_roster_add(&threads, sizeof *thread);

    if (thread->member.index < used) /* It takes the place of one from this run. */
        sim_pages_free_stack(&thread->cpu);
    memset((char *)thread + sizeof thread->member, 0,
           offsetof(struct sim_thread, first_name) - sizeof thread->member);
    sim_text_clear(&thread->first_name);
    thread->keys.count = thread->destructors.count = 0;
    thread->id = (uint32_t)thread->member.id;
    thread->tid = SIM_PID + (pid_t)thread->id;
    return thread;
}

static struct sim_thread *launch(struct sim_thread *thread, size_t stack_bytes, void *argument)
{
    thread->name = sim_text_string(&thread->first_name);
    thread->argument = argument;
    thread->cpu = sim_pages_new_stack(stack_bytes);
    thread->fiber = sim_fiber_create(run_thread);
    sim_fiber_set_name(thread->fiber, thread->name);
    sim_spin_reset(thread);
    SIM_WEAK(add_thread, thread);
    SIM_RELEASE(&thread->argument);
    sim_list_append(&sim_kernel.living, &thread->in_living);
    sim_make_ready(thread);
    sim_pending_set_mask(thread, sim_kernel.current ? sim_kernel.current->blocked : 0);
    return thread;
}

struct sim_thread *sim_thread_spawn(const char *name, size_t stack_bytes, void (*run)(void *),
                                    void *argument)
{
    bool was_guest = sim_host_enter();
    struct sim_thread *thread = allocate();

    sim_text_add(&thread->first_name, name);
    thread->run_host = run;
    launch(thread, stack_bytes, argument);
    sim_host_leave(was_guest);
    return thread;
}

struct sim_thread *sim_thread_create_guest(void *(*run)(void *), void *argument)
{
    struct sim_thread *creator = sim_kernel.current, *thread = allocate();

    sim_text_add(&thread->first_name, creator->name);
    sim_text_add(&thread->first_name, "/thread-");
    sim_text_add_number(&thread->first_name, ++creator->children);
    thread->run_guest = run;
    thread->guest_depth = 1;
    return launch(thread, GUEST_STACK_BYTES, argument);
}

void sim_thread_rename(struct sim_thread *thread, const char *short_name)
{
    memmove(thread->short_name, short_name, strlen(short_name) + 1);
    /* The host's threads keep the names by which the host knows them. */
    if (thread->run_guest) {
        thread->name = thread->short_name;
        if (thread->fiber)
            sim_fiber_set_name(thread->fiber, thread->name);
    }
}

/* The host's threads are few, and it may keep pointers to them. */
static void let_go_if_gone(struct sim_thread *thread)
{
    if (thread->run_host || thread->gone || thread->state != SIM_ENDED ||
        !(thread->joined || thread->detached))
        return;
    thread->gone = true;
    sim_let_go(thread);
}

void sim_thread_detach(struct sim_thread *thread)
{
    thread->detached = true;
    let_go_if_gone(thread);
}

void sim_thread_end(void)
{
    struct sim_thread *self = sim_kernel.current;

    sim_keys_destroy_values(self);
    self->state = SIM_ENDED;
    sim_list_remove(&sim_kernel.living, &self->in_living);
    sim_pending_discard_thread(self);
    sim_emit_text(SIM_THREAD_ENDED, NULL);
    SIM_RELEASE(&self->result);
    SIM_WEAK(remove_thread, self);
    sim_wake_all(&self->joiners);
    sim_kernel.main_ended |= self == sim_kernel.leader;
    let_go_if_gone(self);
    sim_scheduler_exit();
}

void sim_thread_await(struct sim_thread *thread, struct sim_call call)
{
    if (thread->state != SIM_ENDED)
        sim_wait(
            &(struct sim_wait){.call = call, .queue = &thread->joiners, .holder = &thread->tid});
    SIM_ACQUIRE(&thread->result);
    thread->joined = true;
    let_go_if_gone(thread);
}

void sim_thread_join(struct sim_thread *thread)
{
    bool was_guest = sim_host_enter();
    struct sim_thread *self = sim_kernel.current;

    self->aside |= self->id == 0;
    sim_thread_await(thread, (struct sim_call){"a join", NULL});
    self->aside &= self->id != 0;
    sim_host_leave(was_guest);
}

void sim_thread_set_aside(struct sim_thread *thread)
{
    thread->aside = true;
}

struct sim_thread *sim_thread_by_handle(pthread_t handle)
{
    const uint64_t *holder = handle ? sim_map_find(&by_handle, handle) : NULL;

    return holder ? (struct sim_thread *)*holder : NULL;
}

void sim_thread_take_handle(uint32_t handle)
{
    struct sim_thread *holder;

    while ((holder = sim_thread_by_handle(handle)) && holder->state != SIM_ENDED)
        sim_thread_join(holder);
    if (holder) /* As in the C library, all that it did comes before the reuse. */
        sim_thread_join(holder);
    sim_kernel.current->handle = handle;
    *sim_map_at(&by_handle, handle) = (uintptr_t)sim_kernel.current;
}

struct sim_thread *sim_thread_by_id(uint64_t id)
{
    static struct sim_thread substitute = {
        .state = SIM_ENDED, .joined = true, .forgotten = true, .name = "(long gone)"};
    struct sim_thread *thread = sim_roster_find(&threads, id);

    if (thread || id >= threads.next_id)
        return thread;
    substitute.id = (uint32_t)id;
    substitute.tid = SIM_PID + (pid_t)id;
    return &substitute;
}

struct sim_thread *sim_thread_by_tid(pid_t tid)
{
    if (tid == sim_kernel.pid)
        return sim_kernel.leader;

    struct sim_thread *thread = sim_thread_by_id((uint64_t)tid - SIM_PID);

    return thread == sim_kernel.leader ? NULL : thread; /* by the tid that it had before a fork */
}

pid_t sim_thread_spare_tid(void)
{
    return SIM_PID + (pid_t)threads.next_id++;
}

void sim_threads_keep_only(struct sim_thread *self)
{
    for (size_t i = 0; i < threads.used; i++) {
        struct sim_thread *other = (struct sim_thread *)threads.members.items[i];

        if (other == self)
            continue;
        if (other->state != SIM_ENDED) {
            sim_list_remove(&sim_kernel.living, &other->in_living);
            SIM_WEAK(remove_thread, other);
        }
        other->state = SIM_ENDED;
        other->joined = other->gone = true;
        sim_thread_share_view(other, self);
        sim_fiber_inherit(other->fiber);
    }
    sim_kernel.ready = NULL;
}

struct sim_thread *sim_living_after(const struct sim_thread *thread)
{
    struct sim_link *link =
        thread ? sim_list_next(sim_kernel.living, &thread->in_living) : sim_kernel.living;

    return link ? SIM_OWNER(link, struct sim_thread, in_living) : NULL;
}

void sim_threads_finish(struct sim_os_result *result)
{
    for (size_t i = 0; i < threads.used; i++) {
        struct sim_thread *thread = (struct sim_thread *)threads.members.items[i];

        result->threads_left += sim_thread_is_of_guest(thread) && !thread->gone;
        if (thread->fiber)
            sim_fiber_discard(thread->fiber);
    }
    sim_map_free(&by_handle);
    sim_roster_reset(&threads);
}

struct sim_thread *sim_thread_self(void)
{
    return sim_mode == SIM_OUTSIDE ? NULL : sim_kernel.current;
}

const char *sim_thread_name(const struct sim_thread *thread)
{
    return thread->name;
}

uint32_t sim_thread_id(const struct sim_thread *thread)
{
    return thread->id;
}

uint32_t sim_thread_index(const struct sim_thread *thread)
{
    return thread->member.index;
}

struct sim_cpu *sim_thread_cpu(struct sim_thread *thread)
{
    return &thread->cpu;
}

void **sim_thread_data(struct sim_thread *thread)
{
    return &thread->data;
}

bool sim_thread_is_of_guest(const struct sim_thread *thread)
{
    return thread->run_guest && !thread->of_libc;
}

bool sim_thread_in_handler(const struct sim_thread *thread)
{
    return thread->handler_depth > 0;
}
