/* Attaching the calling thread to an isolate, and detaching it. */
#include "drain.h"
#include "isolate.h"
#include "thread.h"
#include "thread_table.h"
#include "valid.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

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
    self->kernel_id = isolate->options.cpu_time ? gettid() : 0;
    self->stack.fields = *fields;

    enum prof_error error = measure_stack(self);
    if (!error) {
        prof_isolate_take_control(isolate);
        error = join_isolate(isolate, self);
        prof_isolate_yield_control(isolate);
    }
    if (error)
        free(self);
    else
        *thread = self;
    return error;
}

void prof_thread_detach(struct prof_thread *thread)
{
    if (!thread)
        return;

    struct prof_isolate *isolate = thread->isolate;
    prof_isolate_take_control(isolate);
    /* From here on a signal is a stray, so the drain leaves the ring empty for good. */
    prof_thread_table_remove();
    prof_drain(isolate);
    prof_drain_give_up(thread);
    *link_to(isolate, thread) = thread->next;
    prof_thread_close(thread);
    prof_isolate_yield_control(isolate);
    free(thread);
}
