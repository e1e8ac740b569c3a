/* The stack walk that the gallery's profilers share, so that each shows only its way to sample. It
 * follows frame pointers, learns from the code's tables whether the leaf has built its frame, and
 * steps over C code by the VM's exit frames. It is valid as C and as C++. */
#ifndef GALLERY_WALK_H
#define GALLERY_WALK_H

#include <profsim.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

enum {
    WALK_DEPTH_MAX = 256
};

/* The list only grows, at its head, so a handler may read it. Each entry's rows follow it. */
static struct walk_code {
    uintptr_t start, size, row_count;
    struct walk_code *older;
} * walk_newest_code;

static bool walk_lacks_code;

static int walk_code_event(struct profsim_thread *thread, const struct sim_code_event *event)
{
    size_t row_bytes = event->code->frame_row_count * sizeof(struct sim_frame_row);

    (void)thread;
    if (event->change != SIM_CODE_CREATED && event->change != SIM_CODE_MOVED)
        return 0;

    struct walk_code *code = (struct walk_code *)calloc(1, sizeof *code + row_bytes);
    if (!code) {
        __atomic_store_n(&walk_lacks_code, true, __ATOMIC_SEQ_CST);
        return 1;
    }
    code->start = event->code->start;
    code->size = event->code->size;
    code->row_count = event->code->frame_row_count;
    if (row_bytes)
        memcpy(code + 1, event->code->frame_rows, row_bytes);
    while (!__atomic_compare_exchange_n(&walk_newest_code, &code->older, code, false,
                                        __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST))
        continue;
    return 0;
}

static void walk_teardown(void)
{
    for (struct walk_code *code; (code = walk_newest_code); free(code))
        walk_newest_code = code->older;
}

/* The thread's stack is still empty, so sp is its end. */
static void walk_thread_started(struct profsim_thread *thread)
{
    thread->data = (void *)thread->registers.sp;
}

static inline struct sim_registers walk_registers_in(const void *context)
{
    const greg_t *saved = ((const ucontext_t *)context)->uc_mcontext.gregs;
    struct sim_registers registers = {(uintptr_t)saved[REG_RIP], (uintptr_t)saved[REG_RSP],
                                      (uintptr_t)saved[REG_RBP]};

    return registers;
}

static enum sim_frame_rule walk_rule_at(uintptr_t pc)
{
    const struct walk_code *code = __atomic_load_n(&walk_newest_code, __ATOMIC_SEQ_CST);
    enum sim_frame_rule rule = SIM_FRAME_UNTRUSTED;

    while (code && pc - code->start >= code->size)
        code = code->older;
    if (!code || __atomic_load_n(&walk_lacks_code, __ATOMIC_SEQ_CST))
        return rule;

    const struct sim_frame_row *rows = (const struct sim_frame_row *)(code + 1);
    for (size_t i = 0; i < code->row_count && rows[i].offset <= pc - code->start; i++)
        rule = rows[i].rule;
    return rule;
}

struct walk {
    uintptr_t low, high; /* all that may be read */
    size_t depth;
    uintptr_t addresses[WALK_DEPTH_MAX];
};

static bool walk_read(const struct walk *walk, uintptr_t base, int offset, uintptr_t *word)
{
    uintptr_t address = base + (uintptr_t)offset;
    bool live = address >= walk->low && address < walk->high && address % sizeof *word == 0;

    if (live)
        *word = *(const uintptr_t *)address;
    return live;
}

/* Adds the address in a slot. Any but the first is taken for a return address, and looked up one
 * byte earlier, so a native's own address needs a byte more. The collector has none. */
static bool walk_add(struct walk *walk, uintptr_t base, int offset)
{
    if (walk->depth == WALK_DEPTH_MAX ||
        !walk_read(walk, base, offset, &walk->addresses[walk->depth]))
        return false;
    if (offset != SIM_SLOT_EXIT_CALLEE || walk->addresses[walk->depth])
        walk->addresses[walk->depth++] += offset == SIM_SLOT_EXIT_CALLEE;
    return true;
}

/* These two say whether they found the whole stack. */
static bool walk_outwards(struct walk *walk, uintptr_t fp, uintptr_t entry_fp)
{
    for (uintptr_t next;; fp = next) {
        if (fp != entry_fp) {
            if (!walk_add(walk, fp, SIM_SLOT_RETURN_ADDRESS) ||
                !walk_read(walk, fp, SIM_SLOT_CALLER_FP, &next) || next <= fp)
                return false;
        } else if (!walk_read(walk, fp, SIM_SLOT_SAVED_ENTRY_FP, &entry_fp) || !entry_fp) {
            return !entry_fp;
        } else if (!walk_read(walk, fp, SIM_SLOT_SAVED_EXIT_FP, &next) || next <= fp ||
                   !walk_add(walk, next, SIM_SLOT_EXIT_CALLEE)) {
            return false;
        }
    }
}

static bool walk_from(struct walk *walk, const struct sim_published *vm, struct sim_registers at)
{
    if (vm->state == SIM_STATE_DEOPT || vm->state == SIM_STATE_UNWINDING)
        return false;
    if (vm->state == SIM_STATE_GC || !vm->entry_fp)
        return true;
    if (vm->anchor[0]) {
        walk->addresses[walk->depth++] = vm->anchor[0];
        walk->addresses[walk->depth++] = vm->anchor[1];
        return walk_outwards(walk, vm->anchor[2], vm->entry_fp);
    }
    if (vm->exit_fp && vm->exit_fp < vm->entry_fp)
        return walk_add(walk, vm->exit_fp, SIM_SLOT_EXIT_CALLEE) &&
               walk_outwards(walk, vm->exit_fp, vm->entry_fp);

    enum sim_frame_rule rule = walk_rule_at(at.pc);
    if (rule == SIM_FRAME_UNTRUSTED)
        return false;
    walk->addresses[walk->depth++] = at.pc;
    return (rule == SIM_FRAME_BUILT || walk_add(walk, at.sp, rule == SIM_FRAME_PUSHED ? 8 : 0)) &&
           walk_outwards(walk, at.fp, vm->entry_fp);
}

/* Reports the stack of a thread that stands still at these registers. Signal-safe. */
static void walk_and_report(struct profsim_thread *thread, struct sim_registers at, bool deferred)
{
    struct walk walk = {at.sp, (uintptr_t)thread->data, 0, {0}};
    struct profsim_sample sample;

    memset(&sample, 0, sizeof sample);
    sample.incomplete = !walk_from(&walk, thread->published, at);
    sample.addresses = walk.addresses;
    sample.depth = walk.depth;
    sample.deferred = deferred;
    profsim_report_sample(thread, &sample);
}

#endif
