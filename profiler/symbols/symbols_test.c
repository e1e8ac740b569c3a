#include "suite.h"

#include <elf.h>
#include <errno.h>
#include <profsymbols.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

/* A local function, with a label at each change of its frame. */
extern const char sample[], pushed[], sized[], popped[], lost[], first[], sample_end[];
__asm__(".pushsection .text\n .type sample, @function\n"
        "sample: .cfi_startproc\n push %rbx\n .cfi_def_cfa_offset 16\n"
        "pushed: push %rbp\n .cfi_def_cfa_offset 24\n .cfi_offset rbp, -24\n"
        "sub $200, %rsp\n .cfi_def_cfa_offset 224\n .cfi_remember_state\n"
        "sized: add $200, %rsp\n pop %rbp\n pop %rbx\n .cfi_def_cfa_offset 8\n"
        "popped: ret\n .cfi_restore_state\n .cfi_register rip, rax\n"
        "lost: nop\n .cfi_undefined rip\n"
        "first: nop\n .cfi_endproc\n .size sample, . - sample\n"
        "sample_end: int3\n .popsection");

/* Two stubs of a PLT, with the expression that GNU ld writes for them. */
extern const char stubs[];
__asm__(".pushsection .text\n .balign 16\n stubs: .cfi_startproc\n"
        ".cfi_escape 0x0f, 11, 0x77, 8, 0x80, 0, 0x3f, 0x1a, 0x3b, 0x2a, 0x33, 0x24, 0x22\n"
        ".fill 32, 1, 0x90\n .cfi_endproc\n .popsection");

static struct prof_native described(const void *address)
{
    struct prof_native native = {.function.name = "", .rule = PROF_FRAME_UNTRUSTED};

    CU_ASSERT(profsymbols_name_native(NULL, (uintptr_t)address, &native));
    return native;
}

static void functions_are_named(void)
{
    struct prof_native native;

    CU_ASSERT_STRING_EQUAL(described(sample).function.name, "sample");
    CU_ASSERT_STRING_EQUAL(described(first).function.name, "sample");
    CU_ASSERT_NSTRING_EQUAL(described(sample_end).function.name, "+0x", 3);
    CU_ASSERT_STRING_EQUAL(described((const void *)getauxval).function.name, "getauxval");
    CU_ASSERT(strstr(described((const void *)getauxval).function.script, "libc.so") != NULL);
    CU_ASSERT_FALSE(profsymbols_name_native(NULL, (uintptr_t)&native, &native));
    CU_ASSERT_FALSE(profsymbols_frame_rule((uintptr_t)&native, &native));
}

static void rules_come_from_the_unwind_table(void)
{
    CU_ASSERT_EQUAL(described(sample).rule, PROF_FRAME_ABSENT);
    CU_ASSERT_EQUAL(described(pushed).rule, PROF_FRAME_PUSHED);
    CU_ASSERT_EQUAL(described(sized).rule, PROF_FRAME_SIZED);
    CU_ASSERT_EQUAL(described(sized).return_offset, 216);
    CU_ASSERT_EQUAL(described(sized).fp_offset, 16);
    CU_ASSERT_EQUAL(described(popped).rule, PROF_FRAME_ABSENT);
    CU_ASSERT_EQUAL(described(lost).rule, PROF_FRAME_UNTRUSTED);
    CU_ASSERT_EQUAL(described(first).rule, PROF_FRAME_OUTERMOST);
    for (size_t i = 0; i < 32; i++)
        CU_ASSERT_EQUAL(described(stubs + i).rule,
                        i % 16 < 11 ? PROF_FRAME_ABSENT : PROF_FRAME_PUSHED);
}

/* ---- Files ---- */

/* Its code is loaded at 0x401000, from 0x1000 in the file. */
static const struct image {
    Elf64_Ehdr header;
    Elf64_Shdr sections[4];
    Elf64_Sym symbols[3];
    char names[16];
} image = {
    {.e_ident = ELFMAG "\2\1", .e_shoff = offsetof(struct image, sections), .e_shnum = 4},
    {{0},
     {.sh_addr = 0x401000, .sh_offset = 0x1000},
     {.sh_type = SHT_DYNSYM,
      .sh_offset = offsetof(struct image, symbols),
      .sh_size = sizeof image.symbols,
      .sh_link = 3},
     {.sh_offset = offsetof(struct image, names), .sh_size = sizeof image.names}},
    {{1, STT_FUNC, 0, 1, 0x401020, 8},
     {3, STT_FUNC, 0, 1, 0x401020, 8},
     {5, STT_FUNC, 0, 1, 0x401000, 16}},
    "\0__f\0g",
};

static struct profsymbols_file *open_bytes(const void *bytes, size_t size)
{
    int descriptor = memfd_create("image", 0);
    char path[32];

    CU_ASSERT_EQUAL(write(descriptor, bytes, size), (ssize_t)size);
    snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);

    struct profsymbols_file *file = profsymbols_open(path);
    close(descriptor);
    return file;
}

static void a_file_is_searched_by_offset(void)
{
    struct profsymbols_file *file = open_bytes(&image, sizeof image);

    CU_ASSERT_PTR_NULL(profsymbols_find(file, 0xfff));
    CU_ASSERT_STRING_EQUAL(profsymbols_find(file, 0x100f), "g");
    CU_ASSERT_PTR_NULL(profsymbols_find(file, 0x1010));
    CU_ASSERT_STRING_EQUAL(profsymbols_find(file, 0x1020), "f");
    profsymbols_close(file);
}

static void a_damaged_file_is_refused_or_read_within_bounds(void)
{
    CU_ASSERT(!profsymbols_open("/") && errno == ENOEXEC);
    CU_ASSERT(!profsymbols_open("") && errno == ENOENT);
    for (size_t i = 0; i < sizeof image; i++) {
        struct image damaged = image;

        CU_ASSERT(!open_bytes(&image, i) && errno == ENOEXEC);
        ((uint8_t *)&damaged)[i] = 0xff;

        struct profsymbols_file *file = open_bytes(&damaged, sizeof damaged);
        const char *name = profsymbols_find(file, 0x1000);
        CU_ASSERT(!name || strlen(name) <= sizeof image);
        profsymbols_close(file);
    }
}

/* ---- Generated code ---- */

/* `rules` has a letter for each byte: Built, Absent, Pushed, Untrusted or Sized. */
static bool infers(const char *code, bool first_call_builds, const char *rules)
{
    size_t size = strlen(rules), count, row = 0;
    struct prof_frame_row *rows = profsymbols_infer_rows(code, size, first_call_builds, &count);
    bool same = rows;

    for (size_t i = 0; same && i < size; i++) {
        row += row + 1 < count && rows[row + 1].offset == i;
        same = "BAPUS"[rows[row].rule] == rules[i];
    }
    free(rows);
    return same;
}

#define PROLOGUE "\x55\x48\x89\xe5"

static void rows_follow_the_jumps(void)
{
    /* je; ret; and only the slow path has a frame: leave; jmp back */
    CU_ASSERT(infers("\x74\x01\xc3" PROLOGUE "\xc9\xeb\xf8", false,
                     "AAA"
                     "APPP"
                     "B"
                     "AA"));
    /* sub rsp, 24; add rsp, 24; ret */
    CU_ASSERT(infers("\x48\x83\xec\x18\x48\x83\xc4\x18\xc3", false,
                     "AAAA"
                     "SSSS"
                     "A"));
    /* pop rcx; add rsp, rbx; push rcx; nop; ret */
    CU_ASSERT(infers("\x59\x48\x01\xdc\x51\x90\xc3", false,
                     "A"
                     "UUU"
                     "U"
                     "AA"));
    /* je over a push, so that two paths disagree; nop; ret */
    CU_ASSERT(infers("\x74\x01\x50\x90\xc3", false,
                     "AA"
                     "A"
                     "U"
                     "A"));
    /* leave; ret; and a handler that nothing jumps to: nop; leave; ret */
    CU_ASSERT(infers(PROLOGUE "\xc9\xc3\x90\xc9\xc3", false,
                     "APPP"
                     "BA"
                     "BBA"));
    /* entered with a frame: nop; leave; ret */
    CU_ASSERT(infers("\x90\xc9\xc3", false, "BBA"));
    /* call rax; nop; jmp rax */
    CU_ASSERT(infers("\xff\xd0\x90\xff\xe0", true,
                     "AA"
                     "B"
                     "BB"));
    CU_ASSERT(infers("\xff\xd0\x90\xff\xe0", false,
                     "AA"
                     "A"
                     "AA"));
}

/* Each is followed by a push, and its operands would be pushes too. */
static void instructions_have_their_lengths(void)
{
    static const char *const instructions[] = {
        "\x48\xb8PPPPPPPP",      /* mov rax, imm64 */
        "\x66\xc7\x44\x24PPP",   /* mov word [rsp + disp8], imm16 */
        "\x48\x8b\x05PPPP",      /* mov rax, [rip + disp32] */
        "\x8b\x04\x25PPPP",      /* mov eax, [disp32] */
        "\xf6\x43PP",            /* test byte [rbx + disp8], imm8 */
        "\xf7\xd8",              /* neg eax */
        "\x66\x0f\x3a\x0b\xc0P", /* roundsd */
        "\xc5\xfb\x10\x47P",     /* vmovsd */
        "\xc4\xe3\x79\x0b\xc0P", /* vroundsd */
    };

    for (size_t i = 0; i < sizeof instructions / sizeof *instructions; i++) {
        char code[32], rules[32];

        snprintf(code, sizeof code, "%s\x50\x90", instructions[i]);
        snprintf(rules, sizeof rules, "%.*sP", (int)strlen(code) - 1, "AAAAAAAAAAAAAAAA");
        CU_ASSERT(infers(code, false, rules));
    }
}

static void any_bytes_give_sorted_rows(void)
{
    unsigned seed = 1;

    for (size_t size = 1; size < 500; size++) {
        uint8_t *code = malloc(size);
        size_t count;

        for (size_t i = 0; i < size; i++)
            code[i] = (uint8_t)rand_r(&seed);

        struct prof_frame_row *rows = profsymbols_infer_rows(code, size, size % 2, &count);
        CU_ASSERT(count > 0 && rows[0].offset == 0 && rows[count - 1].offset < size);
        for (size_t i = 1; i < count; i++)
            CU_ASSERT(rows[i - 1].offset < rows[i].offset);
        free(rows);
        free(code);
    }
}

SUITE(TEST(functions_are_named), TEST(rules_come_from_the_unwind_table),
      TEST(a_file_is_searched_by_offset), TEST(a_damaged_file_is_refused_or_read_within_bounds),
      TEST(rows_follow_the_jumps), TEST(instructions_have_their_lengths),
      TEST(any_bytes_give_sorted_rows))
