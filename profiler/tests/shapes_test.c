/* Frame rules, interpreted frames and coroutines, on hand-built stacks. */
#include "suite.h"

#include "../src/thread.h"
#include "fake_vm.h"

#include <string.h>

enum {
    SIZED = 0x7000, /* it saves fp, and then has one local */
    LOOP = 0x8000,  /* a dispatch loop, which interprets from AT_BODY on */
    DATA = 0xda7a,
    PLENTY = 4096,
};

static struct vm vm;
static struct prof_own_frame own[16]; /* innermost first, until one with no address */
static enum prof_supplied own_end;

static enum prof_supplied supply(void *data, struct prof_own_frames *frames, bool in_handler)
{
    (void)data, (void)in_handler;
    for (size_t i = 0; i < 16 && own[i].address && prof_add_frame(frames, &own[i]); i++)
        continue;
    return own_end;
}

static void announce(const char *name, uintptr_t start, enum prof_kind kind,
                     struct prof_frame_row body)
{
    struct prof_frame_row rows[] = {{.rule = PROF_FRAME_ABSENT}, body};
    struct prof_code code = vm_code(name, start);

    code.function.kind = kind;
    code.frame_rows = rows;
    code.frame_row_count = 2;
    CU_ASSERT_EQUAL(prof_code_created(vm.isolate, &code), PROF_OK);
}

static void begin(struct prof_options options, prof_supply_fn *supply_frames)
{
    CU_ASSERT_FATAL(vm_open(&vm, options));
    vm.thread->stack.fields.supply_frames = supply_frames;
    memset(own, 0, sizeof own);
    own_end = PROF_SUPPLIED_ALL;
    announce("sized", SIZED, PROF_FUNCTION,
             (struct prof_frame_row){AT_BODY, PROF_FRAME_SIZED, 16, .fp_offset = 8});
    announce("loop", LOOP, PROF_HIDDEN, (struct prof_frame_row){AT_BODY, .interprets = true});
    CU_ASSERT_FATAL(prof_profile_start(vm.isolate, "p", NULL) == PROF_OK);
    vm_enter(&vm);
}

static void call_sized(void)
{
    vm_call(&vm, SIZED);
    vm_push(&vm, A + AT_BODY);
    vm.registers.fp = DATA;
}

static void rules_lead_through_code_with_and_without_a_frame_pointer(void)
{
    begin((struct prof_options){.stack_bytes = PLENTY}, NULL);
    vm_call(&vm, A);
    call_sized();
    call_sized();
    SAMPLES_AS("sized sized a");
    vm_jump_in(&vm, B);
    SAMPLES_AS("b sized sized a");
    vm_push(&vm, DATA);
    vm.registers.pc = B + AT_PUSHED;
    SAMPLES_AS("b sized sized a");
    vm.registers.fp = vm.registers.sp;
    vm.registers.pc = B + AT_JUNK;
    SAMPLES_AS("b ...");
    vm.registers.pc = B + AT_BODY;
    vm.anchor[0] = M;
    vm.anchor[1] = B + AT_BODY;
    vm.anchor[2] = vm.registers.fp;
    SAMPLES_AS("m b sized sized a");
    vm.anchor[0] = 0;
    vm_exit(&vm, N);
    SAMPLES_AS("n b sized sized a");
    vm_close(&vm);
}

static void frame_pointers_alone_stop_at_such_code(void)
{
    begin((struct prof_options){0}, NULL);
    vm_call(&vm, A);
    call_sized();
    vm_call(&vm, B);
    SAMPLES_AS("b sized ...");
    vm_call(&vm, LOOP);
    vm_call(&vm, C);
    SAMPLES_AS("c ...");
    vm_close(&vm);
}

static void a_walk_ends_where_the_copy_does(void)
{
    begin((struct prof_options){.stack_bytes = 47}, NULL); /* rounded up to two frames */
    for (int i = 0; i < 5; i++)
        call_sized();
    SAMPLES_AS("sized sized sized ...");
    vm_close(&vm);
}

static void a_dispatch_loop_shows_the_bytecode_in_its_slots(void)
{
    begin((struct prof_options){.stack_bytes = PLENTY,
                                .layout = {.bytecode = -8, .bytecode_offset = -16}},
          NULL);
    vm_call(&vm, LOOP);
    vm_push(&vm, A);
    vm_push(&vm, B - A);
    SAMPLES_AS("b");
    vm_jump_in(&vm, LOOP);
    SAMPLES_AS("b");
    vm_close(&vm);
}

static void own_frames_stand_in_for_the_loop_that_runs_them(void)
{
    begin((struct prof_options){.stack_bytes = PLENTY}, supply);
    vm_call(&vm, LOOP);
    own[2] = (struct prof_own_frame){.address = B, .fp = vm.registers.fp};
    own[3] = (struct prof_own_frame){.address = A, .fp = vm.registers.fp};
    call_sized();
    vm_call(&vm, LOOP);
    own[0] = own[1] = (struct prof_own_frame){.address = C, .fp = DATA}; /* of no frame here */
    SAMPLES_AS("sized b a");
    own[1].fp = vm.registers.fp;
    SAMPLES_AS("c sized b a");
    own_end = PROF_SUPPLIED_SOME;
    SAMPLES_AS("c sized b a ...");
    vm_close(&vm);
}

static void own_frames_alone_may_be_the_whole_stack(void)
{
    begin((struct prof_options){.max_depth = 2}, supply);
    SAMPLES_AS("(program)");
    own[0].address = B;
    own[1].address = A;
    SAMPLES_AS("b a");
    for (size_t i = 2; i < 16; i++)
        own[i].address = C;
    SAMPLES_AS("b a ...");
    vm_close(&vm);
}

static void check_a_switch(uint32_t stack_bytes)
{
    static uintptr_t stack[64];
    struct prof_coroutine coroutine = {.stack_low = (uintptr_t)stack,
                                       .stack_high = (uintptr_t)(stack + 64)};

    begin((struct prof_options){.stack_bytes = stack_bytes}, NULL);
    vm_call(&vm, A);
    vm_call(&vm, STUB);

    struct vm resumer = vm;

    prof_coroutine_entering(vm.thread, &coroutine, vm.registers.fp);
    vm.entry_fp = vm.registers.fp = 0;
    SAMPLES_AS("a");
    vm.registers.sp = coroutine.stack_high - sizeof *stack;
    SAMPLES_AS("a");
    vm_enter(&vm);
    vm_call(&vm, B);
    SAMPLES_AS("b a");
    vm.registers.sp = resumer.registers.sp;
    SAMPLES_AS("a");
    vm = resumer;
    prof_coroutine_left(vm.thread);
    vm_call(&vm, C);
    SAMPLES_AS("c a");
    vm_close(&vm);
}

static void a_coroutine_stands_on_its_resumer_while_sp_is_on_its_stack(void)
{
    check_a_switch(0);
    check_a_switch(PLENTY);
}

static void a_chain_of_coroutines_that_comes_round_is_cut(void)
{
    struct prof_coroutine coroutine = {0};

    begin((struct prof_options){0}, NULL);
    vm.entry_fp = 0;
    prof_coroutine_entering(vm.thread, &coroutine, 0);
    prof_coroutine_entering(vm.thread, &coroutine, 0);
    SAMPLES_AS("lost_unwalkable");
    vm_close(&vm);
}

SUITE(TEST(a_chain_of_coroutines_that_comes_round_is_cut),
      TEST(rules_lead_through_code_with_and_without_a_frame_pointer),
      TEST(frame_pointers_alone_stop_at_such_code), TEST(a_walk_ends_where_the_copy_does),
      TEST(a_dispatch_loop_shows_the_bytecode_in_its_slots),
      TEST(own_frames_stand_in_for_the_loop_that_runs_them),
      TEST(own_frames_alone_may_be_the_whole_stack),
      TEST(a_coroutine_stands_on_its_resumer_while_sp_is_on_its_stack))
