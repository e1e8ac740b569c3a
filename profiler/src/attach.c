/* Attaching the calling thread to an isolate, and detaching it. */
#include "drain.h"
#include "isolate.h"
#include "thread.h"
#include "thread_table.h"
#include "valid.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

/* Its destructor detaches a thread that ends. It exists only while some thread is attached, so that
 * the library can be unloaded, and the thread table's lock guards it. */
static pthread_key_t ending;
static bool has_key;

/* The program may detach in a destructor of its own, so those get one round first. */
static void on_thread_end(void *value)
{
    struct prof_thread *thread = value;

    if (!thread->ending && pthread_setspecific(ending, thread) == 0)
        thread->ending = true;
    else
        prof_thread_detach(thread);
}

static bool watch_for_end(struct prof_thread *thread)
{
    prof_thread_table_lock();
    has_key = has_key || pthread_key_create(&ending, on_thread_end) == 0;
    bool watched = has_key && pthread_setspecific(ending, thread) == 0;
    prof_thread_table_unlock();
    return watched;
}

static void leave_table(void)
{
    prof_thread_table_remove();
    prof_thread_table_lock();
    if (has_key)
        pthread_setspecific(ending, NULL);
    if (has_key && prof_thread_table_is_empty())
        has_key = pthread_key_delete(ending) != 0;
    prof_thread_table_unlock();
}

static enum prof_error measure_stack(struct prof_thread *thread)
{
    pthread_attr_t attributes;
    void *low = NULL;
    size_t bytes = 0;
    int failure = pthread_getattr_np(thread->id, &attributes);

    if (failure)
        return failure == ENOMEM ? PROF_NO_MEMORY : PROF_SYSTEM;
    failure = pthread_attr_getstack(&attributes, &low, &bytes);
    pthread_attr_destroy(&attributes);
    thread->stack.low = (uintptr_t)low;
    /* Rounded down, so that an aligned word which starts below it also ends there. */
    thread->stack.high = ((uintptr_t)low + bytes) & ~(sizeof(uintptr_t) - 1);
    return failure ? PROF_SYSTEM : PROF_OK;
}

/* The link that points to the thread, or for NULL the end of the list. */
static struct prof_thread **link_to(struct prof_isolate *isolate, const struct prof_thread *thread)
{
    struct prof_thread **link = &isolate->threads;

    while (*link != thread)
        link = &(*link)->next;
    return link;
}

/* The ring comes first: the handler may run as soon as the table has the thread. */
static enum prof_error join_isolate(struct prof_isolate *isolate, struct prof_thread *thread)
{
    enum prof_error error = isolate->sampler.active ? prof_thread_open(thread) : PROF_OK;

    if (!error)
        error = prof_thread_table_add(thread);
    if (error) {
        prof_thread_close(thread);
        return error;
    }
    *link_to(isolate, NULL) = thread;
    prof_thread_arm(thread);
    return PROF_OK;
}

enum prof_error prof_thread_attach(struct prof_isolate *isolate,
                                   const struct prof_thread_fields *fields,
                                   struct prof_thread **thread)
{
    if (!GIVEN(isolate) || !GIVEN(fields) || !GIVEN(thread) ||
        !REQUIRE(!isolate->options.offline, "isolate is offline"))
        return PROF_INVALID;

    struct prof_thread *self = calloc(1, sizeof *self);
    if (!self)
        return PROF_NO_MEMORY;
    self->isolate = isolate;
    self->id = pthread_self();
    self->kernel_id = prof_isolate_has_timers(isolate) ? gettid() : 0;
    self->stack.fields = *fields;

    enum prof_error error = measure_stack(self);
    if (!error) {
        prof_isolate_take_control(isolate);
        error = join_isolate(isolate, self);
        prof_isolate_yield_control(isolate);
    }
    if (error) {
        free(self);
        return error;
    }
    if (!watch_for_end(self)) {
        prof_thread_detach(self);
        return PROF_NO_MEMORY;
    }
    *thread = self;
    return PROF_OK;
}

void prof_thread_detach(struct prof_thread *thread)
{
    if (!thread)
        return;

    struct prof_isolate *isolate = thread->isolate;
    prof_isolate_take_control(isolate);
    /* From here on a signal is a stray, so the drain leaves the ring empty for good. */
    leave_table();
    prof_drain(isolate);
    prof_drain_give_up(thread);
    *link_to(isolate, thread) = thread->next;
    prof_thread_close(thread);
    prof_isolate_yield_control(isolate);
    free(thread);
}
