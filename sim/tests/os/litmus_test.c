/* Runs each program of litmus.h on every schedule, with every store that each load is offered. */
#include "litmus.h"
#include "rig.h"
#include "sim/memory.h"
#include "suite.h"

#include <stdatomic.h>

static const struct litmus *row;
static atomic_int objects[LITMUS_OBJECTS];
static litmus_reads reads;

static int perform(const struct litmus_step *step)
{
    atomic_int *object = &objects[step->object];
    memory_order order = (memory_order)step->order;
    int found = step->expected;

    if (step->kind == IS_FENCE)
        atomic_thread_fence(order);
    else if (step->kind == IS_STORE)
        atomic_store_explicit(object, step->value, order);
    else if (step->kind == IS_LOAD)
        found = atomic_load_explicit(object, order);
    else if (step->kind == IS_ADD)
        found = atomic_fetch_add_explicit(object, step->value, order);
    else if (step->kind == IS_CAS)
        atomic_compare_exchange_strong_explicit(object, &found, step->value, order,
                                                (memory_order)step->on_failure);
    return found;
}

static void run_thread(void)
{
    uint32_t thread = sim_thread_id(sim_thread_self()) - 1;

    for (int step = 0; step < LITMUS_STEPS; step++)
        GUEST(reads[thread][step] = perform(&row->threads[thread][step]));
}

static void run_program(void)
{
    struct sim_thread *threads[LITMUS_THREADS];
    int count = 0;

    memset(objects, 0, sizeof objects);
    for (; count < LITMUS_THREADS && row->threads[count][0].kind; count++)
        threads[count] = rig_spawn("thread", run_thread);
    while (count > 0)
        sim_thread_join(threads[--count]);
}

/* A path in the tree of choices, which is walked depth first. */
struct path {
    struct {
        size_t taken, count;
    } forks[64];
    size_t length, at;
};

/* Two kinds of choice change nothing: when the main thread runs, and a switch before a thread's
 * first operation, which is the same as not starting it. */
static size_t follow(void *data, const struct sim_choice *choice)
{
    struct path *path = data;
    size_t options[SIM_STORES_KEPT], count = 0;

    if (choice->point == SIM_AT_ATOMIC && choice->thread_point == 1)
        return 0;
    for (size_t i = 0; i < choice->count; i++)
        if (choice->load || choice->options[i].thread_id != 0)
            options[count++] = i;
    if (count == 0)
        return 0;
    if (path->at == path->length)
        path->forks[path->length++].taken = 0;
    path->forks[path->at].count = count;
    return options[path->forks[path->at++].taken];
}

static bool advance(struct path *path)
{
    for (path->at = 0; path->length > 0; path->length--)
        if (++path->forks[path->length - 1].taken < path->forks[path->length - 1].count)
            return true;
    return false;
}

void *__tsan_get_current_fiber(void) __attribute__((weak));

static void run_table(bool weak_memory, bool expect_weak)
{
    for (row = litmus_table; row < litmus_table + SIM_COUNT(litmus_table); row++) {
        struct litmus_seen seen = {0};
        struct path path = {0};

        /* Under ThreadSanitizer threads are too dear for the larger programs. */
        if (__tsan_get_current_fiber && row->threads[2][0].kind)
            continue;
        do {
            rig_run((struct sim_os_config){.choose = follow,
                                           .chooser = &path,
                                           .tally = &(struct sim_tally){0},
                                           .weak_memory = weak_memory},
                    run_program);
            CU_ASSERT_FATAL(rig.result.finished);
            litmus_note(row, reads, &seen);
        } while (advance(&path));
        CU_ASSERT(litmus_agrees(row, expect_weak ? &row->profsim : NULL, &seen));
    }
}

static void sc_gives_just_the_interleavings(void)
{
    run_table(false, false);
}

/* Under AddressSanitizer there are points, but the model sees no operation. */
static void c11_gives_just_what_the_standard_allows(void)
{
#ifdef PROFSIM_INSTRUMENTED
    run_table(true, true);
#else
    run_table(true, false);
#endif
}

SUITE(TEST(sc_gives_just_the_interleavings), TEST(c11_gives_just_what_the_standard_allows))
