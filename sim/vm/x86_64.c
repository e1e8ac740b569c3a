/* The bytes of each instruction. They are never run, but a profiler may read them to recognise a
 * prologue or a return, so they are what a real compiler would emit. */
#include "layout.h"

#include <string.h>

enum operand {
    NO_OPERAND,
    LOCALS_BYTES, /* the last byte */
    FRAME_BYTES
};

struct encoding {
    const char *bytes;
    uint8_t size;
    enum operand operand;
};

enum {
    BYTECODE_HEADER_BYTES = 4,
    BYTECODE_BYTES = 2 /* the operation, and an operand */
};

#define BYTES(string) string, sizeof(string) - 1

/* r13 holds the address of the published fields. */
static const struct encoding encodings[OP_COUNT] = {
    [OP_NOP] = {BYTES("\x90"), NO_OPERAND},                            /* nop */
    [OP_JUMP] = {BYTES("\xe9\0\0\0\0"), NO_OPERAND},                   /* jmp */
    [OP_ACT] = {BYTES("\x48\x0f\xaf\xc1"), NO_OPERAND},                /* imul rax, rcx */
    [OP_PUSH_FP] = {BYTES("\x55"), NO_OPERAND},                        /* push rbp */
    [OP_SET_FP] = {BYTES("\x48\x89\xe5"), NO_OPERAND},                 /* mov rbp, rsp */
    [OP_USE_FP] = {BYTES("\x48\x89\xf5"), NO_OPERAND},                 /* mov rbp, rsi */
    [OP_PUSH_CONTEXT] = {BYTES("\x56"), NO_OPERAND},                   /* push rsi */
    [OP_RESERVE] = {BYTES("\x48\x83\xec\0"), LOCALS_BYTES},            /* sub rsp, N */
    [OP_CLOBBER_FP] = {BYTES("\x48\x89\xfd"), NO_OPERAND},             /* mov rbp, rdi */
    [OP_RELEASE] = {BYTES("\x48\x83\xc4\0"), FRAME_BYTES},             /* add rsp, N */
    [OP_POP_FP] = {BYTES("\x5d"), NO_OPERAND},                         /* pop rbp */
    [OP_RETURN] = {BYTES("\xc3"), NO_OPERAND},                         /* ret */
    [OP_CALL] = {BYTES("\xff\xd1"), NO_OPERAND},                       /* call rcx */
    [OP_RECURSE] = {BYTES("\x74\x07\xff\xd1"), NO_OPERAND},            /* je +7; call rcx */
    [OP_TAIL_JUMP] = {BYTES("\xff\xe1"), NO_OPERAND},                  /* jmp rcx */
    [OP_LAZY_DEOPT] = {BYTES("\x41\xff\x55\x40"), NO_OPERAND},         /* call [r13+64] */
    [OP_PUSH_BYTECODE] = {BYTES("\x57"), NO_OPERAND},                  /* push rdi */
    [OP_PUSH_OFFSET] = {BYTES("\x52"), NO_OPERAND},                    /* push rdx */
    [OP_PUSH_RECORD] = {BYTES("\x49\xff\x47\x08"), NO_OPERAND},        /* inc [r15+8] */
    [OP_POP_RECORD] = {BYTES("\x49\xff\x4f\x08"), NO_OPERAND},         /* dec [r15+8] */
    [OP_SWITCH] = {BYTES("\x48\x87\x27"), NO_OPERAND},                 /* xchg [rdi], rsp */
    [OP_BEGIN_COROUTINE] = {BYTES("\xff\xd1"), NO_OPERAND},            /* call rcx */
    [OP_END_COROUTINE] = {BYTES("\xff\xd1"), NO_OPERAND},              /* call rcx */
    [OP_SAVE_EXIT_FP] = {BYTES("\x41\xff\x75\x08"), NO_OPERAND},       /* push [r13+8] */
    [OP_SAVE_ENTRY_FP] = {BYTES("\x41\xff\x75\0"), NO_OPERAND},        /* push [r13] */
    [OP_PUBLISH_ENTRY_FP] = {BYTES("\x49\x89\x6d\0"), NO_OPERAND},     /* mov [r13], rbp */
    [OP_CLEAR_EXIT_FP] = {BYTES("\x49\x83\x65\x08\0"), NO_OPERAND},    /* and [r13+8], 0 */
    [OP_INVOKE] = {BYTES("\xff\xd1"), NO_OPERAND},                     /* call rcx */
    [OP_RESTORE_EXIT_FP] = {BYTES("\x49\x89\x5d\x08"), NO_OPERAND},    /* mov [r13+8], rbx */
    [OP_RESTORE_ENTRY_FP] = {BYTES("\x4d\x89\x65\0"), NO_OPERAND},     /* mov [r13], r12 */
    [OP_PUSH_CALLEE] = {BYTES("\x53"), NO_OPERAND},                    /* push rbx */
    [OP_PUBLISH_EXIT_FP] = {BYTES("\x49\x89\x6d\x08"), NO_OPERAND},    /* mov [r13+8], rbp */
    [OP_CALL_C] = {BYTES("\xff\xd3"), NO_OPERAND},                     /* call rbx */
    [OP_WITHDRAW_EXIT_FP] = {BYTES("\x49\x83\x65\x08\0"), NO_OPERAND}, /* and [r13+8], 0 */
    [OP_SWITCH_STATE] = {BYTES("\x4d\x87\x75\x28"), NO_OPERAND},       /* xchg [r13+40], r14 */
    [OP_RESTORE_STATE] = {BYTES("\x4d\x89\x75\x28"), NO_OPERAND},      /* mov [r13+40], r14 */
};

static void encode(const struct vm_layout *layout, const struct vm_instruction *instruction,
                   uint8_t *out)
{
    const struct encoding *encoding = &encodings[instruction->op];

    if (layout->info.interpreted) {
        *out = (uint8_t)instruction->op;
        return;
    }
    memcpy(out, encoding->bytes, encoding->size);
    if (encoding->operand != NO_OPERAND)
        out[encoding->size - 1] =
            (uint8_t)(layout->frame_bytes - (encoding->operand == LOCALS_BYTES ? 8 : 0));
    if (instruction->op == OP_JUMP) {
        uint32_t distance = layout->instructions.items[instruction->target].offset -
                            instruction->offset - encoding->size;

        memcpy(out + 1, &distance, sizeof distance);
    }
}

void vm_encode(struct vm_layout *layout, struct sim_arena *arena)
{
    uint32_t size = layout->info.interpreted ? BYTECODE_HEADER_BYTES : 0;

    SIM_EACH (instruction, layout->instructions) {
        instruction->offset = size;
        size += layout->info.interpreted ? BYTECODE_BYTES : encodings[instruction->op].size;
    }

    uint8_t *bytes = sim_arena_alloc(arena, size);
    SIM_EACH (instruction, layout->instructions)
        encode(layout, instruction, bytes + instruction->offset);
    layout->bytes = bytes;
    layout->info.size = size;
}

void vm_fill_with_traps(uintptr_t start, size_t size)
{
    memset((void *)start, 0xcc, size); /* int3 */
}
