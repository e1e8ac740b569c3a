#include "explore/hunt/chooser.h"

#include <string.h>

bool option_injects_failure(const struct sim_option *option)
{
    return option->move == SIM_SPURIOUS || option->move == SIM_INTERRUPT;
}

/* A script says for itself which minor points it needs. */
static void script_begin(struct chooser *chooser)
{
    const struct schedule *script = chooser->plan.script;

    if (chooser->plan.sites)
        chooser->access_points = SIM_RACING_ACCESS;
    for (size_t i = 0; script && i < script->count; i++) {
        if (script->deviations[i].minor && script->deviations[i].move == SIM_STALE)
            chooser->plan.weak_memory = true;
        else if (script->deviations[i].minor)
            chooser->access_points = SIM_ANY_ACCESS;
    }
}

void chooser_begin(struct chooser *chooser, const struct plan *plan,
                   struct recorded_choices *choices)
{
    *chooser = (struct chooser){.plan = *plan, .choices = choices};
    memset(choices, 0, offsetof(struct recorded_choices, made));
    choices->made.blocks = plan->blocks;
    choices->made.refused = plan->refused;
    choices->made.count = 0;
    choices->tally.hash = sim_mix(plan->refused);
    if (plan->method == BY_CHANCE)
        chance_begin(chooser);
    else if (plan->method == BY_PRIORITY)
        priority_begin(chooser);
    else
        script_begin(chooser);
    /* A run that is to have no stale load need not work out which could be. */
    chooser->plan.weak_memory &= choices->tally.quiet_loads != UINT64_MAX;
}

void chooser_begin_replay(struct chooser *chooser, const struct schedule *schedule,
                          struct recorded_choices *choices)
{
    chooser_begin(chooser,
                  &(struct plan){
                      .script = schedule, .blocks = schedule->blocks, .refused = schedule->refused},
                  choices);
}

void chooser_steer(struct chooser *chooser, struct run_request *request)
{
    request->choose = chooser_choose;
    request->chooser = chooser;
    request->chooser_memory[0] = (struct sim_span){(uintptr_t)chooser, (uintptr_t)(chooser + 1)};
    request->chooser_memory[1] =
        (struct sim_span){(uintptr_t)chooser->choices, (uintptr_t)(chooser->choices + 1)};
    request->tally = &chooser->choices->tally;
    request->block_points = chooser->plan.blocks;
    request->weak_memory = chooser->plan.weak_memory;
    request->access_points = chooser->access_points;
    request->sites = chooser->plan.sites;
    request->learned = chooser->plan.learned;
    request->refuse_resource = chooser->plan.refused;
}

static uint16_t fingerprint(const struct recorded_choices *choices)
{
    return (uint16_t)(choices->tally.hash >> 48);
}

/* Returns 0 if the deviation is not on offer. */
static size_t option_for(const struct deviation *deviation, const struct sim_choice *choice)
{
    if (deviation->target == BY_OPTION_NUMBER)
        return deviation->move < choice->count ? deviation->move : 0;
    for (size_t i = 1; i < choice->count; i++)
        if (choice->options[i].move == deviation->move &&
            ((deviation->move != SIM_RUN && deviation->move != SIM_STALE) ||
             choice->options[i].thread_id == deviation->target))
            return i;
    return 0;
}

static bool is_at_minor(const struct deviation *deviation, const struct sim_choice *choice)
{
    return deviation->minor == choice->minor &&
           (deviation->move == SIM_STALE) == (choice->point == SIM_AT_LOAD);
}

static const struct deviation *next_in_script(const struct chooser *chooser)
{
    const struct schedule *script = chooser->plan.script;

    return script && chooser->next < script->count && !chooser->choices->misfit
               ? &script->deviations[chooser->next]
               : NULL;
}

static size_t follow_script(struct chooser *chooser, const struct sim_choice *choice)
{
    const struct deviation *deviation = next_in_script(chooser);
    struct recorded_choices *choices = chooser->choices;

    if (!deviation)
        return 0;

    uint64_t point = deviation->target == BY_OPTION_NUMBER ? sim_tally_all_points(&choices->tally)
                                                           : choices->tally.point_count;
    if (point < deviation->point ||
        (point == deviation->point && deviation->target != BY_OPTION_NUMBER &&
         !is_at_minor(deviation, choice)))
        return 0;

    size_t option = point == deviation->point ? option_for(deviation, choice) : 0;
    if (!option ||
        (deviation->target != BY_OPTION_NUMBER && deviation->fingerprint != fingerprint(choices))) {
        choices->misfit = choices->tally.point_count;
        return 0;
    }
    choices->last_fit = choices->tally.point_count;
    chooser->next++;
    return option;
}

static size_t follow_loosely(struct chooser *chooser, const struct sim_choice *choice)
{
    const struct schedule *script = chooser->plan.script;

    for (size_t i = chooser->next; i < script->count; i++) {
        const struct deviation *deviation = &script->deviations[i];

        if (deviation->thread == choice->thread_id &&
            deviation->thread_point == choice->thread_point && is_at_minor(deviation, choice)) {
            chooser->next += i == chooser->next;
            return option_for(deviation, choice);
        }
    }
    return 0;
}

static struct alternatives alternatives_at(const struct chooser *chooser,
                                           const struct sim_choice *choice)
{
    struct alternatives offer = {.cut = choice->cut};

    for (size_t i = 1; i < choice->count; i++) {
        const struct sim_option *option = &choice->options[i];

        /* Threads that spin could hand the CPU to each other for ever, so that is never free. */
        if (chooser->plan.injects || !option_injects_failure(option))
            *(option->preempts || choice->spinning ? &offer.costly : &offer.free) |=
                (uint16_t)(1u << i);
    }
    return offer;
}

static void record(struct recorded_choices *choices, const struct sim_choice *choice, size_t option)
{
    choices->made.deviations[choices->made.count] = (struct deviation){
        .point = choices->tally.point_count,
        .minor = choice->minor,
        .move = choice->options[option].move,
        .target = choice->options[option].thread_id,
        .fingerprint = fingerprint(choices),
        .thread = choice->thread_id,
        .thread_point = choice->thread_point,
    };
    choices->made.count++;
    sim_tally_mix(&choices->tally, option + ((uint64_t)choice->minor << 8));
}

size_t chooser_choose(void *data, const struct sim_choice *choice)
{
    struct chooser *chooser = data;
    struct recorded_choices *choices = chooser->choices;
    size_t option = 0;

    if (sim_tally_all_points(&choices->tally) <= choices->offer_capacity)
        choices->offers[sim_tally_all_points(&choices->tally) - 1] =
            alternatives_at(chooser, choice);

    switch (chooser->plan.method) {
    case BY_SCRIPT:
        option = follow_script(chooser, choice);
        break;
    case BY_LOOSE_SCRIPT:
        option = follow_loosely(chooser, choice);
        break;
    case BY_CHANCE:
        option = (choice->load ? stale_choose : chance_choose)(chooser, choice);
        break;
    case BY_PRIORITY:
        option = (choice->load ? stale_choose : priority_choose)(chooser, choice);
        break;
    }
    /* Every run ends on the default schedule, which is fair. */
    if (option == 0 || choices->made.count == DEVIATIONS_MAX)
        return 0;
    record(choices, choice, option);
    return option;
}

void chooser_end(struct chooser *chooser)
{
    if (chooser->plan.method == BY_SCRIPT && next_in_script(chooser))
        chooser->choices->misfit = chooser->choices->tally.point_count + 1;
}
