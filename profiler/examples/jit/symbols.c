/* Names come from dladdr. Frame rules come from the unwind tables in .eh_frame, since the bytes
 * of a function do not tell where its compiler put the prologue, or whether it made one. */
#include "symbols.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* The compiler's runtime exports this, but declares it in no installed header. */
struct eh_bases {
    void *text, *data, *function;
};
const uint8_t *_Unwind_Find_FDE(void *pc, struct eh_bases *bases);

enum {
    DWARF_RBP = 6,
    DWARF_RSP = 7
};

/* A row of the table: the caller's sp is a register plus an offset. */
struct row {
    uint64_t base, offset;
    uint64_t rbp_slot; /* in words below the caller's sp; 0 while RBP has not been saved */
};

struct table {
    const uint8_t *next;
    uintptr_t address; /* where `row` begins */
    struct row row, remembered;
    bool remembers;
};

static uint64_t read_fixed(struct table *table, size_t bytes)
{
    uint64_t value = 0;

    memcpy(&value, table->next, bytes);
    table->next += bytes;
    return value;
}

static uint64_t read_leb128(struct table *table)
{
    uint64_t value = 0, byte = 0x80;

    for (unsigned shift = 0; byte & 0x80; shift += 7) {
        byte = *table->next++;
        value |= (byte & 0x7f) << shift;
    }
    return value;
}

/* Runs one DW_CFA instruction. Returns false for any that compilers seldom write. */
static bool run_instruction(struct table *table)
{
    uint8_t byte = *table->next++, operand = byte & 0x3f;
    uint64_t slot;

    switch (byte > operand ? byte - operand : byte) {
    case 0x00: /* nop */
    case 0xc0: /* restore: RBP still counts as saved, which is the cautious reading */
        return true;
    case 0x40: /* advance_loc */
        table->address += operand;
        return true;
    case 0x02: /* advance_loc1, 2 and 4 */
    case 0x03:
    case 0x04:
        table->address += read_fixed(table, (size_t)1 << (byte - 2));
        return true;
    case 0x80: /* offset */
        slot = read_leb128(table);
        if (operand == DWARF_RBP)
            table->row.rbp_slot = slot;
        return true;
    case 0x0a: /* remember_state, one deep */
        table->remembered = table->row;
        return (table->remembers = !table->remembers);
    case 0x0b: /* restore_state */
        table->row = table->remembered;
        table->remembers = false;
        return true;
    case 0x0c: /* def_cfa */
        table->row.base = read_leb128(table);
        table->row.offset = read_leb128(table);
        return true;
    case 0x0d: /* def_cfa_register */
        table->row.base = read_leb128(table);
        return true;
    case 0x0e: /* def_cfa_offset */
        table->row.offset = read_leb128(table);
        return true;
    default:
        return false;
    }
}

static enum prof_frame_rule rule_of(struct row row)
{
    if (row.base == DWARF_RBP && row.offset == 16 && row.rbp_slot == 2)
        return PROF_FRAME_BUILT;
    if (row.base == DWARF_RSP && row.offset == 8)
        return PROF_FRAME_ABSENT;
    /* Once RBP is saved, code without frame pointers is free to use it. */
    if (row.base == DWARF_RSP && row.offset == 16 && row.rbp_slot == 0)
        return PROF_FRAME_PUSHED;
    return PROF_FRAME_UNTRUSTED;
}

static enum prof_frame_rule frame_rule(const uint8_t *fde, uintptr_t function, uintptr_t address)
{
    /* The common entry of plain C: 4-byte addresses, and a first row of RSP + 8. */
    static const char plain_cie[] = "\x14\0\0\0\0\0\0\0\1zR\0\1\x78\x10\1\x1b\x0c\7\x08\x90\1\0";
    struct table table = {
        .next = fde, .address = function, .row = {.base = DWARF_RSP, .offset = 8}};
    const uint8_t *end = fde + 4 + read_fixed(&table, 4);

    if (memcmp(fde + 4 - read_fixed(&table, 4), plain_cie, sizeof plain_cie) != 0)
        return PROF_FRAME_UNTRUSTED;
    table.next += 4 + 4 + 1; /* the function's start and size, and an empty augmentation */
    while (table.next < end && table.address <= address)
        if (!run_instruction(&table))
            return PROF_FRAME_UNTRUSTED;
    return rule_of(table.row);
}

bool name_native(void *data, uintptr_t address, struct prof_native *native)
{
    static _Thread_local char label[32];
    struct eh_bases bases;
    Dl_info symbol;

    (void)data;
    if (!dladdr((void *)address, &symbol))
        return false;

    const uint8_t *fde = _Unwind_Find_FDE((void *)address, &bases);
    uintptr_t function = fde ? (uintptr_t)bases.function : address;
    if (fde)
        native->rule = frame_rule(fde, function, address);
    /* A function that is not exported goes by its offset, which addr2line can look up. */
    snprintf(label, sizeof label, "+0x%" PRIxPTR, function - (uintptr_t)symbol.dli_fbase);
    native->function.name = symbol.dli_sname ? symbol.dli_sname : label;
    native->function.script = symbol.dli_fname;
    return true;
}
