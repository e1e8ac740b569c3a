#include "atfork.h"

#include "stand_in.h"

#include <dlfcn.h>

struct handlers {
    void (*calls[SIM_FORK_STAGE_COUNT])(void);
    const struct sim_thread *registrar; /* NULL outside a run, as in a constructor */
    pthread_once_t *once;
};

static SIM_ARRAY(struct handlers) registered;

/* pthread_atfork is linked into its caller, and calls this. It is no point. */
SIM_WRAPPER(int, __register_atfork,
            (void (*prepare)(void), void (*parent)(void), void (*child)(void), void *library))
{
    if (sim_mode == SIM_HOST || sim_is_linked_sanitizer(child))
        return __real___register_atfork(prepare, parent, child, library);

    bool was_guest = sim_host_enter();

    *SIM_PUSH(registered) =
        (struct handlers){{prepare, parent, child}, .registrar = sim_thread_self()};
    /* An opened library stays open, and its constructors do not run again. */
    if (was_guest && sim_kernel.current->statics_begun)
        SIM_LAST(registered)->registrar = NULL;
    sim_host_leave(was_guest);
    return was_guest ? 0 : __real___register_atfork(prepare, parent, child, library);
}

/* It may have been in a library that is closed by now. */
static bool is_loaded(const void *address)
{
    return sim_is_program_code(address) || dladdr(address, &(Dl_info){0});
}

size_t sim_atfork_count(void)
{
    return registered.count;
}

void sim_fork_call_handlers(enum sim_fork_stage stage, size_t *count)
{
    if (stage == SIM_BEFORE_FORK)
        *count = registered.count;
    for (size_t i = 0; i < *count; i++) {
        void (*call)(void) =
            registered.items[stage == SIM_BEFORE_FORK ? *count - 1 - i : i].calls[stage];

        if (call && is_loaded(call)) {
            sim_guest_enter();
            call();
            sim_guest_leave();
        }
    }
}

void sim_atfork_note_once(size_t first, pthread_once_t *control)
{
    for (size_t i = first; i < registered.count; i++)
        if (registered.items[i].registrar == sim_kernel.current && !registered.items[i].once)
            registered.items[i].once = control;
}

void sim_atfork_reset(void)
{
    size_t kept = 0;

    SIM_EACH (each, registered) {
        if (!each->registrar)
            registered.items[kept++] = *each;
        else if (each->once && (sim_is_program_data(each->once) || is_loaded(each->once)))
            *each->once = PTHREAD_ONCE_INIT;
    }
    registered.count = kept;
}
