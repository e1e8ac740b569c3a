#include "views/tick_detail.h"

const char *const word_role_phrases[WORD_ROLE_COUNT] = {WORD_ROLES(SIM_NAME_OF)};

static const char *remark_on(const struct sim_vm_frame *frame, enum sim_frame_rule rule)
{
    static const char *const remarks[] = {
        [SIM_FRAME_ABSENT] = "it has no frame: fp is the caller's, and the return address is at sp",
        [SIM_FRAME_PUSHED] = ("its frame is half built: fp is the caller's, and the return address "
                              "is one word above sp"),
        [SIM_FRAME_UNTRUSTED] = "it keeps junk in fp, which leads a walk astray",
        [SIM_FRAME_SIZED] = "it keeps data in fp: only its frame rule finds the return address"};

    if (!frame->code.interpreted)
        return frame->code.frame_row_count ? remarks[rule] : "its frame rules are withheld";
    if (frame->hidden)
        return "its frame does not say what it runs, so it counts as its caller";
    return frame->in_slots ? "it is interpreted: two slots of its frame give the bytecode"
                           : "it is interpreted: a record on the VM's own stack gives the bytecode";
}

static enum sim_frame_rule rule_at(const struct sim_code *code, uintptr_t address)
{
    enum sim_frame_rule rule = SIM_FRAME_BUILT;

    for (size_t i = 0; i < code->frame_row_count; i++)
        if (code->frame_rows[i].offset <= address - code->start)
            rule = code->frame_rows[i].rule;
    return rule;
}

static struct detail_frame describe_frame(const struct sim_vm_frame *frame)
{
    const struct sim_code *code = &frame->code;
    struct sim_line_row row = code_row_at(code, frame->instruction);
    bool returns = frame->return_address && !code->interpreted;
    struct detail_frame described = {.address =
                                         returns ? frame->return_address : frame->instruction,
                                     .code = code_block_of(code),
                                     .remark = remark_on(frame, rule_at(code, frame->instruction)),
                                     .hidden = frame->hidden,
                                     .interpreted = code->interpreted && !frame->hidden};

    for (const struct sim_function *function = NULL; function != &code->function;) {
        struct sim_line_row at = row;

        function = code_leave_function(code, &row);
        *SIM_PUSH(described.calls) = (struct detail_call){.name = function->name,
                                                          .line = at.line,
                                                          .inlined = at.inline_id,
                                                          .place = DETAIL_PLACE_OF(function)};
    }
    return described;
}

/* `caller` is all zeros for the outermost frame. */
static enum word_role role_of(const struct detail_word *word, const struct sim_vm_frame *frame,
                              const struct sim_vm_frame *caller)
{
    intptr_t slot = (intptr_t)(word->address - frame->fp);

    if (slot == SIM_SLOT_RETURN_ADDRESS && !caller->return_address)
        return WORD_STACK_END;
    if (slot == SIM_SLOT_RETURN_ADDRESS)
        return word->value == caller->return_address ? WORD_RETURN_ADDRESS
                                                     : WORD_OTHER_RETURN_ADDRESS;
    if (slot == SIM_SLOT_CALLER_FP)
        return WORD_SAVED_FP;
    if (frame->in_slots && (slot == SIM_SLOT_BYTECODE || slot == SIM_SLOT_BYTECODE_OFFSET))
        return slot == SIM_SLOT_BYTECODE ? WORD_BYTECODE : WORD_BYTECODE_OFFSET;
    if (frame->routine)
        return slot == SIM_SLOT_CONTEXT ? WORD_CONTEXT : WORD_JUNK;
    if (!frame->entry)
        return slot == SIM_SLOT_EXIT_CALLEE ? WORD_EXIT_CALLEE : WORD_JUNK;
    if (slot == SIM_SLOT_SAVED_EXIT_FP)
        return WORD_SAVED_EXIT_FP;
    return slot == SIM_SLOT_SAVED_ENTRY_FP ? WORD_SAVED_ENTRY_FP : WORD_JUNK;
}

/* Adds those that are left, up to the frame's return address. */
static void add_words(struct tick_detail *detail, const struct sim_vm_frame *frame,
                      const struct sim_vm_frame *caller)
{
    while (detail->words.count < detail->word_total && detail->words.count < DETAIL_WORDS_MAX) {
        struct detail_word word = {.address = detail->tick.registers.sp +
                                              detail->words.count * sizeof(uintptr_t),
                                   .frame = (uint32_t)detail->frames.count - 1};

        if (word.address > frame->fp + SIM_SLOT_RETURN_ADDRESS)
            return;
        word.value = *(const uintptr_t *)word.address;
        word.role = role_of(&word, frame, caller);

        bool returns = word.role == WORD_RETURN_ADDRESS || word.role == WORD_OTHER_RETURN_ADDRESS;
        word.name = returns && caller->code.interpreted
                        ? "(interpreter)"
                        : (returns ? caller : frame)->code.function.name;
        *SIM_PUSH(detail->words) = word;
    }
}

static void add_frames(struct tick_detail *detail, const struct sim_vm_thread *thread)
{
    size_t total = detail->frame_total = sim_vm_frame_count(thread);

    if (total == 0)
        return;

    uintptr_t sp = thread->cpu->sp;
    uintptr_t last = sim_vm_frame(thread, total - 1).fp + SIM_SLOT_RETURN_ADDRESS;
    if (last - thread->stack_low >= thread->stack_high - thread->stack_low) /* in a coroutine */
        last = thread->stack_high - sizeof(uintptr_t);
    if (sp >= thread->stack_low && sp <= last)
        detail->word_total = (last - sp) / sizeof(uintptr_t) + 1;

    struct sim_vm_frame frame = sim_vm_frame(thread, 0);
    for (size_t i = 1; i <= total && i <= DETAIL_FRAMES_MAX; i++) {
        struct sim_vm_frame caller = i < total ? sim_vm_frame(thread, i) : (struct sim_vm_frame){0};

        *SIM_PUSH(detail->frames) = describe_frame(&frame);
        if (!frame.shared)
            add_words(detail, &frame, &caller);
        frame = caller;
    }
}

static void add_truth(struct tick_detail *detail, const struct sim_stacks *stacks)
{
    const struct sim_truth *truth = &detail->tick.truth;
    const char *state = sim_pseudo_frame_names[sim_pseudo_frame_of(truth)];

    detail->truth_total = stacks->items[truth->stack].depth + (state != NULL);
    if (state)
        *SIM_PUSH(detail->truth) = (struct detail_call){.name = state};
    for (uint32_t id = truth->stack;
         id != SIM_EMPTY_STACK && detail->truth.count < DETAIL_CALLS_MAX;
         id = stacks->items[id].caller)
        *SIM_PUSH(detail->truth) =
            (struct detail_call){.name = stacks->items[id].routine->name,
                                 .line = id == truth->stack ? truth->line : 0,
                                 .inlined = stacks->items[id].inlined,
                                 .place = DETAIL_PLACE_OF(stacks->items[id].routine)};
}

struct tick_detail *tick_detail_recall(const struct run_event *event, const struct tick *tick)
{
    struct tick_detail *detail = sim_alloc(1, sizeof *detail);

    detail->tick = *tick;
    detail->thread = event->thread->index;
    add_truth(detail, event->run->rules.stacks);
    return detail;
}

struct tick_detail *tick_detail_capture(const struct code_map *codes, const struct run_event *event)
{
    struct tick_detail *detail = tick_detail_recall(event, event->tick);

    detail->captured = true;
    detail->published = event->thread->vm->published;
    add_frames(detail, event->thread->vm);

    uintptr_t start = detail->frames.count ? detail->frames.items[0].code.start : 0;

    detail->code_total =
        code_map_list(codes, event->isolate, start, DETAIL_CODES_MAX, &detail->codes);
    return detail;
}

void tick_detail_settle(struct tick_detail *detail, const struct judgement *judgement)
{
    const struct profsim_sample *sample = judgement->sample;

    detail->settled = true;
    detail->verdict = judgement->verdict;
    detail->reason = judgement->reason ? sim_copy_string(judgement->reason) : NULL;
    if (!sample)
        return;
    detail->incomplete = sample->incomplete;
    detail->strayed = code_map_stray(sample);
    detail->sample_total = sample->depth;
    for (size_t i = 0; i < sample->depth && i < DETAIL_CALLS_MAX; i++)
        *SIM_PUSH(detail->sample) = (struct detail_call){
            .name = sim_copy_string(sample->frames[i].name), .line = sample->frames[i].line};
}

void tick_detail_free(struct tick_detail *detail)
{
    if (!detail)
        return;
    SIM_EACH (frame, detail->frames)
        free(frame->calls.items);
    SIM_EACH (call, detail->sample)
        free((char *)call->name);
    free(detail->words.items);
    free(detail->frames.items);
    free(detail->codes.items);
    free(detail->truth.items);
    free(detail->sample.items);
    free(detail->reason);
    free(detail);
}
