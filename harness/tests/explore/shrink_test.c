#include "explore/hunt/shrink.h"
#include "finding.h"
#include "planted.h"

#define NO_DEADLINE UINT64_MAX

static void replay(struct batch *batch, void *data)
{
    const struct schedule *schedule = data;

    batch_run(batch, &(struct plan){.script = schedule, .refused = schedule->refused});
}

static bool repeats(const struct hunt_target *target, struct finding *finding)
{
    struct batch batch;

    batch_init(&batch, target, 1, 0);

    bool same = batch_fork(&batch, replay, &finding->schedule) == finding->ending &&
                !batch.shared->choices.misfit;
    batch_free(&batch);
    return same;
}

static void a_schedule_keeps_only_what_its_bug_needs(void)
{
    static const struct {
        const char *bug, *ending;
        size_t deviations;
        bool refuses;
    } cases[] = {
        {"one-preemption", "profiler-error", 1, false},
        {"two-preemptions", "profiler-error", 2, false},
        {"no-recheck", "profiler-error", 1, false},
        {"no-retry", "profiler-error", 1, false},
        {"unchecked-malloc", "crash", 0, true},
        {"leak", "memory-left", 0, true},
    };
    static const enum sim_strategy strategies[] = {SIM_EXHAUSTIVE, SIM_RANDOM, SIM_PCT};
    size_t dropped = 0;

    for (size_t i = 0; i < SIM_COUNT(cases); i++) {
        struct subject subject =
            trial_subject(&planted_adapter, "isolates: {%s: []}", cases[i].bug);

        for (size_t j = 0; j < SIM_COUNT(strategies); j++) {
            struct hunt hunt = hunt_of(&subject, strategies[j]);
            struct hunt_result result = must_find(&hunt);

            dropped += result.finding->schedule.count > cases[i].deviations;
            shrink_schedule(&hunt.target, result.finding, NO_DEADLINE);
            CU_ASSERT_STRING_EQUAL(ending_name(result.finding->ending), cases[i].ending);
            CU_ASSERT_EQUAL(result.finding->schedule.count, cases[i].deviations);
            CU_ASSERT_EQUAL(result.finding->schedule.refused != 0, cases[i].refuses);
            CU_ASSERT(repeats(&hunt.target, result.finding));
            hunt_result_free(&result);
        }
        subject_free(&subject);
    }
    CU_ASSERT(dropped > 0);
}

/* Says whether the scenario's first failure shrinks to `expected`, with a schedule that fits. */
static bool shrinks_to(const struct profsim_adapter *adapter, const char *text,
                       uint64_t deadline_ns, const char *expected)
{
    struct subject subject = trial_subject(adapter, "%s", text);
    struct subject small = trial_subject(adapter, "%s", expected);
    struct hunt hunt = hunt_of(&subject, SIM_RANDOM);
    struct sim_document document, wanted;
    struct sim_text written = {0};
    struct hunt_result result = must_find(&hunt);

    sim_document_read(&document, &subject.scenario->source, &written);
    sim_document_read(&wanted, &small.scenario->source, &written);
    shrink_scenario(&hunt.target, result.finding, &document, NULL, deadline_ns);
    hunt.target.scenario = small.scenario;

    bool right =
        sim_node_equal(&document.root, &wanted.root) && repeats(&hunt.target, result.finding);
    sim_document_write(&written, &document.root);
    if (!right)
        fputs(sim_text_string(&written), stderr);
    sim_text_free(&written);
    sim_document_free(&document);
    sim_document_free(&wanted);
    hunt_result_free(&result);
    subject_free(&subject);
    subject_free(&small);
    return right;
}

#define PADDED "functions: {f: [{work: 1us}]}\nisolates: {other: [], one-preemption: [{call: f}]}"

static void a_scenario_loses_its_padding(void)
{
    CU_ASSERT(shrinks_to(&planted_adapter, PADDED, NO_DEADLINE, "isolates: {one-preemption: []}"));
}

static void nothing_shrinks_after_the_deadline(void)
{
    CU_ASSERT(shrinks_to(&planted_adapter, PADDED, 0, PADDED));
}

/* Each run has a fork of its own, and so counts from 0. */
static unsigned ticks, unreported_tick;

static void decline_all_but_one(struct profsim_thread *thread)
{
    if (++ticks != unreported_tick)
        sound_adapter.after_signal(thread);
}

/* So a smaller scenario fails too, but in another way. */
static void crash_without_a_tick(void)
{
    if (ticks == 0)
        abort();
    sound_adapter.teardown();
}

#define SIGNALS(count) "isolates: {app: [{repeat: " #count ", do: [{signal: now}]}]}"

static void a_count_shrinks_while_the_failure_is_the_same(void)
{
    struct profsim_adapter adapter = sound_adapter;

    adapter.after_signal = decline_all_but_one;
    adapter.teardown = crash_without_a_tick;
    unreported_tick = 2;
    CU_ASSERT(shrinks_to(&adapter, SIGNALS(9), NO_DEADLINE, SIGNALS(2)));
    unreported_tick = 9;
    CU_ASSERT(shrinks_to(&adapter, SIGNALS(9), NO_DEADLINE, SIGNALS(9)));
}

SUITE(TEST(a_schedule_keeps_only_what_its_bug_needs), TEST(a_scenario_loses_its_padding),
      TEST(nothing_shrinks_after_the_deadline), TEST(a_count_shrinks_while_the_failure_is_the_same))
