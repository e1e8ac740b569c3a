/* Unwind tables for x86-64, as a linker would leave them for an object with one function: the index
 * of .eh_frame_hdr, and then the CIE, the FDE and the end mark of .eh_frame. */
#include "machine.h"

#include <string.h>

enum column {
    RBX = 3,
    RBP = 6,
    RSP = 7,
    R12 = 12,
    R13 = 13,
    RETURN_ADDRESS = 16
};

enum {
    WORD = 8,

    DW_EH_PE_udata4 = 0x03,
    DW_EH_PE_pcrel_sdata4 = 0x1b,
    DW_EH_PE_datarel_sdata4 = 0x3b,

    DW_CFA_nop = 0x00,
    DW_CFA_advance_loc4 = 0x04,
    DW_CFA_undefined = 0x07,
    DW_CFA_def_cfa = 0x0c,
    DW_CFA_def_cfa_offset = 0x0e,
    DW_CFA_def_cfa_expression = 0x0f,
    DW_CFA_val_expression = 0x16,
    DW_CFA_offset = 0x80,  /* plus the column */
    DW_CFA_restore = 0xc0, /* likewise */

    DW_OP_deref = 0x06,
    DW_OP_plus_uconst = 0x23,
    DW_OP_breg = 0x70, /* likewise */
    DW_OP_nop = 0x96,
};

struct index {
    uint8_t version, encodings[3];
    int32_t to_eh_frame, count, to_code, to_fde;
};

struct fde_head {
    uint32_t length, back_to_cie;
    int32_t to_code;
    uint32_t code_size;
};

typedef SIM_ARRAY(uint8_t) bytes;

static void put(bytes *out, const void *data, size_t size)
{
    SIM_RESERVE(*out, out->count + size);
    memcpy(&out->items[out->count], data, size);
    out->count += size;
}

#define PUT(out, ...) put(out, (uint8_t[]){__VA_ARGS__}, sizeof(uint8_t[]){__VA_ARGS__})

static void put_uleb128(bytes *out, uint32_t value)
{
    for (; value >= 0x80; value >>= 7)
        PUT(out, (uint8_t)(value | 0x80));
    PUT(out, (uint8_t)value);
}

/* Pads the record that begins there, and fills in its length. */
static void end_record(bytes *out, size_t start)
{
    while ((out->count - start) % WORD)
        PUT(out, DW_CFA_nop);
    memcpy(&out->items[start], &(uint32_t){(uint32_t)(out->count - start - 4)}, 4);
}

/* The rule for rsp says what holds anyway: it is the CFA. It keeps unw_backtrace off its fast path,
 * whose cache nothing can flush when an address is used again. */
static void put_cie(bytes *out)
{
    size_t start = out->count;

    put(out, (uint32_t[]){0, 0}, 8);
    PUT(out, 1, 'z', 'R', 0, 1, 0x80 - WORD, RETURN_ADDRESS, 1, DW_EH_PE_pcrel_sdata4);
    PUT(out, DW_CFA_def_cfa, RSP, WORD, DW_CFA_offset + RETURN_ADDRESS, 1);
    PUT(out, DW_CFA_val_expression, RSP, 1, DW_OP_nop);
    end_record(out, start);
}

/* Takes over the rules. */
static void add_table(uintptr_t start, size_t size, bytes rules)
{
    SIM_AUTO bytes out = {0};

    put(&out, &(struct index){0}, sizeof(struct index));
    put_cie(&out);

    int32_t fde = (int32_t)out.count;
    put(&out,
        &(struct fde_head){.back_to_cie = (uint32_t)(out.count + 4 - sizeof(struct index)),
                           .code_size = (uint32_t)size},
        sizeof(struct fde_head));
    PUT(&out, 0);
    if (rules.count > 0)
        put(&out, rules.items, rules.count);
    free(rules.items);
    end_record(&out, (size_t)fde);
    put(&out, &(uint32_t){0}, 4);

    char *table = memcpy(sim_unwind_table_add(start, size, out.count), out.items, out.count);
    struct fde_head *head = (struct fde_head *)(table + fde);

    head->to_code = (int32_t)(start - (uintptr_t)&head->to_code);
    *(struct index *)table =
        (struct index){1,
                       {DW_EH_PE_pcrel_sdata4, DW_EH_PE_udata4, DW_EH_PE_datarel_sdata4},
                       .to_eh_frame = sizeof(struct index) - offsetof(struct index, to_eh_frame),
                       .count = 1,
                       .to_code = (int32_t)(start - (uintptr_t)table),
                       .to_fde = fde};
}

/* ---- Rules ---- */

/* Its saved fp is the resumer's frame, whose return address is the one that counts. */
static void put_coroutine_rule(bytes *out, uint32_t depth)
{
    PUT(out, DW_CFA_def_cfa_expression, 5, DW_OP_breg + RSP, (uint8_t)(depth - WORD), DW_OP_deref,
        DW_OP_plus_uconst, 2 * WORD, DW_CFA_offset + RBP, 2);
}

static void put_frame_rule(bytes *out, uint32_t depth)
{
    PUT(out, DW_CFA_def_cfa_offset);
    put_uleb128(out, depth + WORD);
    if (depth > 0)
        PUT(out, DW_CFA_offset + RBP, 2);
    else
        PUT(out, DW_CFA_restore + RBP);
}

void vm_add_unwind_table(const struct vm_code *code)
{
    const struct vm_layout *layout = code->layout;
    enum sim_table table = layout->routine ? layout->routine->unwind_table : SIM_TABLE_RIGHT;
    uint32_t depth = 0, offset = 0;
    bytes rules = {0};

    if (layout->info.interpreted || table == SIM_TABLE_MISSING)
        return;
    SIM_EACH (instruction, layout->instructions) {
        if (instruction->frame_depth == depth)
            continue;
        PUT(&rules, DW_CFA_advance_loc4);
        put(&rules, &(uint32_t){instruction->offset - offset}, 4);
        depth = instruction->frame_depth;
        offset = instruction->offset;
        if (layout->starts_coroutine)
            put_coroutine_rule(&rules, depth);
        else /* A wrong table forgets that fp was pushed. */
            put_frame_rule(&rules, depth - (table == SIM_TABLE_WRONG && depth > 0 ? WORD : 0));
    }
    add_table(code->start, layout->info.size, rules);
}

void vm_add_runtime_tables(uintptr_t runtime, size_t size, uintptr_t outermost)
{
    bytes none = {0}, rules = {0};

    PUT(&none, DW_CFA_undefined, RETURN_ADDRESS);
    add_table(outermost, 1, none);

    PUT(&rules, DW_CFA_def_cfa, R12, 0, DW_CFA_val_expression, RBP, 2, DW_OP_breg + R13, 0);
    PUT(&rules, DW_CFA_val_expression, RETURN_ADDRESS, 2, DW_OP_breg + RBX, 0);
    add_table(runtime, size, rules);
}
