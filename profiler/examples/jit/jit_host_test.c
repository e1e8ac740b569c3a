/* The JIT host under real signals, with profiles starting and stopping at 10 kHz. Nothing here
 * depends on when a tick lands, or on how many do in a round. */
#include "suite.h"

#include "vm.h"

#include <stdio.h>
#include <time.h>

#define INTERVAL_NS 100000
#define ROUNDS_MIN 100
#define ROUNDS_MAX 10000
#define ENOUGH 10
#define COUNT(array) (sizeof(array) / sizeof(array)[0])

/* Any C function that `calls` does not name: libc's, a sanitizer's or the VM's own. */
#define OTHER_C "(other C)"

enum walkers {
    AUTO = 1,
    NATIVE = 2,
    BOTH = AUTO | NATIVE
};

/* The test is built twice. Without frame pointers in the natives, their callers may never show. */
#define IF_FRAMED (FRAME_POINTERS ? NATIVE : 0)
#define IF_FRAMELESS (FRAME_POINTERS ? 0 : NATIVE)

/* Every call that can appear, written from the program's text and not taken from the JIT. */
static const struct call {
    const char *caller;
    int32_t line;
    const char *callee;
    enum walkers possible, awaited;
} calls[] = {
    {"(root)", 0, "(program)", BOTH, 0},
    {"(root)", 0, "(garbage collector)", BOTH, 0},
    {"(root)", 0, "(truncated)", NATIVE, IF_FRAMELESS},
    {"(root)", 0, "main", BOTH, BOTH},
    {"main", 11, "parse", BOTH, BOTH},
    {"main", 12, "rank", BOTH, AUTO},
    {"parse", 22, "next_token", BOTH, BOTH},
    {"parse", 23, "native_hash", BOTH, AUTO},
    {"parse", 24, "vm_safepoint", BOTH, 0},
    {"rank", 41, "native_sort", BOTH, AUTO},
    {"native_sort", 0, "compare", AUTO, AUTO},
    {"compare", 51, "next_token", BOTH, BOTH},
    {"compare", 52, "vm_safepoint", BOTH, AUTO},
    {"native_hash", 0, "hash_block", NATIVE, 0},
    {"hash_block", 0, "hash_word", NATIVE, IF_FRAMED},
    {"native_sort", 0, OTHER_C, NATIVE, 0},
    {"vm_safepoint", 0, OTHER_C, NATIVE, 0},
    {OTHER_C, 0, OTHER_C, NATIVE, 0},
    {OTHER_C, 0, "compare_items", NATIVE, 0},
    {"compare_items", 0, "compare", NATIVE, NATIVE},
};

static const enum prof_counter awaited_counters[] = {PROF_WALK_MANAGED, PROF_CALLERS_RECOVERED,
                                                     PROF_CODE_MOVED, PROF_CODE_FREED};

struct trial {
    struct vm vm;
    enum walkers walker;
    uint64_t hits, impossible_calls;
    uint64_t sightings[COUNT(calls)];
};

static uint64_t counted(const struct trial *trial, enum prof_counter counter)
{
    return prof_counter(trial->vm.isolate, counter);
}

static const char *name_of(const struct prof_node *node)
{
    for (size_t i = 0; i < COUNT(calls); i++)
        if (strcmp(node->function->name, calls[i].callee) == 0)
            return node->function->name;
    return node->function->kind == PROF_CALLBACK ? OTHER_C : node->function->name;
}

static void judge_call(struct trial *trial, const struct prof_node *caller,
                       const struct prof_node *callee)
{
    /* A cut stack may begin anywhere. Only the native walker may have one at all. */
    if (strcmp(name_of(caller), "(truncated)") == 0)
        return;
    for (size_t i = 0; i < COUNT(calls); i++) {
        if ((calls[i].possible & trial->walker) && calls[i].line == callee->call_line &&
            strcmp(calls[i].caller, name_of(caller)) == 0 &&
            strcmp(calls[i].callee, name_of(callee)) == 0) {
            trial->sightings[i]++;
            return;
        }
    }
    trial->impossible_calls++;
    printf("\nimpossible: %s:%d calls %s", caller->function->name, callee->call_line,
           callee->function->name);
}

static void judge_profile(struct trial *trial, const struct prof_profile *profile)
{
    const struct prof_profile_info *info = prof_profile_info(profile);
    uint64_t hits = 0;

    for (uint32_t id = 1; id < info->node_count; id++) {
        struct prof_node node, parent;

        prof_profile_node(profile, id, &node);
        prof_profile_node(profile, node.parent, &parent);
        judge_call(trial, &parent, &node);
        hits += node.hits;
    }
    CU_ASSERT_EQUAL(hits, info->hit_count);
    CU_ASSERT_EQUAL(hits, info->listed_count);
    trial->hits += hits;
    CU_ASSERT_EQUAL(trial->hits, counted(trial, PROF_RESOLVED));
}

/* Rounds last from no time at all to 31 intervals, so stops meet ticks in every phase. */
static void run_round(struct trial *trial, long round)
{
    struct prof_profile_options options = {.caller_lines = true, .max_samples = PROF_ALL_SAMPLES};
    struct prof_profile *profile;

    vm_check(prof_profile_start(trial->vm.isolate, "round", &options));
    nanosleep(&(struct timespec){.tv_nsec = round % 32 * INTERVAL_NS}, NULL);
    vm_check(prof_profile_stop(trial->vm.isolate, "round", &profile));
    judge_profile(trial, profile);
    prof_profile_free(profile);
}

static bool has_seen_enough(const struct trial *trial)
{
    for (size_t i = 0; i < COUNT(calls); i++)
        if ((calls[i].awaited & trial->walker) && trial->sightings[i] < ENOUGH)
            return false;
    for (size_t i = 0; i < COUNT(awaited_counters); i++)
        if (counted(trial, awaited_counters[i]) < ENOUGH)
            return false;
    return true;
}

static void check_accounts(const struct trial *trial)
{
    uint64_t unwalkable = counted(trial, PROF_LOST_UNWALKABLE),
             queued = counted(trial, PROF_QUEUED);
    uint64_t sent = counted(trial, PROF_SENT_BY_PROCESSOR), signals = counted(trial, PROF_SIGNALS);

    CU_ASSERT_EQUAL(counted(trial, PROF_SENT_BY_SAMPLER), 0); /* The log is never on. */
    CU_ASSERT(signals <= sent);
    /* No equality: a signal that was counted as unanswered may be answered just afterwards. */
    CU_ASSERT(sent <= signals + counted(trial, PROF_LOST_UNANSWERED));
    CU_ASSERT_EQUAL(signals,
                    queued + counted(trial, PROF_LOST_RING_FULL) + counted(trial, PROF_LOST_LATE));
    CU_ASSERT_EQUAL(queued, trial->hits + unwalkable);
    CU_ASSERT_EQUAL(counted(trial, PROF_LOST_UNRESOLVED) + counted(trial, PROF_LOST_NO_MEMORY), 0);
    CU_ASSERT_EQUAL(counted(trial, PROF_CUT_UNRESOLVED) + counted(trial, PROF_CODE_EVICTED), 0);
    /* The native walker loses a tick in a hidden stub whose C caller left junk in fp. */
    CU_ASSERT(unwalkable == 0 || trial->walker == NATIVE);
}

static void run_trial(enum prof_walker walker)
{
    struct trial trial = {.walker = walker == PROF_WALKER_NATIVE ? NATIVE : AUTO};

    vm_create(&trial.vm, (struct prof_options){.interval_ns = INTERVAL_NS, .walker = walker});
    vm_start(&trial.vm, UINT64_MAX);
    for (long round = 0; round < ROUNDS_MAX && trial.impossible_calls == 0; round++) {
        if (round >= ROUNDS_MIN && has_seen_enough(&trial))
            break;
        run_round(&trial, round);
    }
    atomic_store(&trial.vm.runs_wanted, 0);
    vm_join(&trial.vm);

    CU_ASSERT_EQUAL(trial.impossible_calls, 0);
    CU_ASSERT(has_seen_enough(&trial));
    check_accounts(&trial);
    vm_destroy(&trial.vm);
}

static void managed_stacks_are_whole_and_possible(void)
{
    run_trial(PROF_WALKER_AUTO);
}

static void native_stacks_are_possible_or_flagged(void)
{
    run_trial(PROF_WALKER_NATIVE);
}

SUITE(TEST(managed_stacks_are_whole_and_possible), TEST(native_stacks_are_possible_or_flagged))
