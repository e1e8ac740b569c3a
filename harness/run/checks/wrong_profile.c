/* A profile that is handed over counts each thing where it happened: hits by stack, line, state and
 * tag, and requests, allocations and deopts. Its functions are as the VM announced them, and it
 * spans the time from its start to its stop.
 *
 * Each count is a fact. The run gives it a least and a most, which differ by what overlapped a
 * start or a stop, and the profile must lie between them. */
#include "run/checks/checks.h"
#include "run/functions.h"
#include "run/stack_table.h"
#include "sim/random.h"

#include <inttypes.h>

#define FACT_KINDS(X)                                               \
    X(FACT_HITS, "hits", PROFSIM_PROFILES)                          \
    X(FACT_LINE, "hits", PROFSIM_LINES)                             \
    X(FACT_TAGGED_LINE, "hits", PROFSIM_LABELS)                     \
    X(FACT_STATE, "hits", PROFSIM_LABELS)                           \
    X(FACT_TAG, "hits", PROFSIM_LABELS)                             \
    /* The kinds above are of hits. */                              \
    X(FACT_REQUESTS, "requests", PROFSIM_REQUESTS)                  \
    X(FACT_ALLOCATIONS, "allocations", PROFSIM_ALLOCATIONS)         \
    X(FACT_ALLOCATED_BYTES, "allocated bytes", PROFSIM_ALLOCATIONS) \
    X(FACT_DEOPTS, "deopts", PROFSIM_DEOPTS)

enum fact_kind {
    FACT_KINDS(SIM_ENUMERATOR)
};

struct fact {
    enum fact_kind kind;
    uint32_t stack;
    int32_t line;
    uint8_t label;
    const char *name;
    uint64_t frames; /* a hash of a deopt's positions */
    uint64_t least, most, found;
};

struct facts {
    struct fact *items;
    size_t count, capacity;
    struct sim_map by_key;
};

/* Samples in a row that are alike are counted together, and become facts when they end. */
struct like_samples {
    uint32_t stack;
    int32_t line;
    uint8_t state, tag;
    uint64_t least, most;
};

struct expected {
    struct facts facts;
    struct like_samples latest;
};

/* The stack that a thread last took of itself. */
struct own_stack {
    uint64_t moment;
    uint32_t stack; /* 0 if it gave none */
};

struct state {
    struct stack_table stacks;
    struct function_index functions;
    SIM_ARRAY(struct expected) by_slot;
    SIM_ARRAY(struct own_stack) by_thread;
};

/* Adds the least, the most and what was found to the fact that is otherwise the same. */
static void add_fact(struct facts *facts, struct fact fact)
{
    uint64_t key = sim_mix((uint64_t)fact.stack << 32 | (uint32_t)fact.line) + fact.frames;
    uint64_t *position = sim_map_at(&facts->by_key, (sim_mix(key + (fact.kind << 8 | fact.label)) +
                                                     (fact.name ? sim_hash_string(fact.name) : 0)) |
                                                        1);

    if (!*position) {
        *SIM_PUSH(*facts) = fact;
        *position = facts->count;
        return;
    }
    facts->items[*position - 1].least += fact.least;
    facts->items[*position - 1].most += fact.most;
    facts->items[*position - 1].found += fact.found;
}

static uint64_t hash_positions(const void *positions, uint32_t depth)
{
    const struct sim_position *frames = positions;
    uint64_t hash = 0;

    for (uint32_t i = 0; i < depth; i++)
        hash = sim_mix(hash + 1 + ((uint64_t)frames[i].script_id << 32 | (uint32_t)frames[i].line));
    return hash;
}

/* ---- What the run gives ---- */

static void add_latest(struct expected *expected)
{
    const struct like_samples *like = &expected->latest;
    struct facts *facts = &expected->facts;

#define ADD(...) \
    add_fact(facts, (struct fact){__VA_ARGS__, .least = like->least, .most = like->most})
    if (like->most == 0)
        return;
    ADD(FACT_HITS, like->stack);
    if (like->line)
        ADD(FACT_LINE, like->stack, like->line);
    if (like->tag)
        ADD(FACT_TAGGED_LINE, like->stack, like->line, like->tag);
    ADD(FACT_STATE, .label = like->state);
    ADD(FACT_TAG, .label = like->tag);
#undef ADD
}

static void on_recorded(struct state *state, struct expected *expected,
                        const struct run_event *event)
{
    const struct judgement *judgement = event->judgement;
    const struct tick *tick = judgement->tick;
    struct like_samples *latest = &expected->latest;
    uint32_t stack = stack_table_of_sample(&state->stacks, event->run, judgement);
    int32_t line = judgement->sample->depth ? judgement->sample->frames[0].line : 0;

    if (stack != latest->stack || line != latest->line || tick->state != latest->state ||
        tick->tag != latest->tag) {
        add_latest(expected);
        *latest = (struct like_samples){stack, line, tick->state, .tag = tick->tag};
    }
    /* Which ticks a slower profile takes is the profiler's affair. */
    latest->least += event->recording->every == 1 && recording_encloses(event->recording, tick);
    latest->most++;
}

/* A deopt belongs to the code's own function. If the stack does not reach that, it stands alone. */
static uint32_t stack_of_deopt(struct state *state, const struct run_event *event, uint32_t stack)
{
    struct stack_table *table = &state->stacks;
    const char *name = event->occasion->code->function.name;

    for (uint32_t i = 1; i < event->occasion->point->depth; i++)
        if (event->run->adapter->claims & PROFSIM_INLINING)
            stack = stack_table_caller(table, stack);
    if (stack && strcmp(stack_table_name(table, stack), name) == 0)
        return stack;
    return stack_table_child(table, stack_table_child(table, 0, "(truncated)", 0), name, 0);
}

static void on_occasion(struct state *state, const struct run_event *event)
{
    const struct occasion *occasion = event->occasion;
    const struct own_stack *own = SIM_AT(state->by_thread, event->thread->index);
    struct fact fact = {.stack = own->stack, .name = occasion->name};

    if (own->moment < occasion->began)
        fact.stack = stack_table_of_truth(&state->stacks, event->run, &event->thread->vm->truth);
    fact.kind = occasion->point ? FACT_DEOPTS : occasion->name ? FACT_ALLOCATIONS : FACT_REQUESTS;
    if (occasion->point) {
        fact.stack = stack_of_deopt(state, event, fact.stack);
        fact.frames = hash_positions(occasion->point->frames, occasion->point->depth);
    }
    SIM_EACH (each, event->isolate->recordings) {
        struct facts *facts = &state->by_slot.items[(*each)->slot].facts;
        bool certain = occasion->accepted && event->thread->attached &&
                       (*each)->start_returned < occasion->began && (*each)->stop_called == NOT_YET;

        if (!fact.stack || (*each)->stop_returned < occasion->began)
            continue;
        fact.least = certain;
        fact.most = 1;
        add_fact(facts, fact);
        if (fact.kind == FACT_ALLOCATIONS)
            add_fact(facts,
                     (struct fact){FACT_ALLOCATED_BYTES, fact.stack, .name = fact.name,
                                   .least = certain * occasion->bytes, .most = occasion->bytes});
    }
}

/* ---- What the profile has ---- */

#define FOUND(how_many, ...) \
    ((how_many) ? add_fact(facts, (struct fact){__VA_ARGS__, .found = (how_many)}) : (void)0)

static void find_in_node(struct facts *facts, const struct report_node *node, uint32_t stack)
{
    FOUND(node->self, FACT_HITS, stack);
    FOUND(node->requests, FACT_REQUESTS, stack);
    for (uint32_t i = 0; i < node->line_count; i++)
        FOUND(node->lines[i].hits, FACT_LINE, stack, node->lines[i].line);
    for (uint32_t i = 0; i < node->tag_count; i++)
        FOUND(node->tags[i].hits, FACT_TAGGED_LINE, stack, node->tags[i].line, node->tags[i].tag);
    for (uint32_t i = 0; i < node->allocation_count; i++) {
        const struct prof_allocations *each = &node->allocations[i];

        FOUND(each->count, FACT_ALLOCATIONS, stack, .name = each->class_name);
        FOUND(each->bytes, FACT_ALLOCATED_BYTES, stack, .name = each->class_name);
    }
    for (uint32_t i = 0; i < node->deopt_count; i++)
        FOUND(node->deopts[i].count, FACT_DEOPTS, stack, .name = node->deopts[i].reason,
              .frames = hash_positions(node->deopts[i].frames, node->deopts[i].depth));
}

static void find_facts(struct state *state, struct facts *facts,
                       const struct report_profile *profile)
{
    SIM_AUTO uint32_t *stacks = stack_table_of_profile(&state->stacks, profile);

    for (uint32_t id = 0; id < profile->node_count; id++)
        find_in_node(facts, &profile->nodes[id], stacks[id]);
    for (size_t i = 0; i < SIM_COUNT(profile->state_hits); i++)
        FOUND(profile->state_hits[i], FACT_STATE, .label = (uint8_t)i);
    for (size_t i = 0; i < SIM_COUNT(profile->tag_hits); i++)
        FOUND(profile->tag_hits[i], FACT_TAG, .label = (uint8_t)i);
}

/* ---- Comparing ---- */

static void describe(struct sim_text *out, const struct state *state, const struct run *run,
                     const struct fact *fact)
{
    static const char *const nouns[] = {FACT_KINDS(SIM_NAME_OF)};

    sim_text_printf(out, "%" PRIu64 " %s", fact->found, nouns[fact->kind]);
    if (fact->name)
        sim_text_printf(out, " %s '%s'", fact->kind == FACT_DEOPTS ? "for" : "of", fact->name);
    if (fact->kind != FACT_STATE && fact->kind != FACT_TAG) {
        sim_text_add(out, " at '");
        stack_table_describe(out, &state->stacks, fact->stack);
        sim_text_add(out, fact->kind == FACT_DEOPTS ? "' with those positions" : "'");
    }
    if (fact->line)
        sim_text_printf(out, " on line %" PRId32, fact->line);
    if (fact->kind == FACT_STATE || fact->kind == FACT_TAG || fact->kind == FACT_TAGGED_LINE)
        check_describe_label(out, run, fact->kind == FACT_STATE, fact->label);
    sim_text_printf(out, ", but should have %" PRIu64, fact->least);
    if (fact->most > fact->least)
        sim_text_printf(out, " to %" PRIu64, fact->most);
}

static void compare_facts(const struct checker *checker, const struct run_event *event,
                          const struct facts *facts)
{
#define CLAIM_OF(constant, noun, claim) claim,
    static const unsigned claims[] = {FACT_KINDS(CLAIM_OF)};
    const struct fact *shown = NULL; /* of the earliest kind, which explains the later ones */
    SIM_AUTO struct sim_text text = {0};

    SIM_EACH (fact, *facts) {
        /* The hits that a profile leaves out when it cannot grow are for profile-total to judge. */
        if (!(event->run->adapter->claims & claims[fact->kind]) ||
            (event->run->resource_refused && fact->kind < FACT_REQUESTS))
            fact->least = 0;
        if (fact->kind < FACT_REQUESTS)
            fact->least -= SIM_MIN(fact->least, event->recording->handlers_at_stop);
        if ((fact->found < fact->least || fact->found > fact->most) &&
            (!shown || fact->kind < shown->kind))
            shown = fact;
    }
    if (!shown)
        return;
    describe(&text, checker->state, event->run, shown);
    check_fire_on_profile(checker, event->recording, "has %s", text.items);
}

/* A profiler that knows no column may know no more than a script and a line. */
static bool is_same(struct prof_function known, const struct prof_function *given)
{
    return strcmp(known.name, given->name) == 0 && strcmp(known.script, given->script) == 0 &&
           known.line == given->line &&
           (!given->column || (known.kind == given->kind && known.script_id == given->script_id &&
                               known.column == given->column));
}

static void compare_function(const struct checker *checker, const struct run_event *event,
                             const struct prof_function *given)
{
    const struct sim_scenario *scenario = event->run->scenario;
    struct prof_function known =
        function_named(&((struct state *)checker->state)->functions, scenario, given->name);

    if (given->kind == PROF_SYNTHETIC ? known.kind == PROF_SYNTHETIC || *given->name == '('
                                      : is_same(known, given))
        return;
    for (uint32_t i = 0; i < scenario->routine_count; i++)
        if (is_same(function_of_routine(scenario->routines[i]), given))
            return; /* it is one of several with that name */
    check_fire_on_profile(checker, event->recording,
                          "has '%s' at %s:%" PRId32 ":%" PRId32
                          ", but the VM announced no function "
                          "with that name, kind and place",
                          given->name, given->script, given->line, given->column);
}

static void compare_time(const struct checker *checker, const struct recording *recording,
                         const char *what, uint64_t given_ns, struct sim_range ns)
{
    if (given_ns < ns.min || given_ns > ns.max)
        check_fire_on_profile(checker, recording, "has as its %s %s, but should have %s", what,
                              sim_duration(given_ns).text,
                              sim_duration(given_ns < ns.min ? ns.min : ns.max).text);
}

static void on_closed(const struct checker *checker, struct expected *expected,
                      const struct run_event *event)
{
    const struct recording *recording = event->recording;
    const struct report_profile *profile = recording->profile;
    uint64_t interval_ns = recording->every * event->run->settings.interval_ns;

    add_latest(expected);
    find_facts(checker->state, &expected->facts, profile);
    compare_facts(checker, event, &expected->facts);
    for (uint32_t i = 1; i < profile->function_count; i++)
        compare_function(checker, event, &profile->functions[i]);
    compare_time(checker, recording, "start", profile->start_ns, recording->start_ns);
    compare_time(checker, recording, "end", profile->end_ns, recording->stop_ns);
    if (profile->interval_ns && profile->interval_ns != recording->interval_ns)
        compare_time(checker, recording, "interval", profile->interval_ns,
                     (struct sim_range){interval_ns, interval_ns});
}

static void forget(struct expected *expected)
{
    free(expected->facts.items);
    sim_map_free(&expected->facts.by_key);
    *expected = (struct expected){0};
}

static void on_event(const struct checker *checker, const struct run_event *event)
{
    struct state *state = checker->state;

    if (event->kind == EVENT_RECORDED) {
        on_recorded(state, &state->by_slot.items[event->recording->slot], event);
    } else if (event->kind == EVENT_STARTING) {
        forget(SIM_AT(state->by_slot, event->recording->slot));
    } else if (event->kind == EVENT_OWN_STACK) {
        *SIM_AT(state->by_thread, event->thread->index) = (struct own_stack){
            events_next_moment(),
            event->judgement->verdict == VERDICT_DECLINED
                ? 0
                : stack_table_of_sample(&state->stacks, event->run, event->judgement)};
    } else if (event->kind == EVENT_OCCASION) {
        on_occasion(state, event);
    } else if (event->kind == EVENT_CLOSED && event->recording->profile) {
        on_closed(checker, &state->by_slot.items[event->recording->slot], event);
    } else if (event->kind == EVENT_END) {
        SIM_EACH (expected, state->by_slot)
            forget(expected);
        free(state->by_slot.items);
        free(state->by_thread.items);
        stack_table_free(&state->stacks);
        function_index_free(&state->functions);
    }
}

const struct check_spec wrong_profile_check = {
    EVENT_BIT(EVENT_STARTING) | EVENT_BIT(EVENT_RECORDED) | EVENT_BIT(EVENT_OWN_STACK) |
        EVENT_BIT(EVENT_OCCASION) | EVENT_BIT(EVENT_CLOSED) | EVENT_BIT(EVENT_END),
    on_event, sizeof(struct state), .claims = PROFSIM_PROFILES};
