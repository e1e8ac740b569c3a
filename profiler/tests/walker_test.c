/* The walker and the resolver together, on hand-built stacks. */
#include "suite.h"

#include "fake_vm.h"

#include <stdlib.h>

static struct vm vm;

#define COUNTED(counter, count) CU_ASSERT_EQUAL(prof_counter(vm.isolate, counter), count)

static void begin(struct prof_options options)
{
    CU_ASSERT_FATAL(vm_open(&vm, options));
    CU_ASSERT_FATAL(prof_profile_start(vm.isolate, "p", NULL) == PROF_OK);
}

static void begin_in_b_under_a(struct prof_options options)
{
    begin(options);
    vm_enter(&vm);
    vm_call(&vm, A);
    vm_call(&vm, B);
}

static void outside_managed_code_there_are_only_states(void)
{
    begin((struct prof_options){0});
    SAMPLES_AS("(program)");
    prof_thread_set_idle(vm.thread, true);
    SAMPLES_AS("(idle)");
    vm_enter(&vm);
    SAMPLES_AS("(idle)");
    vm_call(&vm, A);
    SAMPLES_AS("a");
    prof_thread_set_idle(vm.thread, true);
    COUNTED(PROF_IDLE_IGNORED, 1);
    vm.state = VM_GC;
    SAMPLES_AS("(garbage collector)");
    COUNTED(PROF_WALK_NONE, 3);
    vm_close(&vm);
}

static void a_leaf_with_no_frame_keeps_its_caller(void)
{
    begin_in_b_under_a((struct prof_options){0});
    vm_jump_in(&vm, C);
    SAMPLES_AS("c b a");
    vm_push(&vm, vm.registers.fp);
    vm.registers.pc = C + AT_PUSHED;
    SAMPLES_AS("c b a");
    COUNTED(PROF_CALLERS_RECOVERED, 2);
    vm_close(&vm);
}

static void the_invocation_stub_need_not_be_known(void)
{
    begin((struct prof_options){0});
    prof_code_freed(vm.isolate, STUB);
    vm_enter(&vm);
    vm_jump_in(&vm, A);
    SAMPLES_AS("a");
    vm_close(&vm);
}

static void re_entry_steps_over_c_frames(void)
{
    begin_in_b_under_a((struct prof_options){0});
    vm_exit(&vm, N);
    vm_call(&vm, N);
    vm.registers.fp = 0xbad;
    SAMPLES_AS("n b a");
    uintptr_t exit_fp = vm.exit_fp;
    vm_enter(&vm);
    vm.exit_fp = exit_fp; /* not cleared yet */
    SAMPLES_AS("n b a");
    vm.exit_fp = 0;
    vm_call(&vm, C);
    SAMPLES_AS("c n b a");
    vm_exit(&vm, 0);
    SAMPLES_AS("c n b a");
    COUNTED(PROF_WALK_EXIT, 2);
    COUNTED(PROF_WALK_MANAGED, 2);
    vm_close(&vm);
}

static void the_native_walker_shows_c_frames_once(void)
{
    begin_in_b_under_a((struct prof_options){.walker = PROF_WALKER_NATIVE});
    vm_exit(&vm, N);
    SAMPLES_AS("n b a");
    vm_jump_in(&vm, N);
    SAMPLES_AS("n b a");
    vm.registers.pc = STUB + AT_BODY;
    vm_call(&vm, N);
    vm_call(&vm, M);
    SAMPLES_AS("m n b a");
    uintptr_t *link = (uintptr_t *)vm.registers.fp;
    vm_enter(&vm);
    vm_call(&vm, C);
    SAMPLES_AS("c m n b a");
    *link = 0;
    SAMPLES_AS("c m n ...");
    COUNTED(PROF_WALK_NATIVE, 5);
    vm_close(&vm);
}

static void an_anchor_stands_in_for_the_registers(void)
{
    begin_in_b_under_a((struct prof_options){0});
    vm.state = VM_REBUILDING;
    SAMPLES_AS("b ...");
    vm.anchor[2] = vm.registers.fp;
    vm.anchor[1] = B + AT_BODY;
    vm.anchor[0] = N + AT_ENTRY;
    vm.registers.pc = vm.registers.fp = NOWHERE;
    SAMPLES_AS("n b a");
    COUNTED(PROF_WALK_PC_ONLY, 1);
    COUNTED(PROF_WALK_ANCHOR, 1);
    vm_close(&vm);
}

static void what_cannot_be_trusted_is_cut_and_flagged(void)
{
    begin_in_b_under_a((struct prof_options){0});
    vm.registers.pc = B + AT_JUNK;
    SAMPLES_AS("b ...");
    vm_call(&vm, C);
    SAMPLES_AS("c b ...");
    COUNTED(PROF_CUT_FRAME, 2);
    prof_code_freed(vm.isolate, B);
    SAMPLES_AS("c ...");
    COUNTED(PROF_CUT_UNRESOLVED, 1);
    vm.registers.pc = NOWHERE;
    SAMPLES_AS("lost_unresolved");
    vm.registers.pc = STUB + AT_JUNK;
    SAMPLES_AS("lost_unwalkable");
    vm_close(&vm);
}

static void bad_registers_leave_the_pc(void)
{
    begin_in_b_under_a((struct prof_options){0});
    vm.registers.fp++;
    SAMPLES_AS("b ...");
    vm.registers.fp = vm.registers.sp - 8;
    SAMPLES_AS("b ...");
    vm.registers.fp = vm.registers.sp;
    vm.registers.sp = 8;
    SAMPLES_AS("b ...");
    COUNTED(PROF_BAD_REGISTERS, 3);
    vm_close(&vm);
}

static void depth_is_cut_one_past_the_limit(void)
{
    begin_in_b_under_a((struct prof_options){.max_depth = 3});
    vm_call(&vm, C);
    vm_call(&vm, STUB);
    SAMPLES_AS("c b a");
    vm_call(&vm, A);
    SAMPLES_AS("a c b ...");
    for (int i = 0; i < 50; i++)
        vm_call(&vm, B);
    SAMPLES_AS("b b b ...");
    COUNTED(PROF_CUT_DEPTH, 2);
    vm_close(&vm);
}

static void inlined_frames_expand_at_the_leaf_and_in_callers(void)
{
    static const struct prof_inlined inlined[] = {{.function.name = "x"},
                                                  {.function.name = "y", .caller_id = 1}};
    static const struct prof_line_row rows[] = {{.offset = AT_BODY, .line = 1, .inline_id = 2},
                                                {.offset = AT_BODY + 1, .line = 2, .inline_id = 0}};
    struct prof_code code = vm_code("b", B);

    code.inlined = inlined;
    code.inlined_count = 2;
    code.line_rows = rows;
    code.line_row_count = 2;
    begin_in_b_under_a((struct prof_options){0});
    CU_ASSERT_EQUAL(prof_code_created(vm.isolate, &code), PROF_OK);
    SAMPLES_AS("y x b a");
    vm_call(&vm, C); /* the last instruction of y */
    SAMPLES_AS("c y x b a");
    vm_close(&vm);
}

static uintptr_t junk(unsigned *seed)
{
    uintptr_t pick = (uintptr_t)rand_r(seed);

    if (pick % 4 == 0)
        return pick % 3 ? UINTPTR_MAX - pick % 32 : 0;
    return (uintptr_t)(vm.stack + VM_STACK_WORDS + 2) - pick / 4 % 64 * 4;
}

/* Whatever a frame's links hold, the walk ends, stays in the stack and names the right leaf. */
static void corrupt_words_never_lose_the_leaf(void)
{
    unsigned seed = 1, wrong_leaves = 0;

    begin_in_b_under_a((struct prof_options){.walker = PROF_WALKER_NATIVE});
    vm_exit(&vm, N);
    vm_call(&vm, N);
    vm_enter(&vm);
    vm_call(&vm, C);
    uintptr_t *live = (uintptr_t *)vm.registers.sp;
    for (int round = 0; round < 20000; round++) {
        uintptr_t *word = live + rand_r(&seed) % (vm.stack + VM_STACK_WORDS - live);
        if (round % 8 == 0)
            word = &vm.registers.fp;
        uintptr_t saved = *word;

        *word = junk(&seed);
        vm_tick(&vm);
        wrong_leaves += vm_samples(&vm)[0] != 'c';
        *word = saved;
    }
    CU_ASSERT_EQUAL(wrong_leaves, 0);
    CU_ASSERT(prof_counter(vm.isolate, PROF_CUT_FRAME) > 0);
    SAMPLES_AS("c n b a");
    vm_close(&vm);
}

static void dump_again(void *data, const struct prof_sample *dump)
{
    CU_ASSERT_EQUAL(prof_dump_stack(vm.thread, NULL, PROF_WALKER_AUTO, vm_note, data), PROF_BUSY);
    vm_note(data, dump);
}

static void a_dump_refuses_re_entry_and_works_again(void)
{
    begin_in_b_under_a((struct prof_options){0});
    vm_exit(&vm, N);
    vm_call(&vm, N);
    vm_call(&vm, M);
    prof_dump_stack(vm.thread, NULL, PROF_WALKER_AUTO, dump_again, &vm);
    prof_dump_stack(vm.thread, &vm.registers, PROF_WALKER_NATIVE, dump_again, &vm);
    prof_dump_stack(vm.thread, &vm.registers, PROF_WALKER_PC_ONLY, dump_again, &vm);
    CU_ASSERT_STRING_EQUAL(vm_samples(&vm), "n b a; m n b a; m ...");
    COUNTED(PROF_DUMPS_REFUSED, 3);
    COUNTED(PROF_WALK_EXIT, 0);
    vm_close(&vm);
}

SUITE(TEST(outside_managed_code_there_are_only_states), TEST(a_leaf_with_no_frame_keeps_its_caller),
      TEST(the_invocation_stub_need_not_be_known), TEST(re_entry_steps_over_c_frames),
      TEST(the_native_walker_shows_c_frames_once), TEST(an_anchor_stands_in_for_the_registers),
      TEST(what_cannot_be_trusted_is_cut_and_flagged), TEST(bad_registers_leave_the_pc),
      TEST(depth_is_cut_one_past_the_limit), TEST(inlined_frames_expand_at_the_leaf_and_in_callers),
      TEST(corrupt_words_never_lose_the_leaf), TEST(a_dump_refuses_re_entry_and_works_again))
