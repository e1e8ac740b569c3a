#include "libc_locks.h"

#include "wait.h"

static void await(enum sim_libc_lock lock, struct sim_call call)
{
    struct sim_held_lock *held = &sim_kernel.libc_locks[lock];

    while (held->owner) {
        sim_os_deviate();
        sim_wait(&(struct sim_wait){.call = call, .queue = &held->waiters, .holder = &held->owner});
    }
}

void sim_libc_lock(enum sim_libc_lock lock)
{
    await(lock, (struct sim_call){lock == SIM_MALLOC_LOCK ? "malloc" : "the loader", NULL});
    sim_kernel.libc_locks[lock].owner = sim_kernel.current->tid;
}

void sim_libc_unlock(enum sim_libc_lock lock)
{
    sim_kernel.libc_locks[lock].owner = 0;
    sim_wake_all(&sim_kernel.libc_locks[lock].waiters);
}

void sim_libc_lock_pass(enum sim_libc_lock lock)
{
    struct sim_thread *self = sim_kernel.current;

    if (sim_kernel.in_callback ||
        (lock == SIM_LOADER_LOCK && sim_kernel.libc_locks[lock].owner == self->tid))
        return;
    await(lock, self->call);
}
