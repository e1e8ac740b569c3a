/* What an instruction does to the stack and to the flow of control. */
#ifndef PROFSYMBOLS_X86_64_H
#define PROFSYMBOLS_X86_64_H

#include <stddef.h>
#include <stdint.h>

enum effect {
    OTHER,
    PUSH, /* the operand is the register, or NO_REGISTER */
    POP,
    GROW,    /* the stack, by so many bytes */
    SET_SP,  /* to who knows what */
    BUILD,   /* fp becomes sp */
    UNBUILD, /* the frame is left, and fp is popped */
    CALL,
    BRANCH, /* the operand counts from the next instruction */
    JUMP,   /* From here on, the next instruction does not follow. */
    TABLE_JUMP,
    HAND_OVER, /* a return, or a jump that stands for a call and a return */
    STOP,      /* a trap, or bytes that are no instruction */
};

enum {
    FP_REGISTER = 5,
    NO_REGISTER = 16
};

struct instruction {
    uint32_t length; /* from 1 to `size` */
    enum effect effect;
    int32_t operand;
};

struct instruction profsymbols_decode(const uint8_t *code, size_t size);

#endif
