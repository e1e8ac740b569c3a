/* As much of x86-64 as the compiler needs. Every operand is 64 bits wide. */
#ifndef ASSEMBLER_H
#define ASSEMBLER_H

#include <stdint.h>

#define CODE_BYTES_MAX 256

enum reg {
    RAX,
    RCX,
    RDX,
    RBX,
    RSP,
    RBP,
    RSI,
    RDI
};

/* The word at base + offset. The base is never RSP, which has an encoding of its own. */
struct mem {
    enum reg base;
    int32_t offset;
};

struct assembler {
    uint8_t bytes[CODE_BYTES_MAX];
    uint32_t size;
};

void asm_push(struct assembler *as, enum reg from);
void asm_pop(struct assembler *as, enum reg to);
void asm_push_mem(struct assembler *as, struct mem from);
void asm_pop_mem(struct assembler *as, struct mem to);
void asm_move(struct assembler *as, enum reg to, enum reg from);
void asm_move_constant(struct assembler *as, enum reg to, uint64_t value);
void asm_store(struct assembler *as, struct mem to, enum reg from);
void asm_store_constant(struct assembler *as, struct mem to, int32_t value);
void asm_increment(struct assembler *as, struct mem word);
/* Decrements the counter, and jumps back to the offset `top` unless that leaves 0. */
void asm_loop(struct assembler *as, struct mem counter, uint32_t top);
void asm_call(struct assembler *as, enum reg target);
void asm_call_mem(struct assembler *as, struct mem target);
void asm_leave(struct assembler *as);
void asm_return(struct assembler *as);

#endif
