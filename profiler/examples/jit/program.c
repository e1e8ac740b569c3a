#include "program.h"

#include "vm.h"

#include <stdlib.h>

#define ITEM_COUNT 16

/* A static function might be cloned under another name. */
#define NATIVE(declaration) \
    declaration;            \
    __attribute__((noinline)) declaration

NATIVE(uint64_t hash_word(uint64_t word))
{
    return (word ^ word >> 29) * UINT64_C(0xbf58476d1ce4e5b9);
}

NATIVE(uint64_t hash_block(uint64_t seed))
{
    for (unsigned i = 0; i < 64; i++)
        seed = hash_word(seed) + i;
    return seed;
}

NATIVE(void native_hash(struct vm_thread *thread))
{
    thread->hash = hash_block(thread->hash);
}

NATIVE(int compare_items(const void *a, const void *b, void *data))
{
    struct vm_thread *thread = data;

    thread->invoke(thread, thread->code[COMPARE]);
    return *(const int *)a - *(const int *)b;
}

/* Comes back into managed code through libc, which may keep anything in the frame pointer. */
NATIVE(void native_sort(struct vm_thread *thread))
{
    int items[ITEM_COUNT];

    for (int i = 0; i < ITEM_COUNT; i++)
        items[i] = i * 7 % ITEM_COUNT;
    qsort_r(items, ITEM_COUNT, sizeof items[0], compare_items, thread);
}

/* clang-format off */
const struct function program[FUNCTION_COUNT] = {
    [MAIN] = {"main", 10, {
        {CALL, 8, .callee = PARSE},
        {CALL, 2, .callee = RANK}}},
    [PARSE] = {"parse", 20, {
        {STEP, .times = 200},
        {CALL, 100, .callee = NEXT_TOKEN},
        {CALL_C, 4, .native = native_hash},
        {CALL_C, 1, .native = vm_safepoint}}},
    /* So short that many ticks fall in its prologue or epilogue. */
    [NEXT_TOKEN] = {"next_token", 30, {
        {STEP, .times = 1}}},
    [RANK] = {"rank", 40, {
        {CALL_C, 1, .native = native_sort}}},
    [COMPARE] = {"compare", 50, {
        {CALL, 10, .callee = NEXT_TOKEN},
        {CALL_C, 1, .native = vm_safepoint}}},
};
/* clang-format on */
