#include "explore/hunt/director.h"

#include <string.h>

bool option_is_fault(const struct sim_option *option)
{
    return option->move == SIM_SPURIOUS || option->move == SIM_INTERRUPT;
}

void director_begin(struct director *director, const struct plan *plan, struct tape *tape)
{
    *director = (struct director){.plan = *plan, .tape = tape};
    memset(tape, 0, offsetof(struct tape, made));
    tape->made.blocks = plan->blocks;
    tape->made.refused = plan->refused;
    tape->made.count = 0;
    tape->tally.hash = sim_mix(plan->refused);
    if (plan->method == BY_CHANCE)
        chance_begin(director);
    else if (plan->method == BY_PRIORITY)
        priority_begin(director);
}

void director_steer(struct director *director, struct run_request *request)
{
    request->choose = director_choose;
    request->chooser = director;
    request->tally = &director->tape->tally;
    request->block_points = director->plan.blocks;
    request->refuse_resource = director->plan.refused;
}

static uint16_t fingerprint(const struct tape *tape)
{
    return (uint16_t)(tape->tally.hash >> 48);
}

/* Returns 0 if the deviation is not on offer. */
static size_t option_for(const struct deviation *deviation, const struct sim_choice *choice)
{
    if (deviation->target == BY_OPTION_NUMBER)
        return deviation->move < choice->count ? deviation->move : 0;
    for (size_t i = 1; i < choice->count; i++)
        if (choice->options[i].move == deviation->move &&
            (deviation->move != SIM_RUN || choice->options[i].thread_id == deviation->target))
            return i;
    return 0;
}

static const struct deviation *next_in_script(const struct director *director)
{
    const struct schedule *script = director->plan.script;

    return script && director->next < script->count && !director->tape->misfit
               ? &script->deviations[director->next]
               : NULL;
}

static size_t follow_script(struct director *director, const struct sim_choice *choice)
{
    const struct deviation *deviation = next_in_script(director);
    struct tape *tape = director->tape;

    if (!deviation || deviation->step != tape->tally.step)
        return 0;

    size_t option = option_for(deviation, choice);
    if (!option ||
        (deviation->target != BY_OPTION_NUMBER && deviation->fingerprint != fingerprint(tape))) {
        tape->misfit = tape->tally.step;
        return 0;
    }
    tape->last_fit = tape->tally.step;
    director->next++;
    return option;
}

static size_t follow_loosely(struct director *director, const struct sim_choice *choice)
{
    const struct schedule *script = director->plan.script;

    for (size_t i = director->next; i < script->count; i++) {
        const struct deviation *deviation = &script->deviations[i];

        if (deviation->thread == choice->thread_id &&
            deviation->thread_step == choice->thread_step) {
            director->next += i == director->next;
            return option_for(deviation, choice);
        }
    }
    return 0;
}

static struct menu menu_of(const struct director *director, const struct sim_choice *choice)
{
    struct menu menu = {.cut = choice->cut};

    for (size_t i = 1; i < choice->count; i++) {
        const struct sim_option *option = &choice->options[i];

        /* Threads that spin could hand the CPU to each other for ever, so that is never free. */
        if (director->plan.faults || !option_is_fault(option))
            *(option->preempts || choice->spinning ? &menu.costly : &menu.free) |=
                (uint16_t)(1u << i);
    }
    return menu;
}

static void record(struct tape *tape, const struct sim_choice *choice, size_t option)
{
    tape->made.deviations[tape->made.count] = (struct deviation){
        .step = tape->tally.step,
        .move = choice->options[option].move,
        .target = choice->options[option].thread_id,
        .fingerprint = fingerprint(tape),
        .thread = choice->thread_id,
        .thread_step = choice->thread_step,
    };
    tape->made.count++;
    sim_tally_mix(&tape->tally, option);
}

size_t director_choose(void *data, const struct sim_choice *choice)
{
    struct director *director = data;
    struct tape *tape = director->tape;
    size_t option = 0;

    if (tape->tally.step <= tape->menu_capacity)
        tape->menus[tape->tally.step - 1] = menu_of(director, choice);

    switch (director->plan.method) {
    case BY_SCRIPT:
        option = follow_script(director, choice);
        break;
    case BY_LOOSE_SCRIPT:
        option = follow_loosely(director, choice);
        break;
    case BY_CHANCE:
        option = chance_choose(director, choice);
        break;
    case BY_PRIORITY:
        option = priority_choose(director, choice);
        break;
    }
    /* Every run ends on the default schedule, which is fair. */
    if (option == 0 || tape->made.count == DEVIATIONS_MAX)
        return 0;
    record(tape, choice, option);
    return option;
}

void director_end(struct director *director)
{
    if (director->plan.method == BY_SCRIPT && next_in_script(director))
        director->tape->misfit = director->tape->tally.step + 1;
}
