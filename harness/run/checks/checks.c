#include "run/checks/checks.h"

#define SPEC_OF(constant, name, spec) &spec,

const char *const check_names[CHECK_COUNT] = {RUN_CHECKS(SIM_NAME_OF)};
static const struct check_spec *const specs[CHECK_COUNT] = {RUN_CHECKS(SPEC_OF)};

_Static_assert(CHECK_COUNT <= 64, "a set of checks is one word");

/* Worked out once for each profiler, since a hunt makes millions of short runs. */
static uint64_t kinds_wanted, checks_by_kind[EVENT_KIND_COUNT];

static struct checker checkers[CHECK_COUNT];
static uint64_t excused[EVENT_KIND_COUNT]; /* the checks that want no more in this run */
static size_t listener;

static void choose_checks(unsigned claims)
{
    kinds_wanted = 0;
    memset(checks_by_kind, 0, sizeof checks_by_kind);
    for (enum check check = 0; check < CHECK_COUNT; check++) {
        if (specs[check]->claims & ~claims)
            continue;
        for (uint64_t left = specs[check]->kinds; left; left &= left - 1)
            checks_by_kind[__builtin_ctzll(left)] |= UINT64_C(1) << check;
        kinds_wanted |= specs[check]->kinds;
    }
}

static void on_event(void *data, const struct run_event *event)
{
    (void)data;
    for (uint64_t left = checks_by_kind[event->kind] & ~excused[event->kind]; left;
         left &= left - 1)
        specs[__builtin_ctzll(left)]->on_event(&checkers[__builtin_ctzll(left)], event);
}

void check_ignore(const struct checker *checker, unsigned kind)
{
    excused[kind] |= UINT64_C(1) << checker->check;
    if (excused[kind] == checks_by_kind[kind])
        events_ignore(listener, kind);
}

/* A state keeps its memory from run to run. */
static void clear_states(void)
{
    static char *states;
    static size_t bytes;

    if (!states) {
        size_t offsets[CHECK_COUNT];

        for (enum check check = 0; check < CHECK_COUNT; check++) {
            offsets[check] = bytes;
            bytes +=
                (specs[check]->state_size / sizeof(max_align_t) + (specs[check]->state_size > 0)) *
                sizeof(max_align_t);
        }
        states = sim_alloc(1, bytes);
        for (enum check check = 0; check < CHECK_COUNT; check++)
            checkers[check] = (struct checker){check, .state = states + offsets[check]};
    }
    memset(states, 0, bytes);
}

/* The child of a fork has its parent's code, and starts afresh in all else. */
static void clear_states_in_child(void)
{
    for (enum check check = 0; check < CHECK_COUNT; check++)
        if (!(specs[check]->kinds & EVENT_BIT(EVENT_CODE)))
            memset(checkers[check].state, 0, specs[check]->state_size);
}

void checks_listen(const struct run *run, struct violation violations[CHECK_COUNT])
{
    static unsigned chosen_for;
    unsigned claims = run->adapter->claims;

    if (!kinds_wanted || claims != chosen_for)
        choose_checks(chosen_for = claims);
    (run->in_child ? clear_states_in_child : clear_states)();
    for (enum check check = 0;
         check < CHECK_COUNT && checkers[check].violation != &violations[check]; check++)
        checkers[check].violation = &violations[check];
    memset(excused, 0, sizeof excused);
    listener = events_listen((struct run_listener){kinds_wanted, on_event, NULL});
}

const struct checker *checker_of(enum check check)
{
    return &checkers[check];
}

struct violation *check_fire(const struct checker *checker, struct sim_thread *os,
                             const char *format, ...)
{
    struct violation *violation = checker->violation;
    SIM_AUTO struct sim_text message = {0};

    if (violation->count++ > 0)
        return NULL;
    SIM_TEXT_PRINT_ARGUMENTS(&message, format);
    sim_text_add_printable(&violation->message, sim_text_string(&message));
    violation->time_ns = sim_now();
    violation->place = run_place_of(os);
    EMIT(EVENT_VIOLATION, .os = os,
         .violation =
             &(struct violation_notice){check_names[checker->check], sim_text_string(&message)});
    return violation;
}

void check_fire_on_profile(const struct checker *checker, const struct recording *recording,
                           const char *format, ...)
{
    SIM_AUTO struct sim_text rest = {0};

    SIM_TEXT_PRINT_ARGUMENTS(&rest, format);

    struct violation *first =
        check_fire(checker, NULL, "the profile '%s' %s", recording->title, rest.items);

    if (first)
        first->place = recording->stop_place;
}

void check_describe_label(struct sim_text *out, const struct run *run, bool is_state, uint8_t label)
{
    sim_text_add(out, is_state ? " in the state " : " under the tag ");
    if (label < (is_state ? SIM_COUNT(sim_state_names) : run->scenario->tag_count))
        sim_text_printf(out, "'%s'",
                        is_state ? sim_state_names[label] : run->scenario->tags[label]);
    else
        sim_text_printf(out, "%u", label);
}

void violation_set_tick(struct violation *violation, const struct tick *tick)
{
    if (!violation)
        return;
    violation->time_ns = tick->time_ns;
    violation->place = tick->place;
    violation->tick = tick->number;
}

bool violation_merge(struct violation *sum, struct violation *more)
{
    if (sum->count > 0 || more->count == 0) {
        sum->count += more->count;
        return false;
    }
    *sum = *more;
    *more = (struct violation){0};
    return true;
}

void violation_free(struct violation *violation)
{
    sim_text_free(&violation->message);
    sim_text_free(&violation->detail);
    *violation = (struct violation){0};
}
