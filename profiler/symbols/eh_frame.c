/* Runs DWARF's call frame instructions, for the three registers that a walk needs. The tables are
 * trusted as far as the C++ runtime trusts them. */
#include "eh_frame.h"

#include <string.h>

/* The compiler's runtime exports this, but declares it in no installed header. */
struct eh_bases {
    void *text, *data, *function;
};
const uint8_t *_Unwind_Find_FDE(void *pc, struct eh_bases *bases);

enum {
    DWARF_RBP = 6,
    DWARF_RSP = 7,
    DWARF_RETURN_ADDRESS = 16,
    WORD = 8,
    REMEMBERED_MAX = 8,
};

/* Where a register is. Any other value is a slot, in bytes from the caller's sp, and is negative.
 */
enum {
    UNCHANGED,
    UNDEFINED,
    ELSEWHERE,
};

struct row {
    uint64_t base; /* the caller's sp is this register plus the offset */
    int64_t offset, rbp, return_address;
};

struct table {
    const uint8_t *next;
    uint64_t code_factor;
    int64_t data_factor;
    uintptr_t address; /* where `row` begins */
    uintptr_t sought;
    struct row row, first, remembered[REMEMBERED_MAX];
    size_t remembered_count;
};

static uint64_t read_fixed(struct table *table, size_t bytes)
{
    uint64_t value = 0;

    memcpy(&value, table->next, bytes);
    table->next += bytes;
    return value;
}

static uint64_t read_leb128(struct table *table, bool is_signed)
{
    uint64_t value = 0, byte = 0x80;
    unsigned shift = 0;

    for (; byte & 0x80 && shift < 64; shift += 7) {
        byte = *table->next++;
        value |= (byte & 0x7f) << shift;
    }
    return is_signed && byte & 0x40 && shift < 64 ? value | UINT64_MAX << shift : value;
}

static uint64_t read_unsigned(struct table *table)
{
    return read_leb128(table, false);
}

static int64_t read_slot(struct table *table, bool is_signed)
{
    int64_t slot = (int64_t)read_leb128(table, is_signed) * table->data_factor;

    return slot < 0 ? slot : ELSEWHERE;
}

static void skip_block(struct table *table)
{
    uint64_t bytes = read_unsigned(table);

    table->next += bytes;
}

/* The one expression that is read is the linker's, for the stubs of a PLT. It says that each has 16
 * bytes, and has pushed a word from some byte on: rsp + 8 + ((rip & 15) >= N) * 8. */
static void define_cfa_by_expression(struct table *table)
{
    static const uint8_t before_n[] = {11, 0x77, 8, 0x80, 0, 0x3f, 0x1a};
    static const uint8_t after_n[] = {0x2a, 0x33, 0x24, 0x22};
    const uint8_t *block = table->next, *n = block + sizeof before_n, literal_zero = 0x30;

    skip_block(table);
    table->row.base = UINT64_MAX;
    if (*block != *before_n || memcmp(block, before_n, sizeof before_n) != 0 ||
        memcmp(n + 1, after_n, sizeof after_n) != 0)
        return;
    table->row.base = DWARF_RSP;
    table->row.offset = literal_zero + table->sought % 16 >= *n ? 2 * WORD : WORD;
}

static void place(struct table *table, uint64_t number, int64_t where)
{
    if (number == DWARF_RBP)
        table->row.rbp = where;
    if (number == DWARF_RETURN_ADDRESS)
        table->row.return_address = where;
}

static void restore(struct table *table, uint64_t number)
{
    place(table, number, number == DWARF_RBP ? table->first.rbp : table->first.return_address);
}

/* An instruction whose first operand is a register. */
static bool run_on_register(struct table *table, uint8_t opcode)
{
    uint64_t number = read_unsigned(table);

    switch (opcode) {
    case 0x05: /* offset_extended, and its signed form */
    case 0x11:
        place(table, number, read_slot(table, opcode == 0x11));
        return true;
    case 0x06: /* restore_extended */
        restore(table, number);
        return true;
    case 0x07: /* undefined */
    case 0x08: /* same_value */
        place(table, number, opcode == 0x07 ? UNDEFINED : UNCHANGED);
        return true;
    case 0x09: /* register */
        read_unsigned(table);
        place(table, number, ELSEWHERE);
        return true;
    case 0x10: /* expression */
        skip_block(table);
        place(table, number, ELSEWHERE);
        return true;
    case 0x0c: /* def_cfa */
        table->row.offset = (int64_t)read_unsigned(table);
        table->row.base = number;
        return true;
    case 0x0d: /* def_cfa_register */
        table->row.base = number;
        return true;
    default:
        return false;
    }
}

/* Returns false for an instruction that compilers seldom write. */
static bool run_instruction(struct table *table)
{
    uint8_t byte = *table->next++, operand = byte & 0x3f;

    switch (byte > operand ? byte - operand : byte) {
    case 0x00: /* nop */
        return true;
    case 0x40: /* advance_loc */
        table->address += operand * table->code_factor;
        return true;
    case 0x02: /* advance_loc1, 2 and 4 */
    case 0x03:
    case 0x04:
        table->address += read_fixed(table, (size_t)1 << (byte - 2)) * table->code_factor;
        return true;
    case 0x80: /* offset */
        place(table, operand, read_slot(table, false));
        return true;
    case 0xc0: /* restore */
        restore(table, operand);
        return true;
    case 0x0a: /* remember_state */
        if (table->remembered_count == REMEMBERED_MAX)
            return false;
        table->remembered[table->remembered_count++] = table->row;
        return true;
    case 0x0b: /* restore_state */
        if (table->remembered_count == 0)
            return false;
        table->row = table->remembered[--table->remembered_count];
        return true;
    case 0x0e: /* def_cfa_offset */
        table->row.offset = (int64_t)read_unsigned(table);
        return true;
    case 0x0f: /* def_cfa_expression */
        define_cfa_by_expression(table);
        return true;
    case 0x2e: /* GNU_args_size */
        read_unsigned(table);
        return true;
    default:
        return run_on_register(table, byte);
    }
}

static bool run_until(struct table *table, const uint8_t *end, uintptr_t address)
{
    while (table->next < end && table->address <= address)
        if (!run_instruction(table))
            return false;
    return true;
}

/* Returns the end of the entry, and leaves `next` at its id. */
static const uint8_t *open_entry(struct table *table, const uint8_t *entry)
{
    table->next = entry;
    return entry + 4 + read_fixed(table, 4);
}

/* Runs a common entry. Returns the size of an address in its functions' entries, or 0. */
static size_t run_cie(struct table *table, const uint8_t *cie)
{
    static const uint8_t encoded_bytes[8] = {WORD, 0, 2, 4, 8};
    const uint8_t *end = open_entry(table, cie);
    const char *augmentation = (const char *)table->next + 4 + 1; /* past the id and the version */

    /* 'z' gives the data a size, and 'R', the encoding of addresses, is its last byte. */
    if (augmentation[0] != 'z' || strchr(augmentation, '\0')[-1] != 'R')
        return 0;
    table->next = (const uint8_t *)strchr(augmentation, '\0') + 1;
    table->code_factor = read_unsigned(table);
    table->data_factor = (int64_t)read_leb128(table, true);
    read_unsigned(table); /* the register of the return address */
    skip_block(table);

    size_t address_bytes = encoded_bytes[table->next[-1] % 8];
    if (!run_until(table, end, UINTPTR_MAX))
        return 0;
    table->first = table->row;
    return address_bytes;
}

static bool run_fde(struct table *table, const uint8_t *fde)
{
    const uint8_t *end = open_entry(table, fde), *id = table->next;
    size_t address_bytes = run_cie(table, id - read_fixed(table, 4));

    if (address_bytes == 0)
        return false;
    table->next = id + 4 + 2 * address_bytes; /* past the function's start and size */
    skip_block(table);
    return run_until(table, end, table->sought);
}

static struct prof_frame_row rule_of(struct row row)
{
    if (row.return_address == UNDEFINED)
        return (struct prof_frame_row){.rule = PROF_FRAME_OUTERMOST};
    if (row.return_address != -WORD || row.rbp > UNCHANGED || row.rbp < -UINT16_MAX)
        return (struct prof_frame_row){.rule = PROF_FRAME_UNTRUSTED};
    if (row.base == DWARF_RBP && row.offset == 2 * (int64_t)WORD && row.rbp == -row.offset)
        return (struct prof_frame_row){.rule = PROF_FRAME_BUILT};
    if (row.base != DWARF_RSP || row.offset < WORD || row.offset > INT32_MAX)
        return (struct prof_frame_row){.rule = PROF_FRAME_UNTRUSTED};

    /* Compilers leave RBP's slot in the table after they have popped it. */
    bool saved = row.rbp != UNCHANGED && -row.rbp <= row.offset;
    if (!saved && row.offset <= 2 * (int64_t)WORD)
        return (struct prof_frame_row){.rule = row.offset == WORD ? PROF_FRAME_ABSENT
                                                                  : PROF_FRAME_PUSHED};
    return (struct prof_frame_row){.rule = PROF_FRAME_SIZED,
                                   .return_offset = (uint32_t)(row.offset - WORD),
                                   .fp_offset = saved ? (uint16_t)(-row.rbp - WORD) : 0};
}

uintptr_t profsymbols_read_eh_frame(uintptr_t address, struct prof_native *native)
{
    struct eh_bases bases;
    const uint8_t *fde = _Unwind_Find_FDE((void *)address, &bases);

    if (!fde)
        return 0;

    struct table table = {.address = (uintptr_t)bases.function, .sought = address};
    struct prof_frame_row row = {.rule = PROF_FRAME_UNTRUSTED};
    if (run_fde(&table, fde))
        row = rule_of(table.row);
    native->rule = row.rule;
    native->return_offset = row.return_offset;
    native->fp_offset = row.fp_offset;
    return (uintptr_t)bases.function;
}

bool profsymbols_frame_rule(uintptr_t address, struct prof_native *native)
{
    return profsymbols_read_eh_frame(address, native) != 0;
}
