#include "views/tick_detail.h"

#include "run/code_history.h"

#define PHRASE_OF(constant, phrase) phrase,
const char *const word_role_phrases[WORD_ROLE_COUNT] = {WORD_ROLES(PHRASE_OF)};

const char *truth_state_name(const struct sim_truth *truth)
{
    if (truth->collecting)
        return "(garbage collector)";
    if (truth->stack != SIM_EMPTY_STACK)
        return NULL;
    return truth->idleness == SIM_IDLING ? "(idle)" : "(program)";
}

const char *frame_rule_phrase(enum sim_frame_rule rule)
{
    static const char *const phrases[] = {
        [SIM_FRAME_BUILT] = "its frame is built: the return address is one word above its fp",
        [SIM_FRAME_ABSENT] = "it has no frame: fp is the caller's, and the return address is at sp",
        [SIM_FRAME_PUSHED] = ("its frame is half built: fp is the caller's, and the return address "
                              "is one word above sp"),
        [SIM_FRAME_UNTRUSTED] = "it keeps junk in fp, which leads a walk astray"};

    return phrases[rule];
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
    struct detail_frame described = {.address = frame->return_address ? frame->return_address
                                                                      : frame->instruction,
                                     .fp = frame->fp,
                                     .code = code_block_of(code),
                                     .rule = rule_at(code, frame->instruction),
                                     .hidden = frame->hidden};

    while (row.inline_id) {
        const struct sim_inlined *inlined = &code->inlined[row.inline_id - 1];

        *SIM_PUSH(described.calls) = (struct detail_call){inlined->function.name, row.line, true};
        row = (struct sim_line_row){.line = inlined->call_line, .inline_id = inlined->caller_id};
    }
    *SIM_PUSH(described.calls) = (struct detail_call){code->function.name, row.line, false};
    return described;
}

static bool is_managed(const struct sim_routine *routine)
{
    return routine && routine->kind != SIM_ROUTINE_NATIVE && routine->kind != SIM_ROUTINE_SCRIPT &&
           routine->kind != SIM_ROUTINE_INTERNAL;
}

/* `caller` is all zeros for the outermost frame. */
static enum word_role role_of(const struct detail_word *word, const struct sim_vm_frame *frame,
                              const struct sim_vm_frame *caller)
{
    intptr_t slot = (intptr_t)(word->address - frame->fp);
    bool from_c = caller->routine && !is_managed(caller->routine);

    if (slot == SIM_SLOT_RETURN_ADDRESS && !caller->return_address)
        return WORD_STACK_END;
    if (slot == SIM_SLOT_RETURN_ADDRESS)
        return word->value == caller->return_address ? WORD_RETURN_ADDRESS
                                                     : WORD_OTHER_RETURN_ADDRESS;
    if (slot == SIM_SLOT_CALLER_FP)
        return WORD_SAVED_FP;
    if (frame->routine)
        return slot == SIM_SLOT_CONTEXT ? WORD_CONTEXT : WORD_JUNK;
    if (!from_c)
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
        word.name = (returns ? caller : frame)->code.function.name;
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
    if (sp >= thread->cpu->stack_low && sp <= last)
        detail->word_total = (last - sp) / sizeof(uintptr_t) + 1;

    struct sim_vm_frame frame = sim_vm_frame(thread, 0);
    for (size_t i = 1; i <= total && i <= DETAIL_FRAMES_MAX; i++) {
        struct sim_vm_frame caller = i < total ? sim_vm_frame(thread, i) : (struct sim_vm_frame){0};

        *SIM_PUSH(detail->frames) = describe_frame(&frame);
        add_words(detail, &frame, &caller);
        frame = caller;
    }
}

static void add_truth(struct tick_detail *detail, const struct sim_stacks *stacks)
{
    const struct sim_truth *truth = &detail->tick.truth;
    const char *state = truth_state_name(truth);

    detail->truth_total = stacks->items[truth->stack].depth + (state != NULL);
    if (state)
        *SIM_PUSH(detail->truth) = (struct detail_call){.name = state};
    for (uint32_t id = truth->stack;
         id != SIM_EMPTY_STACK && detail->truth.count < DETAIL_CALLS_MAX;
         id = stacks->items[id].caller)
        *SIM_PUSH(detail->truth) =
            (struct detail_call){stacks->items[id].routine->name,
                                 id == truth->stack ? truth->line : 0, stacks->items[id].inlined};
}

struct tick_detail *tick_detail_recall(const struct sim_vm_thread *thread,
                                       const struct sim_stacks *stacks, const struct tick *tick)
{
    struct tick_detail *detail = sim_alloc(1, sizeof *detail);

    detail->tick = *tick;
    detail->thread = thread->script;
    add_truth(detail, stacks);
    return detail;
}

struct tick_detail *tick_detail_capture(const struct live_code *live,
                                        const struct sim_vm_thread *thread,
                                        const struct sim_stacks *stacks, const struct tick *tick)
{
    struct tick_detail *detail = tick_detail_recall(thread, stacks, tick);

    detail->captured = true;
    detail->published = thread->published;
    add_frames(detail, thread);

    uintptr_t start = detail->frames.count ? detail->frames.items[0].code.start : 0;
    detail->code_total = live_code_list(live, thread, start, DETAIL_CODES_MAX, &detail->codes);
    return detail;
}

void tick_detail_settle(struct tick_detail *detail, enum verdict verdict,
                        const struct profsim_sample *sample, const char *reason)
{
    detail->settled = true;
    detail->verdict = verdict;
    detail->reason = reason ? sim_copy_string(reason) : NULL;
    if (!sample)
        return;
    detail->incomplete = sample->incomplete;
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
