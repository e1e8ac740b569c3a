#include "suite.h"

#include "fake_vm.h"

#include <stdio.h>

#define REFUSED(call) CU_ASSERT_EQUAL(call, PROF_INVALID)

static struct vm vm;

static void bad_options_are_refused(void)
{
    static const struct prof_options bad[] = {{.layout.exit_callee = -4},
                                              {.interval_ns = UINT64_MAX},
                                              {.walker = PROF_WALKER_PC_ONLY + 1},
                                              {.max_depth = UINT32_MAX},
                                              {.ring_ticks = UINT32_MAX}};
    struct prof_isolate *isolate = NULL;

    for (size_t i = 0; i < sizeof bad / sizeof bad[0]; i++)
        REFUSED(prof_isolate_create(&bad[i], &isolate));
    REFUSED(prof_isolate_create(NULL, &isolate));
    CU_ASSERT_PTR_NULL(isolate);
}

static void bad_code_is_refused_and_evicts_nothing(void)
{
    static const struct prof_frame_row unsorted[] = {{.offset = 2}, {.offset = 1}};
    static const struct prof_frame_row no_rule = {.rule = PROF_FRAME_SIZED + 1};
    static const struct prof_line_row no_inlinee = {.inline_id = 1};
    static const struct prof_inlined own_caller = {.function.name = "f", .caller_id = 1};
    static const struct prof_deopt_point no_frames = {.depth = 1};
#define CODE .start = A, .size = 1, .function.name = "f"
    static const struct prof_code bad[] = {
        {.start = A, .size = 0, .function.name = "f"},
        {.start = A, .size = SIZE_MAX, .function.name = "f"},
        {.start = A, .size = 1},
        {CODE, .line_row_count = 1},
        {CODE, .frame_rows = unsorted, .frame_row_count = 2},
        {CODE, .frame_rows = &no_rule, .frame_row_count = 1},
        {CODE, .line_rows = &no_inlinee, .line_row_count = 1},
        {CODE, .inlined = &own_caller, .inlined_count = 1},
        {CODE, .deopt_points = &no_frames, .deopt_point_count = 1},
    };

    CU_ASSERT_FATAL(vm_open(&vm, (struct prof_options){0}));
    for (size_t i = 0; i < sizeof bad / sizeof bad[0]; i++)
        REFUSED(prof_code_created(vm.isolate, &bad[i]));
    CU_ASSERT_EQUAL(prof_counter(vm.isolate, PROF_CODE_EVICTED), 0);
    vm_close(&vm);
}

static void missing_arguments_are_refused(void)
{
    struct prof_thread *again;

    CU_ASSERT_FATAL(vm_open(&vm, (struct prof_options){0}));
    REFUSED(prof_thread_attach(vm.isolate, NULL, &again));
    REFUSED(prof_thread_attach(vm.isolate, &(struct prof_thread_fields){0}, &again));
    REFUSED(prof_profile_start(vm.isolate, NULL, NULL));
    REFUSED(prof_profile_stop(vm.isolate, "p", NULL));
    REFUSED(prof_log_start(vm.isolate, NULL, NULL));
    REFUSED(prof_code_bailed_out(vm.isolate, A, NULL));
    REFUSED(prof_sample_now(NULL, NULL));
    REFUSED(prof_sample_allocation(vm.thread, NULL, NULL, 1));
    REFUSED(prof_code_deoptimized(vm.thread, NULL, NOWHERE, 0, "why"));
    REFUSED(prof_dump_stack(vm.thread, NULL, PROF_WALKER_AUTO, NULL, NULL));
    vm_close(&vm);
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

SUITE(TEST(bad_options_are_refused), TEST(bad_code_is_refused_and_evicts_nothing),
      TEST(missing_arguments_are_refused), TEST(starts_and_stops_out_of_turn_are_refused),
      TEST(lists_have_names_and_ends))
