/* The core's own handler samples the JIT host at every instruction, and each sample is held to the
 * shadow stack. This checks on the hardware what a sweep checks in the simulator. One walk gets a
 * long run, or with ALL_LONG in the environment each does. */
#include "suite.h"

#include "stepper.h"

#include <inttypes.h>
#include <profsymbols.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unwind.h>

#define LONG_RUN 200000
#define SHORT_RUN 1      /* `parse` and `rank` still run once */
#define RING_TICKS 16384 /* more than a move has instructions */
#define STACK_BYTES 8192
#define HOUR_NS UINT64_C(3600000000000)

enum verdict {
    EXACT,
    PARTIAL,
    DECLINED,
    WRONG,
    VERDICT_COUNT
};

struct truth {
    struct shadow shadow;
    bool collecting;
};

static struct trial {
    struct prof_options options;
    uint64_t steps_wanted;
    bool withholds_rules;

    struct vm vm;
    struct truth *truths; /* of the ticks that wait, as a ring */
    uint64_t steps, raised, judged, reentered, next_move, verdicts[VERDICT_COUNT];
} trial;

/* A C function goes by where it starts, so that the truth needs no table of symbols. */
static uintptr_t function_at(uintptr_t address)
{
    return (uintptr_t)_Unwind_FindEnclosingFunction((void *)(address + 1));
}

static bool name_by_address(void *data, uintptr_t address, struct prof_native *native)
{
    static char name[32];
    bool known = profsymbols_frame_rule(address, native);

    (void)data;
    snprintf(name, sizeof name, "%" PRIxPTR, function_at(address));
    native->function.name = name;
    if (function_at(address) == (uintptr_t)step_through && trial.options.no_entry_frames) {
        native->function.kind = PROF_HIDDEN;
        native->rule = PROF_FRAME_OUTERMOST;
    }
    return known;
}

static bool shows(const struct prof_frame *shown, const struct shadow_frame *frame)
{
    if (frame->kind == MANAGED)
        return strcmp(shown->function->name, program[frame->function].name) == 0;
    return strtoull(shown->function->name, NULL, 16) == function_at(frame->address);
}

static enum verdict judge_frames(const struct shadow *shadow, const struct prof_sample *sample)
{
    bool through_c = trial.options.walker == PROF_WALKER_NATIVE || trial.options.no_entry_frames;
    size_t matched = 0;

    for (size_t i = shadow->depth; i-- > 0;) {
        const struct shadow_frame *frame = &shadow->frames[i];
        /* A native may be named by its exit frame while no frame of its own is on the stack. */
        bool optional = frame->kind == EXIT_STUB && (through_c || i + 1 == shadow->depth);

        if (frame->kind == ENTRY_STUB || (frame->kind == C_CODE && !through_c))
            continue;
        if (matched == sample->depth && sample->truncated)
            return PARTIAL;
        if (matched < sample->depth && shows(&sample->frames[matched], frame)) {
            if (optional && i + 1 < shadow->depth && shows(&sample->frames[matched], frame + 1))
                return WRONG; /* It is shown twice. */
            matched++;
        } else if (!optional) {
            return WRONG;
        }
    }
    return matched < sample->depth ? WRONG : sample->truncated ? PARTIAL : EXACT;
}

static enum verdict judge(const struct truth *truth, const struct prof_sample *sample)
{
    if (sample->depth == 0)
        return DECLINED;
    if (!truth->collecting && truth->shadow.depth > 1)
        return judge_frames(&truth->shadow, sample);

    const char *state = truth->collecting ? "(garbage collector)" : "(program)";
    return sample->depth == 1 && strcmp(sample->frames[0].function->name, state) == 0 ? EXACT
                                                                                      : WRONG;
}

static void on_sample(void *data, const struct prof_sample *sample)
{
    enum verdict verdict = judge(&trial.truths[trial.judged++ % RING_TICKS], sample);

    (void)data;
    if (trial.verdicts[verdict]++ > 0 || verdict != WRONG || trial.withholds_rules)
        return;
    printf("\n    the first wrong sample, number %" PRIu64 ":", trial.judged);
    for (size_t i = 0; i < sample->depth; i++)
        printf(" %s", sample->frames[i].function->name);
}

static void on_step(const struct shadow *shadow)
{
    struct vm_thread *thread = &trial.vm.threads[0];
    size_t entries = 0;

    for (size_t i = 0; i < shadow->depth; i++)
        entries += shadow->frames[i].kind == ENTRY_STUB;
    trial.reentered += entries > 1;
    trial.steps++;
    /* Generated code holds no lock, so here this handler may call the core. */
    if (shadow->depth > 0 && shadow->frames[shadow->depth - 1].kind == MANAGED) {
        prof_isolate_flush(trial.vm.isolate);
        if (trial.steps > trial.next_move) {
            thread->safepoints = UINT64_MAX; /* The next one moves code. */
            trial.next_move += trial.steps_wanted < LONG_RUN ? 4000 : 12000;
        }
    }
    if (trial.raised - trial.judged < RING_TICKS) {
        trial.truths[trial.raised++ % RING_TICKS] =
            (struct truth){*shadow, thread->state == COLLECTING};
        raise(SIGPROF);
    }
}

/* With no rows, a function passes for having its frame all through its prologue. */
static void withhold_rules(const struct vm *vm, enum function_id id)
{
    vm_check(
        prof_code_created(vm->isolate, &(struct prof_code){.start = vm->threads[0].code[id],
                                                           .size = vm->code_bytes[id],
                                                           .function.name = program[id].name}));
}

static void run_trial(void)
{
    struct vm_thread *thread = &trial.vm.threads[0];
    struct prof_thread_fields fields = {
        .entry_fp = &thread->entry_fp, .exit_fp = &thread->exit_fp, .state = &thread->state};
    struct prof_thread *attached;

    trial.options.interval_ns = HOUR_NS; /* Every tick is one of ours. */
    trial.options.max_depth = SHADOW_DEPTH_MAX;
    trial.options.ring_ticks = RING_TICKS;
    trial.options.on_sample = on_sample;
    trial.options.name_native = name_by_address;
    trial.truths = calloc(RING_TICKS, sizeof *trial.truths);
    vm_create(&trial.vm, trial.options);
    trial.vm.running = 1;
    if (trial.withholds_rules)
        withhold_rules(&trial.vm, NEXT_TOKEN);
    vm_check(prof_thread_attach(trial.vm.isolate, &fields, &attached));
    vm_check(prof_profile_start(trial.vm.isolate, "steps", NULL));
    while (trial.steps < trial.steps_wanted) {
        step_through(thread, trial.steps_wanted < LONG_RUN ? PARSE : MAIN, on_step);
        step_through(thread, RANK, on_step);
    }
    prof_thread_detach(attached);
    vm_destroy(&trial.vm);
    free(trial.truths);

    printf("\n    %" PRIu64 " steps, %" PRIu64 " moves: %" PRIu64 " exact, %" PRIu64
           " partial, %" PRIu64 " declined, %" PRIu64 " wrong ",
           trial.steps, trial.vm.move_count, trial.verdicts[EXACT], trial.verdicts[PARTIAL],
           trial.verdicts[DECLINED], trial.verdicts[WRONG]);
    CU_ASSERT_EQUAL(trial.judged, trial.steps);
    CU_ASSERT(trial.reentered > 0);
    /* In a long run, each function is both copied and compiled afresh. */
    CU_ASSERT(trial.vm.move_count >= (trial.steps_wanted == LONG_RUN ? 2 * FUNCTION_COUNT : 2));
}

static void holds(struct prof_options options, uint64_t steps, double least_exact)
{
    trial =
        (struct trial){.options = options, .steps_wanted = getenv("ALL_LONG") ? LONG_RUN : steps};
    run_trial();
    CU_ASSERT_EQUAL(trial.verdicts[WRONG], 0);
    CU_ASSERT((double)trial.verdicts[EXACT] >= least_exact * (double)trial.steps);
}

static void frame_pointers(void)
{
    holds((struct prof_options){0}, LONG_RUN, 1);
}

static void frame_rules(void)
{
    holds((struct prof_options){.stack_bytes = STACK_BYTES}, SHORT_RUN, 1);
}

/* libc may keep no frame pointer, and then every stack through qsort_r is cut. */
static void frame_pointers_through_c(void)
{
    holds((struct prof_options){.walker = PROF_WALKER_NATIVE}, SHORT_RUN, 0.2);
}

static void frame_rules_through_c(void)
{
    holds((struct prof_options){.walker = PROF_WALKER_NATIVE, .stack_bytes = STACK_BYTES},
          SHORT_RUN, 0.99);
}

static void frame_pointers_with_no_entry_frames(void)
{
    holds((struct prof_options){.no_entry_frames = true}, SHORT_RUN, 0.2);
}

static void frame_rules_with_no_entry_frames(void)
{
    holds((struct prof_options){.no_entry_frames = true, .stack_bytes = STACK_BYTES}, SHORT_RUN,
          0.99);
}

static void a_skipped_caller_is_caught(void)
{
    trial = (struct trial){.steps_wanted = SHORT_RUN, .withholds_rules = true};
    run_trial();
    CU_ASSERT(trial.verdicts[WRONG] > 0);
}

SUITE(TEST(frame_pointers), TEST(frame_rules), TEST(frame_pointers_through_c),
      TEST(frame_rules_through_c), TEST(frame_pointers_with_no_entry_frames),
      TEST(frame_rules_with_no_entry_frames), TEST(a_skipped_caller_is_caught))
