#include "x86_64.h"

#include <stdbool.h>
#include <string.h>

enum {
    SP_REGISTER = 4,
    PREFIXES_MAX = 14,
    READ_MAX = 32,
    REX_W = 8,
    REX_R = 4,
    REX_B = 1,
};

/* What follows each opcode: . nothing, m a ModRM operand, b w z an immediate of 1, 2 or 4 bytes,
 * B Z the operand and then b or z, q 8 bytes, v z or q. p is a prefix, r is REX, and - is invalid.
 */
/* clang-format off */
static const char first_map[] =
    "mmmmbz--mmmmbz--" "mmmmbz--mmmmbz--" "mmmmbzp-mmmmbzp-" "mmmmbzp-mmmmbzp-"
    "rrrrrrrrrrrrrrrr" "................" "---mppppzZbB...." "bbbbbbbbbbbbbbbb"
    "BZ-Bmmmmmmmmmmmm" "..........-....." "qqqq....bz......" "bbbbbbbbvvvvvvvv"
    "BBw.--BZ-.w.-b--" "mmmm---.mmmmmmmm" "bbbbbbbbzz-b...." "p-pp-.mm......mm";
static const char second_map[] =
    "mmmm-.....---m--" "mmmmmmmmmmmmmmmm" "mmmm----mmmmmmmm" "......-.--------"
    "mmmmmmmmmmmmmmmm" "mmmmmmmmmmmmmmmm" "mmmmmmmmmmmmmmmm" "BBBBmmm.mm--mmmm"
    "zzzzzzzzzzzzzzzz" "mmmmmmmmmmmmmmmm" "...mBm--...mBmmm" "mmmmmmmmmmBmmmmm"
    "mmBmBBBm........" "mmmmmmmmmmmmmmmm" "mmmmmmmmmmmmmmmm" "mmmmmmmmmmmmmmmm";
/* clang-format on */

struct parts {
    const uint8_t *next;
    unsigned map; /* 0 for opcodes of one byte */
    uint8_t rex, opcode, modrm;
    bool narrow; /* operands have 16 bits */
    int32_t immediate;
};

/* Returns the opcode's letter. */
static char read_opcode(struct parts *parts)
{
    for (int i = 0; i < PREFIXES_MAX && first_map[*parts->next] == 'p'; i++)
        parts->narrow |= *parts->next++ == 0x66;
    if (first_map[*parts->next] == 'r')
        parts->rex = *parts->next++;

    const uint8_t *at = parts->next;
    if (at[0] == 0x0f) {
        parts->map = at[1] == 0x38 ? 2 : at[1] == 0x3a ? 3 : 1;
        parts->next += parts->map == 1 ? 1 : 2;
    } else if (at[0] == 0xc5) { /* VEX in two bytes */
        parts->map = 1;
        parts->next += 2;
    } else if (at[0] == 0xc4 || at[0] == 0x62) { /* VEX in three, and EVEX */
        parts->map = at[1] & 7;
        parts->next += at[0] == 0xc4 ? 3 : 4;
    }
    parts->opcode = *parts->next++;
    if (parts->map < 2)
        return (parts->map ? second_map : first_map)[parts->opcode];
    return parts->map == 3 ? 'B' : 'm';
}

static void read_operand(struct parts *parts)
{
    parts->modrm = *parts->next++;

    unsigned mode = parts->modrm >> 6, base = parts->modrm & 7;
    if (mode != 3 && base == SP_REGISTER)
        base = *parts->next++ & 7;
    parts->next += mode == 1 ? 1 : mode == 2 || (mode == 0 && base == FP_REGISTER) ? 4 : 0;
}

static size_t immediate_bytes(const struct parts *parts, char letter)
{
    bool wide = parts->rex & REX_W;

    /* In these two groups, only `test` has an immediate. */
    if (parts->map == 0 && (parts->opcode | 1) == 0xf7 && (parts->modrm & 0x30) == 0)
        letter = parts->opcode == 0xf6 ? 'b' : 'z';
    if (letter == 'q' || (letter == 'v' && wide))
        return 8;
    if (letter == 'z' || letter == 'Z' || letter == 'v')
        return parts->narrow && !wide ? 2 : 4;
    return letter == 'w' ? 2 : letter == 'b' || letter == 'B';
}

#define DOES(what, with) ((struct instruction){.effect = (what), .operand = (int32_t)(with)})

/* Of the moves and the arithmetic that compilers use on sp and fp. */
static struct instruction effect_on_registers(const struct parts *parts)
{
    uint8_t opcode = parts->opcode;
    unsigned group = parts->modrm >> 3 & 7, reg = group + (parts->rex & REX_R ? 8 : 0);
    unsigned other =
        parts->modrm < 0xc0 ? NO_REGISTER : (parts->modrm & 7u) + (parts->rex & REX_B ? 8 : 0);
    bool arithmetic = opcode < 0x38 && opcode % 8 < 4, moves = (opcode | 2) == 0x8b;
    bool to_reg = opcode == 0x8d || opcode & 2;

    if ((opcode == 0x81 || opcode == 0x83) && other == SP_REGISTER && group != 7 /* cmp */)
        return group == 5   ? DOES(GROW, parts->immediate)
               : group == 0 ? DOES(GROW, -(int64_t)parts->immediate)
                            : DOES(SET_SP, 0);
    if (!(parts->rex & REX_W) || !(arithmetic || moves || opcode == 0x8d))
        return DOES(OTHER, 0);
    if (moves && (to_reg ? reg : other) == FP_REGISTER && (to_reg ? other : reg) == SP_REGISTER)
        return DOES(BUILD, 0);
    return DOES((to_reg ? reg : other) == SP_REGISTER ? SET_SP : OTHER, 0);
}

static struct instruction effect_of(const struct parts *parts)
{
    uint8_t opcode = parts->opcode;
    unsigned group = parts->modrm >> 3 & 7, reg = opcode % 8 + (parts->rex & REX_B ? 8 : 0);

    if (parts->map > 0)
        return DOES(parts->map == 1 && opcode >> 4 == 8 ? BRANCH : OTHER, parts->immediate);
    if (opcode >> 4 == 7)
        return DOES(BRANCH, parts->immediate);
    if (opcode >> 4 == 5)
        return opcode == 0x5d && reg == FP_REGISTER ? DOES(UNBUILD, 0)
                                                    : DOES(opcode < 0x58 ? PUSH : POP, reg);
    if (opcode == 0x68 || opcode == 0x6a || opcode == 0x9c || (opcode == 0xff && group == 6))
        return DOES(PUSH, NO_REGISTER);
    if (opcode == 0x8f || opcode == 0x9d)
        return DOES(POP, NO_REGISTER);
    if (opcode == 0xc9)
        return DOES(UNBUILD, 0);
    if (opcode == 0xe8 || (opcode == 0xff && group == 2))
        return DOES(CALL, 0);
    if (opcode == 0xe9 || opcode == 0xeb)
        return DOES(JUMP, parts->immediate);
    if (opcode == 0xff && group == 4)
        return DOES(parts->modrm == 0x24 /* with an index */ ? TABLE_JUMP : HAND_OVER, 0);
    if (opcode == 0xc2 || opcode == 0xc3)
        return DOES(HAND_OVER, 0);
    return effect_on_registers(parts);
}

struct instruction profsymbols_decode(const uint8_t *code, size_t size)
{
    uint8_t padded[READ_MAX] = {0};

    if (size < READ_MAX)
        code = memcpy(padded, code, size);

    struct parts parts = {.next = code};
    char letter = read_opcode(&parts);
    if (letter == 'm' || letter == 'B' || letter == 'Z')
        read_operand(&parts);

    size_t bytes = immediate_bytes(&parts, letter), length = (size_t)(parts.next - code) + bytes;
    if (letter == '-' || letter == 'p' || letter == 'r' || length > size)
        return (struct instruction){.length = 1, .effect = STOP};
    if (bytes == 1)
        parts.immediate = *parts.next - (*parts.next & 0x80) * 2;
    if (bytes == 4)
        memcpy(&parts.immediate, parts.next, bytes);

    struct instruction instruction = effect_of(&parts);
    instruction.length = (uint32_t)length;
    return instruction;
}
