/* Frames that the VM supplies, under real signals. Nothing here depends on when ticks fall. */
#include "suite.h"

#include "fake_vm.h"

static struct vm vm; /* only its isolate, its thread and its record of samples */
static enum prof_supplied in_handler_answer, later_answer;
static const char *second_name;

/* Its one buffer shows that names are copied at once. */
static enum prof_supplied supply(void *data, struct prof_own_frames *frames, bool in_handler)
{
    char name[] = "a";
    struct prof_function function = {.name = name};
    struct prof_own_frame frame = {.function = &function, .line = 7};

    (void)data;
    prof_add_frame(frames, &frame);
    if (in_handler)
        return in_handler_answer;
    name[0] = 'b';
    function.kind = PROF_HIDDEN;
    prof_add_frame(frames, &frame);
    function = (struct prof_function){.name = second_name};
    prof_add_frame(frames, &frame);
    function.name = name;
    prof_add_frame(frames, &frame);
    return later_answer;
}

static uint64_t count(enum prof_counter counter)
{
    return prof_counter(vm.isolate, counter);
}

static void open_vm(enum prof_supplied answer)
{
    vm = (struct vm){0};
    in_handler_answer = answer;
    later_answer = PROF_SUPPLIED_ALL;
    second_name = "c";
    CU_ASSERT_FATAL(
        prof_isolate_create(&(struct prof_options){.interval_ns = 100000, .ring_ticks = 2},
                            &vm.isolate) == PROF_OK);
    CU_ASSERT_FATAL(prof_thread_attach(vm.isolate,
                                       &(struct prof_thread_fields){.supply_frames = supply},
                                       &vm.thread) == PROF_OK);
}

static void close_vm(void)
{
    prof_thread_detach(vm.thread);
    CU_ASSERT_EQUAL(count(PROF_QUEUED), count(PROF_RESOLVED) + count(PROF_LOST_UNWALKABLE));
    prof_isolate_destroy(vm.isolate);
}

static void await_ticks(uint64_t more)
{
    for (uint64_t goal = count(PROF_QUEUED) + more; count(PROF_QUEUED) < goal;)
        continue;
}

static const char *dump(void)
{
    prof_dump_stack(vm.thread, NULL, PROF_WALKER_AUTO, vm_note, &vm);
    return vm_samples(&vm);
}

static void named_frames_are_shown_hidden_or_cut(void)
{
    open_vm(PROF_SUPPLIED_LATER);
    CU_ASSERT_STRING_EQUAL(dump(), "a c b");
    later_answer = PROF_SUPPLIED_LATER;
    CU_ASSERT_STRING_EQUAL(dump(), "a c b ...");
    later_answer = PROF_SUPPLIED_ALL;
    second_name = NULL;
    CU_ASSERT_STRING_EQUAL(dump(), "a ...");
    close_vm();
}

static void a_name_is_refused_in_the_handler(void)
{
    open_vm(PROF_SUPPLIED_ALL);
    prof_profile_start(vm.isolate, "p", NULL);
    await_ticks(2);
    prof_isolate_flush(vm.isolate);
    CU_ASSERT(count(PROF_LOST_UNWALKABLE) >= 2 && count(PROF_RESOLVED) == 0);
    close_vm();
}

static void a_safepoint_takes_more_ticks_than_the_ring_holds_and_keeps_their_times(void)
{
    struct prof_profile *profile;
    struct prof_cursor cursor = {0};
    struct prof_node leaf;

    open_vm(PROF_SUPPLIED_LATER);
    prof_profile_start(vm.isolate, "p",
                       &(struct prof_profile_options){.max_samples = PROF_ALL_SAMPLES});
    await_ticks(10);
    CU_ASSERT_EQUAL(count(PROF_RESOLVED), 0);
    prof_thread_safepoint(vm.thread, NULL);
    await_ticks(3);
    CU_ASSERT_FATAL(prof_profile_stop(vm.isolate, "p", &profile) == PROF_OK);
    prof_profile_node(profile, 3, &leaf);
    CU_ASSERT_FATAL(leaf.hits >= 10 && leaf.hits == count(PROF_RESOLVED));
    CU_ASSERT(strcmp(leaf.function->name, "a") == 0 && leaf.lines[0].line == 7);
    CU_ASSERT(count(PROF_LOST_UNWALKABLE) >= 3);
    prof_profile_next_sample(profile, &cursor);
    uint64_t first_ns = cursor.time_ns;
    while (prof_profile_next_sample(profile, &cursor))
        continue;
    CU_ASSERT(cursor.time_ns > first_ns);
    prof_profile_free(profile);
    close_vm();
}

SUITE(TEST(named_frames_are_shown_hidden_or_cut), TEST(a_name_is_refused_in_the_handler),
      TEST(a_safepoint_takes_more_ticks_than_the_ring_holds_and_keeps_their_times))
