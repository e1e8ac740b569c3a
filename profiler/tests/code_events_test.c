#include "suite.h"

#include "fake_vm.h"
#include "isolate.h"

static struct vm vm;

static void begin_in_a(void)
{
    CU_ASSERT_FATAL(vm_open(&vm, (struct prof_options){0}));
    CU_ASSERT_FATAL(prof_profile_start(vm.isolate, "p", NULL) == PROF_OK);
    vm_enter(&vm);
    vm_call(&vm, A);
}

static void compile(const char *name, uintptr_t start)
{
    struct prof_code code = vm_code(name, start);

    prof_code_created(vm.isolate, &code);
}

static void each_tick_sees_the_code_of_its_moment(void)
{
    begin_in_a();
    vm_tick(&vm);
    prof_code_moved(vm.isolate, A, NOWHERE, 1);
    vm_tick(&vm);
    prof_code_copied(vm.isolate, B, A, 1);
    prof_code_freed(vm.isolate, B);
    vm_tick(&vm);
    compile("new", A - 1);
    vm_tick(&vm);
    prof_code_freed(vm.isolate, A); /* not the start of any code */
    vm_tick(&vm);
    prof_code_moved(vm.isolate, NOWHERE, A, 1);
    vm_tick(&vm);
    CU_ASSERT_STRING_EQUAL(vm_samples(&vm), "a; lost_unresolved; b; new; new; a");
    CU_ASSERT_EQUAL(prof_counter(vm.isolate, PROF_CODE_MOVED), 3);
    CU_ASSERT_EQUAL(prof_counter(vm.isolate, PROF_CODE_FREED), 1);
    CU_ASSERT_EQUAL(prof_counter(vm.isolate, PROF_CODE_EVICTED), 2);
    vm_close(&vm);
}

static void unknown_code_evicts_where_it_lands(void)
{
    begin_in_a();
    vm_tick(&vm);
    prof_code_copied(vm.isolate, NOWHERE, A - 8, 16);
    vm_tick(&vm);
    CU_ASSERT_STRING_EQUAL(vm_samples(&vm), "a; lost_unresolved");
    vm_close(&vm);
}

static void a_function_compiled_again_keeps_its_node_and_its_bailout(void)
{
    struct prof_profile *profile;
    struct prof_node node;

    begin_in_a();
    vm_tick(&vm);
    prof_code_bailed_out(vm.isolate, A, "too big");
    prof_code_bailed_out(vm.isolate, NOWHERE, "ignored");
    prof_code_freed(vm.isolate, A);
    prof_isolate_flush(vm.isolate);
    compile("a", A);
    vm_tick(&vm);
    CU_ASSERT_FATAL(prof_profile_stop(vm.isolate, "p", &profile) == PROF_OK);
    prof_code_bailed_out(vm.isolate, A, "too late");
    vm_close(&vm);

    prof_profile_node(profile, 1, &node);
    CU_ASSERT_EQUAL(node.hits, 2);
    CU_ASSERT_STRING_EQUAL(node.function->name, "a");
    CU_ASSERT_STRING_EQUAL(node.function->bailout, "too big");
    prof_profile_free(profile);
}

static void churn_leaves_nothing_behind(void)
{
    begin_in_a();
    size_t functions = vm.isolate->functions.table.count;
    for (int32_t round = 0; round < 50000; round++) {
        struct prof_code code = vm_code("brief", NOWHERE);

        code.function.line = round;
        prof_code_created(vm.isolate, &code);
        prof_code_freed(vm.isolate, NOWHERE);
    }
    CU_ASSERT(vm.isolate->code_queue.count < 5000);
    prof_isolate_flush(vm.isolate);
    CU_ASSERT_EQUAL(vm.isolate->functions.table.count, functions);
    vm_close(&vm);
}

static void deferred_ticks_wait_until_the_ring_is_full(void)
{
    begin_in_a();
    prof_isolate_defer(vm.isolate, true);
    for (int i = 0; i < 70; i++)
        vm_tick(&vm);
    CU_ASSERT_STRING_EQUAL(vm_samples(&vm), "");
    CU_ASSERT_EQUAL(prof_counter(vm.isolate, PROF_LOST_RING_FULL), 6);
    prof_thread_detach(vm.thread);
    vm.thread = NULL;
    CU_ASSERT_EQUAL(prof_counter(vm.isolate, PROF_RESOLVED), 64);

    uint64_t strays = prof_counter(NULL, PROF_LOST_STRAY);
    vm_tick(&vm);
    CU_ASSERT_EQUAL(prof_counter(NULL, PROF_LOST_STRAY), strays + 1);
    vm_close(&vm);
}

SUITE(TEST(unknown_code_evicts_where_it_lands), TEST(each_tick_sees_the_code_of_its_moment),
      TEST(a_function_compiled_again_keeps_its_node_and_its_bailout),
      TEST(churn_leaves_nothing_behind), TEST(deferred_ticks_wait_until_the_ring_is_full))
