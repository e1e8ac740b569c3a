#include "suite.h"

#include "fake_vm.h"
#include "isolate.h"

static struct vm vm;

static void begin_in_a(struct prof_options isolate_options, struct prof_profile_options options)
{
    CU_ASSERT_FATAL(vm_open(&vm, isolate_options));
    vm_enter(&vm);
    vm_call(&vm, A);
    options.thread = vm.thread;
    options.registers = &vm.registers;
    CU_ASSERT_FATAL(prof_profile_start(vm.isolate, "p", &options) == PROF_OK);
}

static struct prof_profile *stop(const char *title)
{
    struct prof_profile *profile = NULL;

    CU_ASSERT_FATAL(prof_profile_stop(vm.isolate, title, &profile) == PROF_OK);
    return profile;
}

static struct prof_profile *finish(void)
{
    struct prof_profile *profile = stop("p");

    vm_close(&vm);
    return profile;
}

static struct prof_node expect_node(const struct prof_profile *profile, uint32_t id,
                                    uint32_t parent, const char *name, uint64_t hits)
{
    struct prof_node node;

    CU_ASSERT_FATAL(id < prof_profile_info(profile)->node_count);
    prof_profile_node(profile, id, &node);
    CU_ASSERT_EQUAL(node.parent, parent);
    CU_ASSERT_STRING_EQUAL(node.function->name, name);
    CU_ASSERT_EQUAL(node.hits, hits);
    return node;
}

static void the_tree_follows_the_stacks(void)
{
    begin_in_a((struct prof_options){.max_depth = 2}, (struct prof_profile_options){0});
    vm_call(&vm, B);
    vm_tick(&vm);
    vm_tick(&vm);
    prof_sample_now(vm.thread, &vm.registers);
    vm_call(&vm, C);
    vm_tick(&vm);

    struct prof_profile *profile = finish();
    expect_node(profile, 0, 0, "(root)", 0);
    expect_node(profile, 1, 0, "a", 0);
    struct prof_node b = expect_node(profile, 2, 1, "b", 2);
    CU_ASSERT(b.requests == 1 && b.line_count == 1 && b.lines[0].line == 7 && b.lines[0].hits == 2);
    expect_node(profile, 3, 0, "(truncated)", 0);
    CU_ASSERT_PTR_EQUAL(expect_node(profile, 4, 3, "b", 0).function, b.function);
    expect_node(profile, 5, 4, "c", 1);
    CU_ASSERT_EQUAL(prof_profile_info(profile)->hit_count, 3);
    prof_profile_free(profile);
}

static void each_calling_line_can_have_its_own_node(void)
{
    struct prof_line_row rows[100];
    struct prof_code code = {.start = A, .size = 100, .function.name = "a"};

    for (uint32_t i = 0; i < 100; i++)
        rows[i] = (struct prof_line_row){.offset = i, .line = 100 - (int32_t)i};
    code.line_rows = rows;
    code.line_row_count = 100;
    begin_in_a((struct prof_options){0}, (struct prof_profile_options){.caller_lines = true});
    prof_code_created(vm.isolate, &code);
    struct prof_registers in_a = vm.registers;
    for (uintptr_t round = 0; round < 200; round++) {
        vm.registers = in_a;
        vm.registers.pc = A + round % 100;
        vm_tick(&vm);
        vm_call(&vm, B);
        vm_tick(&vm);
        prof_isolate_flush(vm.isolate);
    }

    struct prof_profile *profile = finish();
    struct prof_node a = expect_node(profile, 1, 0, "a", 200);
    CU_ASSERT_FATAL(a.line_count == 100);
    for (uint32_t i = 0; i < 100; i++) {
        CU_ASSERT(a.lines[i].line == (int32_t)i + 1 && a.lines[i].hits == 2);
        CU_ASSERT_EQUAL(expect_node(profile, 2 + i, 1, "b", 2).call_line, rows[i].line);
    }
    prof_profile_free(profile);
}

static void profiles_have_their_own_interval_and_cap(void)
{
    struct prof_cursor cursor = {0};

    begin_in_a((struct prof_options){0}, (struct prof_profile_options){0});
    vm_tick(&vm);
    struct prof_profile_options thirds = {.interval_ns = 2 * vm.isolate->options.interval_ns + 1,
                                          .max_samples = 2};
    prof_profile_start(vm.isolate, "thirds", &thirds);
    for (vm.tag = 2; vm.tag <= 10; vm.tag++)
        vm_tick(&vm);

    struct prof_profile *profile = stop("thirds");
    const struct prof_profile_info *info = prof_profile_info(profile);
    CU_ASSERT(info->hit_count == 3 && info->tag_hits[9] == 1 && info->state_hits[0] == 3);
    CU_ASSERT(prof_profile_next_sample(profile, &cursor) && cursor.tag == 3 && cursor.node == 1);
    CU_ASSERT(cursor.time_ns >= info->start_ns);
    CU_ASSERT(prof_profile_next_sample(profile, &cursor) && cursor.tag == 6);
    CU_ASSERT(cursor.time_ns <= info->end_ns);
    CU_ASSERT_FALSE(prof_profile_next_sample(profile, &cursor));
    CU_ASSERT_EQUAL(prof_counter(vm.isolate, PROF_SAMPLES_UNLISTED), 1);
    prof_profile_free(profile);
    profile = finish();
    CU_ASSERT_EQUAL(prof_profile_info(profile)->hit_count, 10);
    prof_profile_free(profile);
}

static void each_part_of_a_profile_has_its_own_losses(void)
{
    begin_in_a((struct prof_options){0}, (struct prof_profile_options){0});
    for (int round = 0; round < 50; round++) {
        struct prof_profile *part = NULL;

        for (int i = 0; i < 4; i++) {
            vm.registers.pc = i < 3 ? STUB + AT_JUNK : A + AT_BODY;
            vm_tick(&vm);
        }
        CU_ASSERT_FATAL(prof_profile_take(vm.isolate, "p", &part) == PROF_OK);
        CU_ASSERT_EQUAL(prof_profile_info(part)->hit_count, 1);
        CU_ASSERT_EQUAL(prof_profile_info(part)->lost_count, 3);
        prof_profile_free(part);
    }
    vm_close(&vm);
}

static void listed_samples_are_small_and_never_go_back(void)
{
    struct prof_sample_list list = {0};
    struct prof_cursor cursor = {0};
    static const uint64_t given_ns[] = {1000000, 2000000, 1500000, UINT64_MAX};
    static const uint64_t kept_ns[] = {1000000, 2000000, 2000000, UINT64_MAX};

    for (uint32_t i = 0; i < 4; i++) {
        CU_ASSERT(prof_sample_list_add(&list, given_ns[i], UINT32_MAX >> (24 - 8 * i),
                                       (uint8_t)(i / 2), 0));
        CU_ASSERT(i != 1 || list.size <= 11);
    }
    for (uint32_t i = 0; i < 4; i++) {
        CU_ASSERT(prof_sample_list_next(&list, &cursor) && cursor.time_ns == kept_ns[i]);
        CU_ASSERT(cursor.node == UINT32_MAX >> (24 - 8 * i) && cursor.state == i / 2);
    }
    CU_ASSERT_PTR_NULL(list.grown);
}

static void deopts_and_allocations_mark_their_nodes(void)
{
    static const struct prof_position positions[] = {{1, 10}, {2, 20}, {3, 30}};
    static const struct prof_deopt_point points[] = {
        {.id = 9, .depth = 1, .frames = positions}, {.id = 4, .depth = 2, .frames = positions + 1}};
    struct prof_code code = vm_code("a", A);

    code.deopt_points = points;
    code.deopt_point_count = 2;
    begin_in_a((struct prof_options){0}, (struct prof_profile_options){0});
    prof_code_created(vm.isolate, &code);
    vm_exit(&vm, N);
    for (int i = 0; i < 2; i++) {
        CU_ASSERT_EQUAL(prof_code_deoptimized(vm.thread, NULL, A, 4, "why"), PROF_OK);
        CU_ASSERT_EQUAL(prof_sample_allocation(vm.thread, NULL, "List", 24), PROF_OK);
    }
    CU_ASSERT_EQUAL(prof_code_deoptimized(vm.thread, NULL, A, 5, "why"), PROF_INVALID);
    vm.state = VM_REBUILDING;
    prof_code_deoptimized(vm.thread, NULL, A, 9, "unreached");

    struct prof_profile *profile = finish();
    struct prof_node a = expect_node(profile, 1, 0, "a", 0), n = expect_node(profile, 2, 1, "n", 0);
    CU_ASSERT(a.deopt_count == 1 && a.deopts[0].count == 2 && a.deopts[0].depth == 2 &&
              a.deopts[0].frames[1].position == 30 && strcmp(a.deopts[0].reason, "why") == 0);
    CU_ASSERT(n.allocation_count == 1 && n.allocations[0].bytes == 48);
    CU_ASSERT_EQUAL(expect_node(profile, 4, 3, "a", 0).deopt_count, 1);
    prof_profile_free(profile);
}

SUITE(TEST(the_tree_follows_the_stacks), TEST(each_calling_line_can_have_its_own_node),
      TEST(profiles_have_their_own_interval_and_cap),
      TEST(each_part_of_a_profile_has_its_own_losses),
      TEST(listed_samples_are_small_and_never_go_back),
      TEST(deopts_and_allocations_mark_their_nodes))
