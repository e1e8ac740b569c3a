/* Frame rows from the instructions, by following every path and keeping track of the frame. */
#include "profsymbols.h"
#include "x86_64.h"

#include <stdlib.h>

#define WORD 8

/* The state of the frame before an instruction. */
enum {
    UNSEEN,
    INSIDE, /* no instruction begins at this byte */
    LOST,
    BUILT,
    POPPED,                      /* and up: there is no frame, and this register holds the return */
    BARE = POPPED + NO_REGISTER, /* and up: the return address is so many bytes above sp */
};

struct flow {
    const uint8_t *code;
    size_t size;
    bool first_call_builds;
    bool guessing;       /* at blocks that nothing jumps to, which must not spoil the others */
    bool had_frame;      /* it left a frame that it never built */
    uint16_t at_unnamed; /* the likely state at such a block */
    bool has_table;
    uint16_t *states; /* by offset */
    uint32_t *pending;
    size_t pending_count;
};

static uint16_t grown(uint16_t state, int64_t bytes)
{
    if (state < BARE)
        return state;
    return state + bytes >= BARE && state + bytes <= UINT16_MAX ? (uint16_t)(state + bytes) : LOST;
}

static uint16_t state_after(struct flow *flow, uint16_t state, struct instruction instruction)
{
    switch (instruction.effect) {
    case PUSH:
        return state < BARE && state == POPPED + instruction.operand ? BARE : grown(state, WORD);
    case POP:
        if (state == BARE && instruction.operand != NO_REGISTER)
            return (uint16_t)(POPPED + instruction.operand);
        return grown(state, -WORD);
    case GROW:
        return grown(state, instruction.operand);
    case SET_SP:
        return state >= BARE ? LOST : state;
    case BUILD:
        flow->at_unnamed = flow->has_table ? flow->at_unnamed : BUILT;
        return BUILT;
    case UNBUILD:
        flow->had_frame |= !flow->guessing && flow->at_unnamed == LOST && state <= BARE;
        return state == BUILT ? BARE : grown(state, -WORD);
    case CALL: /* The callee may pop its arguments. */
        return state == BARE && flow->first_call_builds ? BUILT : state > BARE ? LOST : state;
    default:
        return state;
    }
}

/* A state changes at most twice, which bounds both the work and the list. */
static void reach(struct flow *flow, size_t offset, uint16_t state)
{
    if (offset >= flow->size)
        return;

    uint16_t *known = &flow->states[offset];
    if (*known != UNSEEN && (flow->guessing || *known == state || *known == LOST))
        return;
    *known = *known == UNSEEN ? state : LOST;
    flow->pending[flow->pending_count++] = (uint32_t)offset;
}

static void follow(struct flow *flow, size_t start, uint16_t first_state)
{
    for (reach(flow, start, first_state); flow->pending_count > 0;) {
        size_t offset = flow->pending[--flow->pending_count];
        struct instruction instruction =
            profsymbols_decode(flow->code + offset, flow->size - offset);
        size_t next = offset + instruction.length;
        uint16_t after = state_after(flow, flow->states[offset], instruction);

        for (size_t at = offset + 1; at < next && flow->states[at] == UNSEEN; at++)
            flow->states[at] = INSIDE;
        if (instruction.effect == TABLE_JUMP && !flow->guessing) {
            flow->at_unnamed = flow->has_table && flow->at_unnamed != after ? LOST : after;
            flow->has_table = true;
        }
        if (instruction.effect == BRANCH || instruction.effect == JUMP)
            reach(flow, next + (size_t)instruction.operand, after);
        if (instruction.effect < JUMP)
            reach(flow, next, after);
    }
}

static void follow_all(struct flow *flow)
{
    flow->at_unnamed = flow->first_call_builds ? BUILT : LOST;
    follow(flow, 0, BARE);
    if (flow->had_frame) {
        for (size_t i = 0; i < flow->size; i++)
            flow->states[i] = UNSEEN;
        follow(flow, 0, BUILT);
    }
    flow->guessing = true;
    for (size_t i = 0; i < flow->size; i++)
        if (flow->states[i] == UNSEEN)
            follow(flow, i, flow->at_unnamed);
    /* However it came there, the return address is at sp when it is handed over. */
    for (size_t i = 0; i < flow->size; i++)
        if (flow->states[i] == LOST &&
            profsymbols_decode(flow->code + i, flow->size - i).effect == HAND_OVER)
            flow->states[i] = BARE;
}

static struct prof_frame_row row_of(size_t offset, uint16_t state)
{
    struct prof_frame_row row = {.offset = (uint32_t)offset, .rule = PROF_FRAME_UNTRUSTED};

    if (state == BUILT)
        row.rule = PROF_FRAME_BUILT;
    else if (state == BARE)
        row.rule = PROF_FRAME_ABSENT;
    else if (state == BARE + WORD)
        row.rule = PROF_FRAME_PUSHED;
    else if (state > BARE)
        row = (struct prof_frame_row){row.offset, PROF_FRAME_SIZED, .return_offset = state - BARE};
    return row;
}

/* Returns the number of rows, and writes them unless `rows` is NULL. */
static size_t list_rows(const struct flow *flow, struct prof_frame_row *rows)
{
    size_t count = 0;
    uint16_t last = UNSEEN;

    for (size_t i = 0; i < flow->size; i++) {
        if (flow->states[i] == INSIDE || flow->states[i] == last)
            continue;
        last = flow->states[i];
        if (rows)
            rows[count] = row_of(i, last);
        count++;
    }
    return count;
}

struct prof_frame_row *profsymbols_infer_rows(const void *code, size_t size, bool first_call_builds,
                                              size_t *row_count)
{
    struct flow flow = {.code = code, .size = size, .first_call_builds = first_call_builds};
    struct prof_frame_row *rows = NULL;

    *row_count = 0;
    if (size == 0 || size > UINT32_MAX)
        return NULL;
    flow.states = calloc(size, sizeof *flow.states);
    flow.pending = malloc(2 * size * sizeof *flow.pending);
    if (flow.states && flow.pending) {
        follow_all(&flow);
        rows = calloc(list_rows(&flow, NULL) + 1, sizeof *rows);
        *row_count = rows ? list_rows(&flow, rows) : 0;
    }
    free(flow.states);
    free(flow.pending);
    return rows;
}
