/* No sample is wrong. The first that is gets shown with all that the profiler had to go on. */
#include "run/checks/checks.h"
#include "run/code_map.h"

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
    if (line && position < FRAMES_SHOWN)
        sim_text_printf(out, " (line %" PRId32 ")", line);
}

static void add_truth(struct sim_text *out, const struct judge_rules *rules,
                      const struct sim_truth *truth)
{
    const struct sim_stack *stacks = rules->stacks->items;
    struct sim_truth claimed = *truth;
    size_t position = 0;

    claimed.stack = judge_skip_unclaimed(rules, truth->stack);
    sim_text_add(out, "true stack:    ");
    if (sim_pseudo_frame_of(&claimed))
        add_frame(out, position++, sim_truth_name(rules->stacks, &claimed), 0);
    for (uint32_t id = truth->stack, callee = SIM_EMPTY_STACK; id != SIM_EMPTY_STACK;
         callee = id, id = stacks[id].caller) {
        int32_t call_line = rules->claims & PROFSIM_CALLER_LINES ? stacks[callee].call_line : 0;

        if (judge_skip_unclaimed(rules, id) == id)
            add_frame(out, position++, stacks[id].routine->name, callee ? call_line : truth->line);
    }
    sim_text_add(out, "\n");
}

static void add_sample(struct sim_text *out, unsigned claims, const struct profsim_sample *sample)
{
    sim_text_add(out, "sampled stack: ");
    for (size_t i = 0; i < sample->depth; i++)
        add_frame(out, i, sample->frames[i].name,
                  i == 0 || claims & PROFSIM_CALLER_LINES ? sample->frames[i].line : 0);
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

static void on_sample(const struct checker *checker, const struct run_event *event)
{
    const struct tick *tick = event->judgement->tick;
    const char *name = event->thread->shown.name;
    struct violation *first;

    if (tick->corrupted && !event->judgement->mistimed)
        return;
    if (event->judgement->mistimed)
        first = check_fire(checker, event->os,
                           "a sample of '%s' has the time %" PRIu64 "ns, but was taken at %" PRIu64
                           "ns",
                           name, event->judgement->sample->time_ns, tick->time_ns);
    else if (tick->number)
        first = check_fire(checker, event->os,
                           "tick %" PRIu64 " on '%s', at a step of kind '%s', has the wrong stack",
                           tick->number, name, sim_step_names[tick->step]);
    else
        first = check_fire(checker, event->os, "the stack that '%s' took of itself is wrong", name);
    if (!first)
        return;
    violation_set_tick(first, tick);
    first->sweep_step = tick->sweep_step;
    add_truth(&first->detail, &event->run->rules, &tick->truth);
    add_sample(&first->detail, event->run->rules.claims, event->judgement->sample);
    add_machine(&first->detail, tick);
    first->sites[0] =
        (struct violation_site){"strayed at", code_map_stray(event->judgement->sample)};
    if (first->sites[0].return_address)
        sim_text_add(&first->detail, code_map_stray_advice);
    if (event->judgement->guessed)
        sim_text_add(&first->detail, "Totals do not say which tick gave a stack: these two were "
                                     "left over. A sweep tells.\n");
}

const struct check_spec wrong_sample_check = {EVENT_BIT(EVENT_WRONG_SAMPLE), .on_event = on_sample};
