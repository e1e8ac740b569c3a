#include "adapters/core_frames.h"

#include <errno.h>
#include <pthread.h>

enum {
    SLOTS = 61,
    ROWS_MAX = 16
};

/* Stands in for a VM's debug interface. New code takes the slot of whatever had its address, so no
 * name that is asked for is stale, in this run or the next. */
static struct bytecode {
    uintptr_t start;
    struct prof_function function;
    size_t row_count;
    struct sim_line_row rows[ROWS_MAX];
} known[SLOTS];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void take_lock(void)
{
    pthread_mutex_lock(&lock);
}

static void drop_lock(void)
{
    pthread_mutex_unlock(&lock);
}

/* The core calls `supply` with its own locks held, so its fork handlers must be the later ones. */
__attribute__((constructor(101))) static void survive_forks(void)
{
    pthread_atfork(take_lock, drop_lock, drop_lock);
}

void core_frames_note(const struct sim_code *code, struct prof_function function)
{
    struct bytecode *slot = &known[code->start % SLOTS];

    if (!code->interpreted)
        return;
    pthread_mutex_lock(&lock);
    slot->start = code->line_row_count <= ROWS_MAX ? code->start : 0;
    slot->function = function;
    slot->row_count = slot->start ? code->line_row_count : 0;
    for (size_t i = 0; i < slot->row_count; i++)
        slot->rows[i] = code->line_rows[i];
    pthread_mutex_unlock(&lock);
}

static struct prof_own_frame frame_of(const struct sim_record *record, bool by_name)
{
    const struct bytecode *slot = &known[record->bytecode % SLOTS];
    struct prof_own_frame frame = {.fp = record->fp};

    if (!by_name || slot->start != record->bytecode) {
        frame.address = record->bytecode + record->offset;
        return frame;
    }
    frame.function = &slot->function;
    for (size_t i = 0; i < slot->row_count && slot->rows[i].offset <= record->offset; i++)
        frame.line = slot->rows[i].line;
    return frame;
}

static enum prof_supplied supply(const struct profsim_thread *thread,
                                 struct prof_own_frames *frames, bool by_name)
{
    for (const struct sim_own_stack *stack = thread->published->own_stack; stack;
         stack = stack->resumer) {
        for (size_t i = stack->count; i-- > 0;) {
            if (!stack->records[i].bytecode)
                continue;

            struct prof_own_frame frame = frame_of(&stack->records[i], by_name);
            if (!prof_add_frame(frames, &frame))
                return PROF_SUPPLIED_SOME;
        }
    }
    return PROF_SUPPLIED_ALL;
}

enum prof_supplied core_frames_at_once(void *thread, struct prof_own_frames *frames,
                                       bool in_handler)
{
    /* A VM's callback may make a call that fails, and leaves it to the core to restore errno. */
    if (in_handler)
        errno = EAGAIN;
    return supply(thread, frames, false);
}

enum prof_supplied core_frames_later(void *thread, struct prof_own_frames *frames, bool in_handler)
{
    if (in_handler)
        return PROF_SUPPLIED_LATER;
    pthread_mutex_lock(&lock);
    enum prof_supplied supplied = supply(thread, frames, true);
    pthread_mutex_unlock(&lock);
    return supplied;
}
