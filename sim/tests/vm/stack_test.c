/* The truth, and the stack in memory, which is kept apart from it and must agree. */
#include "bare_vm.h"

static struct sim_text seen;
static uint32_t last_stack;
static unsigned walks;

static void add_stack(uint32_t id)
{
    const struct sim_stack *stack = true_stack(id);

    if (id == SIM_EMPTY_STACK)
        return;
    add_stack(stack->caller);
    sim_text_printf(&seen, "%c%s", stack->inlined ? '+' : '/', stack->routine->name);
}

static void note_truth(struct sim_vm_thread *thread)
{
    if (thread->truth.stack == last_stack)
        return;
    last_stack = thread->truth.stack;
    add_stack(last_stack);
    sim_text_add(&seen, last_stack == SIM_EMPTY_STACK ? "." : " ");
}

/* In `expected`, "/" comes before a frame and "+" before an inlined function. */
static void assert_truths(const char *scenario, const char *expected)
{
    run_bare(scenario, (struct watchers){.step = note_truth});
    assert_text(sim_text_string(&seen), expected);
    sim_text_free(&seen);
}

static void inlined_functions_come_and_go(void)
{
    assert_truths("functions: {a: [{call: b}, {work: 1ms}], b: [{call: c}, {call: d}, {work: 1ms}],"
                  " c: [], d: []}\n"
                  "isolates: {app: [{optimize: a, inline: [b, c]}, {call: a}]}",
                  "/a /a+b /a+b+c /a+b /a+b/d /a+b /a .");
}

static void a_deopt_keeps_the_functions_and_gives_them_frames(void)
{
    assert_truths("functions: {a: [{call: b}], b: [{deopt: reason}]}\n"
                  "isolates: {app: [{optimize: a, inline: [b]}, {call: a}]}",
                  "/a /a+b /a/b /a .");
}

static void a_tail_call_replaces_and_a_throw_leaves_several(void)
{
    assert_truths("functions: {a: [{try: [{call: b}]}], b: [{call: c, tail: true}],"
                  " c: [{native: n, do: [{throw: error}]}]}\n"
                  "isolates: {app: [{call: a}]}",
                  "/a /a/b /a/c /a/c/n /a .");
}

static bool has_built_its_frame(const struct sim_code *code, uintptr_t pc)
{
    size_t row = code->frame_row_count - 1;

    while (code->frame_rows[row].offset > pc - code->start)
        row--;
    return code->frame_rows[row].rule == SIM_FRAME_BUILT;
}

/* Takes the true frame that this code stands for, with what is inlined in it, off the stack. */
static uint32_t match(const struct sim_code *code, uint32_t stack)
{
    if (code->function.kind == SIM_CODE_HIDDEN)
        return stack;
    while (true_stack(stack)->inlined)
        stack = true_stack(stack)->caller;
    assert_text(code->function.name, stack ? true_stack(stack)->routine->name : "");
    return true_stack(stack)->caller;
}

/* A plain walk along the frame pointers, which ends in the thread's script. */
static void walk(struct sim_vm_thread *thread)
{
    const struct sim_code *code = live_code_at(thread->cpu->pc);
    const uintptr_t *fp = (const uintptr_t *)thread->cpu->fp;
    uint32_t stack = thread->truth.stack;

    if (!code || code->function.kind == SIM_CODE_HIDDEN ||
        !has_built_its_frame(code, thread->cpu->pc) || thread->published.state == SIM_STATE_DEOPT ||
        thread->published.state == SIM_STATE_UNWINDING)
        return;
    for (; code; fp = (const uintptr_t *)fp[0]) {
        CU_ASSERT((uintptr_t)fp >= thread->cpu->sp && fp[0] > (uintptr_t)fp);
        stack = match(code, stack);
        code = live_code_at(fp[1] - 1);
        /* It follows `call rcx` or `call rbx`, or the nop before a lazy deopt's exit. */
        if (code)
            CU_ASSERT(((const uint8_t *)fp[1])[-2] == 0xff || ((const uint8_t *)fp[1])[-1] == 0x90);
    }
    CU_ASSERT_EQUAL(stack, SIM_EMPTY_STACK);
    walks++;
}

static void return_addresses_lie_in_the_true_callers_at_every_step(void)
{
    run_bare("functions:\n"
             "  main: [{call: a, depth: 2}, {optimize: main, inline: [b], osr: true}, {call: b}]\n"
             "  a: [{try: [{call: b}, {call: fail}]}, {work: 1ms}]\n"
             "  b: [{native: n, do: [{call: c}]}, {deopt: eager}, {call: c}]\n"
             "  c: [{move: a}, {move: c}, {free: b}, {deopt: lazy, of: a}, {call: d, tail: true}]\n"
             "  d: [{move: main}]\n"
             "  fail: [{native: n, do: [{throw: error}]}]\n"
             "isolates: {app: [{optimize: a, inline: [b]}, {call: main}]}",
             (struct watchers){.step = walk});
    /* c alone runs 4 times, with 8 steps in its frame. */
    CU_ASSERT(walks > 4 * 8);
}

SUITE(TEST(inlined_functions_come_and_go), TEST(a_deopt_keeps_the_functions_and_gives_them_frames),
      TEST(a_tail_call_replaces_and_a_throw_leaves_several),
      TEST(return_addresses_lie_in_the_true_callers_at_every_step))
