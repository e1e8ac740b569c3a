#include "sim/memory.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

void sim_out_of_memory(void)
{
    fputs("profsim: error: out of memory\n", stderr);
    _exit(2);
}

static void *or_exit(void *block)
{
    if (!block)
        sim_out_of_memory();
    return block;
}

void *sim_alloc(size_t count, size_t size)
{
    return or_exit(calloc(count ? count : 1, size));
}

void *sim_resize(void *block, size_t count, size_t size)
{
    return or_exit(reallocarray(block, count ? count : 1, size));
}

char *sim_copy_string(const char *text)
{
    size_t size = strlen(text) + 1;

    return memcpy(sim_resize(NULL, size, 1), text, size);
}

void *sim_grow(void *items, size_t *capacity, size_t needed, size_t size)
{
    size_t doubled = *capacity ? *capacity * 2 : 8;

    *capacity = doubled > needed ? doubled : needed;
    return sim_resize(items, *capacity, size);
}
