/* While the raw tick log is on, it gets each tick once, with its true time, flags and addresses. */
#include "run/checks/checks.h"
#include "run/code_map.h"

#include <inttypes.h>

struct entry {
    uint64_t tick_number;
    bool empty;
};

struct state {
    struct code_map codes;
    SIM_ARRAY(struct entry) latest_logged; /* by thread */
    SIM_ARRAY(uintptr_t) addresses;
};

/* Returns the code that an entry of the log stands for, or NULL. An exit frame's callee is the very
 * start of a native, and is moved past that as a return address would be. */
static const struct sim_code *add_address(struct state *state, const struct tick *tick,
                                          uintptr_t address)
{
    const struct sim_code *code = code_map_find(&state->codes, address, tick->entered);
    bool first = state->addresses.count == 0;
    bool callee = code && code->start == address && code->function.kind == SIM_CODE_NATIVE;

    *SIM_PUSH(state->addresses) = address + (callee && !first);
    return first || callee ? code : code_map_find(&state->codes, address - 1, tick->entered);
}

/* `caller` is a word that may be the return address of a leaf with no frame, or 0. */
static bool names_the_truth(struct state *state, const struct run_event *event, uintptr_t caller)
{
    const struct profsim_raw_tick *raw = event->logged->raw;
    const struct tick *tick = event->logged->tick;
    struct judge_rules rules = event->run->rules;
    const struct sim_code *inner = NULL;

    state->addresses.count = 0;
    for (size_t i = 0; i < raw->count; i++) {
        const struct sim_code *code = add_address(state, tick, raw->addresses[i]);

        /* A walk through C frames meets a native twice: in its own frame, and in the exit frame. */
        if (code && code == inner && code->start == raw->addresses[i])
            state->addresses.count--;
        if (i == 0 && caller)
            code = add_address(state, tick, caller);
        if (!code || code->function.kind != SIM_CODE_HIDDEN)
            inner = code;
    }

    /* The log has no names, so it says nothing of states or lines. */
    rules.claims &= ~(unsigned)(PROFSIM_STATES | PROFSIM_LINES | PROFSIM_CALLER_LINES);

    struct profsim_sample sample = {.depth = state->addresses.count,
                                    .incomplete = raw->incomplete,
                                    .addresses = state->addresses.items};

    sample = code_map_name(&state->codes, &sample, tick->entered, rules.claims);
    return judge(&rules, &tick->truth, &sample) != VERDICT_WRONG;
}

/* A walk cannot know that some C code keeps junk in fp, or that a frame rule is wrong. Only whoever
 * resolves the log can. */
static bool passes_misleading_frame(const struct run *run, const struct tick *tick)
{
    const struct sim_stack *stacks = run->rules.stacks->items;

    for (uint32_t id = tick->truth.stack; id != SIM_EMPTY_STACK; id = stacks[id].caller)
        if (stacks[id].routine->frame_rules == SIM_TABLE_WRONG ||
            (stacks[id].routine->junk_fp &&
             (stacks[id].routine->exit == SIM_EXIT_NONE || run->settings.no_entry_frames ||
              run->settings.walker == PROFSIM_WALKER_NATIVE)))
            return true;
    return false;
}

/* Returns what is wrong with the entry, or NULL. */
static const char *find_error(struct state *state, const struct run_event *event)
{
    const struct profsim_raw_tick *raw = event->logged->raw;
    const struct tick *tick = event->logged->tick;

    if (raw->time_ns < tick->time_ns - tick->delay_ns || raw->time_ns > tick_latest_ns(tick))
        return "time";
    if (event->run->adapter->claims & PROFSIM_LABELS &&
        (raw->state != tick->state || raw->tag != tick->tag))
        return raw->state != tick->state ? "state" : "tag";
    /* Only an entry frame tells a profiler that a notice came from under a function. */
    bool knows_idleness =
        !event->run->settings.no_entry_frames || tick->truth.stack == SIM_EMPTY_STACK;
    if (event->run->adapter->claims & PROFSIM_STATES && knows_idleness &&
        tick->truth.idleness == (raw->idle ? SIM_BUSY : SIM_IDLING))
        return "flag for idleness";
    for (uint32_t i = 0; i < SIM_COUNT(raw->top); i++)
        if (raw->top[i] && (i >= tick->word_count || raw->top[i] != tick->words[i]))
            return "word from the top of the stack";
    if (raw->count > 0 && !raw->addresses)
        return "addresses";
    if (tick->corrupted || passes_misleading_frame(event->run, tick) ||
        names_the_truth(state, event, 0) || names_the_truth(state, event, raw->top[0]) ||
        names_the_truth(state, event, raw->top[1]))
        return NULL;
    return "addresses";
}

/* Says whether the log has been as it is now since before the tick. */
static bool is_settled(const struct run_event *event, const struct tick *tick)
{
    return event->isolate->log_changed < tick->entered;
}

static void fire(const struct checker *checker, const struct run_event *event,
                 const struct tick *tick, const char *problem, const char *detail)
{
    struct violation *first = check_fire(
        checker, event->os, "tick %" PRIu64 " on '%s', at a step of kind '%s', %s%s", tick->number,
        event->thread->shown.name, sim_step_names[tick->step], problem, detail);

    violation_set_tick(first, tick);
    if (first)
        first->sweep_step = tick->sweep_step;
}

static void on_logged(const struct checker *checker, const struct run_event *event)
{
    struct state *state = checker->state;
    const struct tick *tick = event->logged->tick;
    struct entry *latest = SIM_AT(state->latest_logged, event->thread->index);
    const char *error = NULL;

    if (!event->run->scenario->has_log || (is_settled(event, tick) && !event->isolate->logging))
        fire(checker, event, tick, "was logged though the log was off", "");
    else if (latest->tick_number == tick->number)
        fire(checker, event, tick, "was logged twice", "");
    else if ((error = find_error(state, event)))
        fire(checker, event, tick, "was logged with the wrong ", error);
    *latest = (struct entry){tick->number, event->logged->raw->count == 0};
}

static void on_verdict(const struct checker *checker, const struct run_event *event)
{
    const struct tick *tick = event->judgement->tick;
    const struct profsim_sample *sample = event->judgement->sample;
    const struct entry *latest =
        SIM_AT(((struct state *)checker->state)->latest_logged, event->thread->index);

    if (!sample || !event->isolate->logging || !is_settled(event, tick))
        return;
    if (latest->tick_number != tick->number)
        fire(checker, event, tick, "was sampled but not logged", "");
    else if (latest->empty && sample->depth > 0 && sample->frames[0].name[0] != '(')
        fire(checker, event, tick, "was sampled, but logged with no address", "");
}

static void on_event(const struct checker *checker, const struct run_event *event)
{
    struct state *state = checker->state;

    if (event->kind == EVENT_LOGGED) {
        on_logged(checker, event);
    } else if (event->kind == EVENT_END) {
        code_map_free(&state->codes);
        free(state->latest_logged.items);
        free(state->addresses.items);
    } else if (!event->run->scenario->has_log) {
        check_ignore(checker, event->kind);
    } else if (event->kind == EVENT_VERDICT) {
        on_verdict(checker, event);
    } else {
        state->codes.remembers = true;
        code_map_apply(&state->codes, event);
    }
}

const struct check_spec wrong_log_check = {
    EVENT_BIT(EVENT_CODE) | EVENT_BIT(EVENT_C_CODE) | EVENT_BIT(EVENT_LOGGED) |
        EVENT_BIT(EVENT_VERDICT) | EVENT_BIT(EVENT_END),
    on_event, sizeof(struct state), .claims = PROFSIM_RAW_TICKS};
