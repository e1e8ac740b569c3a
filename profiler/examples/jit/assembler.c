#include "assembler.h"

#include <stdlib.h>

#define REX_W 0x48

/* Little-endian. The program is fixed, so code that does not fit is a bug. */
static void emit(struct assembler *as, uint64_t value, unsigned bytes)
{
    if (as->size + bytes > CODE_BYTES_MAX)
        abort();
    for (; bytes > 0; bytes--, value >>= 8)
        as->bytes[as->size++] = (uint8_t)value;
}

/* `field` is a second register, or more bits of the opcode. */
static void on_register(struct assembler *as, uint8_t opcode, unsigned field, enum reg operand)
{
    emit(as, REX_W, 1);
    emit(as, opcode, 1);
    emit(as, 0xc0 | field << 3 | operand, 1);
}

static void on_memory(struct assembler *as, uint8_t opcode, unsigned field, struct mem operand)
{
    emit(as, REX_W, 1);
    emit(as, opcode, 1);
    emit(as, 0x80 | field << 3 | operand.base, 1);
    emit(as, (uint32_t)operand.offset, 4);
}

void asm_push(struct assembler *as, enum reg from)
{
    emit(as, 0x50u + from, 1);
}

void asm_pop(struct assembler *as, enum reg to)
{
    emit(as, 0x58u + to, 1);
}

void asm_push_mem(struct assembler *as, struct mem from)
{
    on_memory(as, 0xff, 6, from);
}

void asm_pop_mem(struct assembler *as, struct mem to)
{
    on_memory(as, 0x8f, 0, to);
}

void asm_move(struct assembler *as, enum reg to, enum reg from)
{
    on_register(as, 0x89, from, to);
}

void asm_move_constant(struct assembler *as, enum reg to, uint64_t value)
{
    emit(as, REX_W, 1);
    emit(as, 0xb8u + to, 1);
    emit(as, value, 8);
}

void asm_store(struct assembler *as, struct mem to, enum reg from)
{
    on_memory(as, 0x89, from, to);
}

void asm_store_constant(struct assembler *as, struct mem to, int32_t value)
{
    on_memory(as, 0xc7, 0, to);
    emit(as, (uint32_t)value, 4);
}

void asm_increment(struct assembler *as, struct mem word)
{
    on_memory(as, 0xff, 0, word);
}

void asm_loop(struct assembler *as, struct mem counter, uint32_t top)
{
    on_memory(as, 0xff, 1, counter); /* dec */
    emit(as, 0x850f, 2);             /* jnz */
    emit(as, top - (as->size + 4), 4);
}

void asm_call(struct assembler *as, enum reg target)
{
    on_register(as, 0xff, 2, target);
}

void asm_call_mem(struct assembler *as, struct mem target)
{
    on_memory(as, 0xff, 2, target);
}

void asm_leave(struct assembler *as)
{
    emit(as, 0xc9, 1);
}

void asm_return(struct assembler *as)
{
    emit(as, 0xc3, 1);
}
