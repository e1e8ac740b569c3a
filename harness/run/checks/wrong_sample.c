/* No sample is wrong. The first that is gets shown with all that the profiler had to go on. */
#include "run/checks/checks.h"

#include <inttypes.h>

enum {
    FRAMES_SHOWN = 24
};

static void add_frame(struct sim_text *out, size_t position, const char *name, int32_t line)
{
    if (position > FRAMES_SHOWN)
        return;
    if (position > 0)
        sim_text_add(out, " < ");
    sim_text_add_printable(out, position == FRAMES_SHOWN ? "..." : name);
    if (position == 0 && line)
        sim_text_printf(out, " (line %" PRId32 ")", line);
}

static void add_truth(struct sim_text *out, const struct session *session,
                      const struct sim_truth *truth)
{
    const struct sim_stack *stacks = sim_vm_stacks(session->vm)->items;
    uint32_t stack = judge_skip_unclaimed(session, truth->stack);
    size_t position = 0;

    sim_text_add(out, "true stack:    ");
    if (truth->collecting)
        add_frame(out, position++, "(garbage collector)", 0);
    else if (stack == SIM_EMPTY_STACK)
        add_frame(out, position++, truth->idleness == SIM_IDLING ? "(idle)" : "(program)", 0);
    for (; stack != SIM_EMPTY_STACK; stack = judge_skip_unclaimed(session, stacks[stack].caller))
        add_frame(out, position++, stacks[stack].routine->name,
                  stack == truth->stack ? truth->line : 0);
    sim_text_add(out, "\n");
}

static void add_sample(struct sim_text *out, const struct profsim_sample *sample)
{
    sim_text_add(out, "sampled stack: ");
    for (size_t i = 0; i < sample->depth; i++)
        add_frame(out, i, sample->frames[i].name, sample->frames[i].line);
    if (sample->depth == 0 || sample->incomplete)
        add_frame(out, sample->depth, sample->depth ? "(truncated)" : "(program)", 0);
    sim_text_add(out, "\n");
}

static void add_machine(struct sim_text *out, const struct tick *tick)
{
    const struct sim_registers *registers = &tick->registers;

    sim_text_printf(out, "registers:     pc %#" PRIxPTR "  sp %#" PRIxPTR "  fp %#" PRIxPTR "\n",
                    registers->pc, registers->sp, registers->fp);
    for (uint32_t i = 0; i < tick->word_count; i++) {
        uintptr_t address = registers->sp + i * sizeof(uintptr_t);

        sim_text_printf(out, "%-15s%#" PRIxPTR ": 0x%016" PRIxPTR "%s%s\n",
                        i ? "" : "stack words:", address, tick->words[i], i ? "" : "  <- sp",
                        address == registers->fp ? "  <- fp" : "");
    }
}

void check_wrong_sample(struct session *session, const struct session_thread *thread,
                        const struct tick *tick, const struct profsim_sample *sample)
{
    struct violation *first;

    if (tick->corrupted) {
        session->result->excused += tick->number != 0;
        return;
    }
    if (tick->number)
        first = violation(session, CHECK_WRONG_SAMPLE, thread->vm->os,
                          "tick %" PRIu64 " on '%s', at a step of kind '%s', has the wrong stack",
                          tick->number, thread->shown.name, sim_step_names[tick->step]);
    else
        first = violation(session, CHECK_WRONG_SAMPLE, thread->vm->os,
                          "the stack that '%s' took of itself is wrong", thread->shown.name);
    if (!first)
        return;
    first->time_ns = tick->time_ns;
    first->place = tick->place;
    first->tick = tick->number;
    first->sweep_step = tick->sweep_step;
    add_truth(&first->detail, session, &tick->truth);
    add_sample(&first->detail, sample);
    add_machine(&first->detail, tick);
}
