#include "suite.h"

#include "fake_vm.h"

#include <pthread.h>
#include <stdio.h>

#define REFUSED(call, message) \
    CU_ASSERT((call) == PROF_INVALID && strcmp(prof_invalid_text(), message) == 0)

static struct vm vm;

/* It must hold the first refusal. libc hands out the lowest key that is free. */
static void a_refusal_leaves_no_key_behind(void)
{
    pthread_key_t before, after;

    CU_ASSERT_FATAL(pthread_key_create(&before, NULL) == 0);
    pthread_key_delete(before);
    REFUSED(prof_log_stop(NULL), "isolate is NULL");
    CU_ASSERT_FATAL(pthread_key_create(&after, NULL) == 0);
    pthread_key_delete(after);
    CU_ASSERT_EQUAL(after, before);
}

static void bad_options_are_refused(void)
{
    struct prof_isolate *isolate = NULL;

#define BAD(field, value, problem)                                                   \
    REFUSED(prof_isolate_create(&(struct prof_options){.field = (value)}, &isolate), \
            "options->" #field problem)
    BAD(layout.exit_callee, -4, " is not a multiple of 8");
    BAD(layout.bytecode_offset, 1, " is not a multiple of 8");
    BAD(interval_ns, UINT64_MAX, " is out of range");
    BAD(walker, PROF_WALKER_PC_ONLY + 1, " is out of range");
    BAD(max_depth, UINT32_MAX, " is out of range");
    BAD(ring_ticks, UINT32_MAX, " is out of range");
    BAD(stack_bytes, UINT32_MAX, " is out of range");
    REFUSED(prof_isolate_create(NULL, &isolate), "options is NULL");
    CU_ASSERT_PTR_NULL(isolate);
}

static void bad_code_is_refused_and_evicts_nothing(void)
{
    static const struct prof_frame_row unsorted[] = {{.offset = 2}, {.offset = 1}};
    static const struct prof_frame_row no_rule = {.rule = PROF_FRAME_OUTERMOST + 1};
    static const struct prof_line_row no_inlinee = {.inline_id = 1};
    static const struct prof_inlined own_caller = {.function.name = "f", .caller_id = 1};
    static const struct prof_deopt_point no_frames = {.depth = 1};
#define CODE .start = A, .size = 1, .function.name = "f"
    static const struct {
        const char *message;
        struct prof_code code;
    } bad[] = {
        {"code->size is 0", {.start = A, .size = 0, .function.name = "f"}},
        {"code->size is out of range", {.start = A, .size = SIZE_MAX, .function.name = "f"}},
        {"code->function.name is NULL", {.start = A, .size = 1}},
        {"code->line_rows is NULL", {CODE, .line_row_count = 1}},
        {"code->frame_rows are not sorted by offset",
         {CODE, .frame_rows = unsorted, .frame_row_count = 2}},
        {"code->frame_rows[i].rule is out of range",
         {CODE, .frame_rows = &no_rule, .frame_row_count = 1}},
        {"code->line_rows[i].inline_id is out of range",
         {CODE, .line_rows = &no_inlinee, .line_row_count = 1}},
        {"code->inlined[i].caller_id is out of range",
         {CODE, .inlined = &own_caller, .inlined_count = 1}},
        {"code->deopt_points[i].frames is NULL",
         {CODE, .deopt_points = &no_frames, .deopt_point_count = 1}},
    };

    CU_ASSERT_FATAL(vm_open(&vm, (struct prof_options){0}));
    for (size_t i = 0; i < sizeof bad / sizeof bad[0]; i++)
        REFUSED(prof_code_created(vm.isolate, &bad[i].code), bad[i].message);
    CU_ASSERT_EQUAL(prof_counter(vm.isolate, PROF_CODE_EVICTED), 0);
    vm_close(&vm);
}

static void missing_arguments_are_refused(void)
{
    struct prof_thread *again;

    CU_ASSERT_FATAL(vm_open(&vm, (struct prof_options){0}));
    REFUSED(prof_thread_attach(vm.isolate, NULL, &again), "fields is NULL");
    REFUSED(prof_thread_attach(vm.isolate, &(struct prof_thread_fields){0}, &again),
            "the calling thread is already attached");
    REFUSED(prof_profile_start(vm.isolate, NULL, NULL), "title is NULL");
    REFUSED(prof_profile_stop(vm.isolate, "p", NULL), "profile is NULL");
    REFUSED(prof_log_start(vm.isolate, NULL, NULL), "log is NULL");
    REFUSED(prof_code_bailed_out(vm.isolate, A, NULL), "reason is NULL");
    REFUSED(prof_sample_now(NULL, NULL), "thread is NULL");
    REFUSED(prof_sample_allocation(vm.thread, NULL, NULL, 1), "class_name is NULL");
    REFUSED(prof_code_deoptimized(vm.thread, NULL, NOWHERE, 0, "why"),
            "start is not that of any code");
    REFUSED(prof_code_deoptimized(vm.thread, NULL, A, 7, "why"),
            "deopt_id is not one of the code's");
    REFUSED(prof_dump_stack(vm.thread, NULL, PROF_WALKER_AUTO, NULL, NULL), "print is NULL");
    REFUSED(prof_replay_tick(vm.isolate, &(struct prof_raw_tick){0}), "isolate is not offline");
    vm_close(&vm);
}

static void *refuse_another(void *unused)
{
    CU_ASSERT_STRING_EQUAL(prof_invalid_text(), "invalid argument");
    REFUSED(prof_log_stop(NULL), "isolate is NULL");
    return unused;
}

static void each_thread_has_its_own_message(void)
{
    pthread_t other;

    REFUSED(prof_sample_now(NULL, NULL), "thread is NULL");
    CU_ASSERT_FATAL(pthread_create(&other, NULL, refuse_another, NULL) == 0);
    pthread_join(other, NULL);
    CU_ASSERT_STRING_EQUAL(prof_invalid_text(), "thread is NULL");
}

static void starts_and_stops_out_of_turn_are_refused(void)
{
    struct prof_profile *profile;
    char title[16];

    CU_ASSERT_FATAL(vm_open(&vm, (struct prof_options){0}));
    CU_ASSERT_EQUAL(prof_profile_stop(vm.isolate, "0", &profile), PROF_NOT_STARTED);
    CU_ASSERT_EQUAL(prof_log_stop(vm.isolate), PROF_NOT_STARTED);
    for (int i = 0; i <= PROF_PROFILES_MAX; i++) {
        snprintf(title, sizeof title, "%d", i);
        CU_ASSERT_EQUAL(prof_profile_start(vm.isolate, title, NULL),
                        i < PROF_PROFILES_MAX ? PROF_OK : PROF_TOO_MANY);
    }
    CU_ASSERT_EQUAL(prof_profile_start(vm.isolate, "7", NULL), PROF_ALREADY_STARTED);
    CU_ASSERT_EQUAL(prof_counter(vm.isolate, PROF_STARTS_REFUSED), 2);
    vm_close(&vm);
}

static void lists_have_names_and_ends(void)
{
    CU_ASSERT_STRING_EQUAL(prof_counter_name(PROF_QUEUED), "queued");
    CU_ASSERT_PTR_NULL(prof_counter_name((enum prof_counter)1000));
    CU_ASSERT_STRING_EQUAL(prof_error_text(PROF_NO_MEMORY), "out of memory");
    CU_ASSERT_STRING_EQUAL(prof_error_text((enum prof_error)1000), "unknown error");
}

SUITE(TEST(a_refusal_leaves_no_key_behind), TEST(bad_options_are_refused),
      TEST(bad_code_is_refused_and_evicts_nothing), TEST(missing_arguments_are_refused),
      TEST(each_thread_has_its_own_message), TEST(starts_and_stops_out_of_turn_are_refused),
      TEST(lists_have_names_and_ends))
