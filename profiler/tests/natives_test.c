/* C functions that only name_native knows, on hand-built stacks. */
#include "suite.h"

#include "fake_vm.h"

/* X and Y keep frame pointers. Of Z nothing is known but its name, and it has no frame. */
enum {
    X = 0x10000,
    Y = 0x20000,
    Z = 0x30000,
    NAMELESS = 0x40000
};

static struct vm vm;
static unsigned questions;

static bool name_native(void *data, uintptr_t address, struct prof_native *native)
{
    static const char *const names[] = {"x", "y", "z", NULL};

    CU_ASSERT_PTR_EQUAL(data, &vm);
    questions++;
    if (address < X)
        return false;
    native->function.name = names[address / X - 1];
    if (address < Z)
        native->rule = address % X == AT_ENTRY ? PROF_FRAME_ABSENT : PROF_FRAME_BUILT;
    return true;
}

static void begin_leaving_a(enum prof_walker walker, uintptr_t callee)
{
    questions = 0;
    CU_ASSERT_FATAL(
        vm_open(&vm, (struct prof_options){.walker = walker, .name_native = name_native}));
    CU_ASSERT_FATAL(prof_profile_start(vm.isolate, "p", NULL) == PROF_OK);
    vm_enter(&vm);
    vm_call(&vm, A);
    vm_exit(&vm, callee);
}

static void a_callee_is_named_once_and_outside_the_handler(void)
{
    begin_leaving_a(PROF_WALKER_AUTO, Z);
    vm_tick(&vm);
    CU_ASSERT_EQUAL(questions, 0);
    SAMPLES_AS("z a; z a");
    vm_enter(&vm);
    vm_call(&vm, B);
    SAMPLES_AS("b z a");
    CU_ASSERT_EQUAL(questions, 1);
    vm_close(&vm);
}

static void reported_code_comes_first(void)
{
    struct prof_code code = vm_code("reported", X);

    begin_leaving_a(PROF_WALKER_AUTO, X);
    SAMPLES_AS("x a");
    CU_ASSERT_EQUAL(prof_code_created(vm.isolate, &code), PROF_OK);
    SAMPLES_AS("reported a");
    vm_close(&vm);
}

static void a_refusal_or_a_bad_answer_is_unresolved(void)
{
    begin_leaving_a(PROF_WALKER_AUTO, NOWHERE);
    SAMPLES_AS("lost_unresolved");
    vm_exit(&vm, NAMELESS);
    SAMPLES_AS("lost_unresolved");
    vm_close(&vm);
}

static void c_frames_show_once_even_in_a_prologue(void)
{
    begin_leaving_a(PROF_WALKER_NATIVE, X);
    vm_jump_in(&vm, X);
    SAMPLES_AS("x a");
    vm.registers.pc = STUB + AT_BODY;
    vm_call(&vm, X);
    SAMPLES_AS("x a");
    vm_call(&vm, Y);
    vm_enter(&vm);
    vm_call(&vm, B);
    SAMPLES_AS("b y x a");
    vm_exit(&vm, X);
    vm_call(&vm, X);
    vm_jump_in(&vm, Y);
    SAMPLES_AS("y x b y x a");
    vm_close(&vm);
}

/* The frame pointers lead from Y straight to the exit frame, and would give "y x a". */
static void a_function_without_a_frame_is_never_skipped(void)
{
    begin_leaving_a(PROF_WALKER_NATIVE, X);
    vm_jump_in(&vm, X);
    vm_jump_in(&vm, Z);
    SAMPLES_AS("z ...");
    vm_jump_in(&vm, Y);
    SAMPLES_AS("y z ...");
    vm.registers.pc = Z + AT_BODY;
    vm_call(&vm, Y);
    SAMPLES_AS("y z ...");
    vm_close(&vm);
}

SUITE(TEST(a_callee_is_named_once_and_outside_the_handler), TEST(reported_code_comes_first),
      TEST(a_refusal_or_a_bad_answer_is_unresolved), TEST(c_frames_show_once_even_in_a_prologue),
      TEST(a_function_without_a_frame_is_never_skipped))
