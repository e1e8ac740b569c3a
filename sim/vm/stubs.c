/* The VM's hidden code, which belongs to no routine and is on no true stack. */
#include "layout.h"

#define OPS(...)                              \
    .ops = (const enum vm_op[]){__VA_ARGS__}, \
    .op_count = sizeof((const enum vm_op[]){__VA_ARGS__}) / sizeof(enum vm_op)

#define EXIT_OPS                                                                                \
    OPS(OP_PUSH_FP, OP_SET_FP, OP_PUSH_CALLEE, OP_RESERVE, OP_PUBLISH_EXIT_FP, OP_SWITCH_STATE, \
        OP_CALL_C, OP_RESTORE_STATE, OP_WITHDRAW_EXIT_FP, OP_RELEASE, OP_POP_FP, OP_RETURN)

/* While a bytecode runs, the pc stands at the loop's first instruction with the same operation. */
#define LOOP_OPS                                                                                   \
    OP_NOP, OP_ACT, OP_CALL, OP_RECURSE, OP_JUMP, OP_RELEASE, OP_POP_FP, OP_TAIL_JUMP, OP_RELEASE, \
        OP_POP_FP, OP_RETURN

struct stub {
    const char *name;
    enum sim_step_kind step;
    enum sim_state state; /* to which it switches */
    uint32_t frame_bytes;
    const enum vm_op *ops;
    size_t op_count;
};

static const struct stub stubs[] = {
    [VM_ENTRY_STUB] = {"(entry stub)", SIM_STEP_ENTRY_FRAME, SIM_STATE_MANAGED, 16,
                       OPS(OP_PUSH_FP, OP_SET_FP, OP_SAVE_EXIT_FP, OP_SAVE_ENTRY_FP,
                           OP_PUBLISH_ENTRY_FP, OP_CLEAR_EXIT_FP, OP_SWITCH_STATE, OP_INVOKE,
                           OP_RESTORE_STATE, OP_RESTORE_EXIT_FP, OP_RESTORE_ENTRY_FP, OP_RELEASE,
                           OP_POP_FP, OP_RETURN)},
    [VM_EXIT_STUB] = {"(exit stub)", SIM_STEP_EXIT_FRAME, SIM_STATE_NATIVE, 16, EXIT_OPS},
    [VM_COLLECTOR_STUB] = {"(collector stub)", SIM_STEP_EXIT_FRAME, SIM_STATE_GC, 16, EXIT_OPS},
    [VM_SWITCH_STUB] = {"(switch stub)", SIM_STEP_SWITCH,
                        OPS(OP_PUSH_FP, OP_SET_FP, OP_SWITCH, OP_POP_FP, OP_RETURN)},
    /* The first switch to it returns past the nop, as if that were a call. */
    [VM_COROUTINE_STUB] = {"(coroutine stub)", SIM_STEP_SWITCH,
                           OPS(OP_NOP, OP_BEGIN_COROUTINE, OP_END_COROUTINE)},
};

static const struct stub loops[] = {
    [SIM_MACHINE_STACK] = {"(interpreter)", .frame_bytes = 32,
                           OPS(OP_PUSH_FP, OP_SET_FP, OP_PUSH_CONTEXT, OP_PUSH_BYTECODE,
                               OP_PUSH_OFFSET, OP_RESERVE, LOOP_OPS)},
    [SIM_OWN_STACK] = {"(interpreter)", .frame_bytes = 16,
                       OPS(OP_PUSH_FP, OP_SET_FP, OP_PUSH_CONTEXT, OP_RESERVE, OP_PUSH_RECORD,
                           OP_POP_RECORD, LOOP_OPS)},
};

static bool is_needed(const struct sim_scenario *scenario, enum vm_stub stub)
{
    if (stub == VM_DISPATCH_LOOP)
        return scenario->vm.interpreter != SIM_NO_INTERPRETER;
    if (stub == VM_SWITCH_STUB || stub == VM_COROUTINE_STUB)
        return scenario->has_resume;
    return stub != VM_COLLECTOR_STUB || scenario->has_finalizer;
}

bool vm_lay_out_stub(struct vm_layout *layout, const struct sim_scenario *scenario,
                     enum vm_stub which)
{
    bool is_loop = which == VM_DISPATCH_LOOP;
    const struct stub *stub = is_loop ? &loops[scenario->vm.interpreter] : &stubs[which];

    if (!is_needed(scenario, which))
        return false;
    layout->frame_bytes = stub->frame_bytes;
    /* The others keep one, since that is what they publish. */
    layout->no_frame_pointer = is_loop && scenario->vm.no_frame_pointer;
    layout->starts_coroutine = which == VM_COROUTINE_STUB;
    layout->info.function =
        (struct sim_function){.name = stub->name, .script = "", .kind = SIM_CODE_HIDDEN};
    *SIM_PUSH(layout->instances) = (struct vm_instance){0};
    for (const enum vm_op *op = stub->ops; op < stub->ops + stub->op_count; op++)
        *SIM_PUSH(layout->instructions) = (struct vm_instruction){
            .op = *op == OP_SET_FP && layout->no_frame_pointer ? OP_USE_FP : *op,
            .step = stub->step,
            .target = *op == OP_SWITCH_STATE ? stub->state : 0};
    return true;
}
