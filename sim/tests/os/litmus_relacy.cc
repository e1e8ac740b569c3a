// Runs each program of litmus.h under Relacy, and fails if the table is wrong about it. Its full
// search would take minutes, and its random one makes the same choices every time.
#include "litmus.h"

#include <relacy/relacy.hpp>

namespace
{

const litmus *row;
litmus_seen seen;

rl::memory_order order_of(litmus_order order)
{
    return order == RLX       ? rl::mo_relaxed
           : order == ACQ     ? rl::mo_acquire
           : order == REL     ? rl::mo_release
           : order == ACQ_REL ? rl::mo_acq_rel
                              : rl::mo_seq_cst;
}

struct program : rl::test_suite<program, LITMUS_THREADS> {
    rl::atomic<int> objects[LITMUS_OBJECTS];
    litmus_reads reads;

    void before()
    {
        for (auto &object : objects)
            object($) = 0;
    }

    int perform(const litmus_step &step)
    {
        auto &object = objects[step.object];
        rl::memory_order order = order_of(step.order);
        int found = step.expected;

        if (step.kind == IS_FENCE)
            rl::atomic_thread_fence(order, $);
        else if (step.kind == IS_STORE)
            object.store(step.value, order, $);
        else if (step.kind == IS_LOAD)
            found = object.load(order, $);
        else if (step.kind == IS_ADD)
            found = object.fetch_add(step.value, order, $);
        else if (step.kind == IS_CAS)
            object.compare_exchange_strong(found, step.value, order, $, order_of(step.on_failure),
                                           $);
        return found;
    }

    void thread(unsigned index)
    {
        for (int step = 0; step < LITMUS_STEPS; step++)
            reads[index][step] = perform(row->threads[index][step]);
    }

    void after()
    {
        litmus_note(row, reads, &seen);
    }
};

} // namespace

int main()
{
    bool agrees = true;

    for (const litmus &each : litmus_table) {
        rl::test_params params;
        rl::ostringstream quiet;

        row = &each;
        seen = {};
        params.iteration_count = 4000;
        params.output_stream = params.progress_stream = &quiet;
        agrees &= rl::simulate<program>(params);
        agrees &= litmus_agrees(row, &row->relacy, &seen);
    }
    return !agrees;
}
