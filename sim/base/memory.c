#include "sim/memory.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

void sim_out_of_memory(void)
{
    struct rlimit space, data;

    getrlimit(RLIMIT_AS, &space);
    getrlimit(RLIMIT_DATA, &data);
    if (space.rlim_cur == RLIM_INFINITY && data.rlim_cur == RLIM_INFINITY)
        fputs("profsim: error: out of memory\n", stderr);
    else
        fprintf(stderr,
                "profsim: error: out of memory under the limit of %ju MiB that ulimit -%c sets, "
                "which counts reserved memory too\n",
                (uintmax_t)SIM_MIN(space.rlim_cur, data.rlim_cur) >> 20,
                space.rlim_cur <= data.rlim_cur ? 'v' : 'd');
    _exit(2);
}

void *sim_alloc_touched(size_t count, size_t size)
{
    void *volatile block = sim_resize(NULL, count, size); /* or the compiler would call calloc */

    return memset(block, 0, count * size);
}

void *sim_alloc(size_t count, size_t size)
{
    /* glibc's calloc passes over its quickest cache. */
    return count * size <= SIM_QUICK_BYTES ? sim_alloc_touched(count, size)
                                           : sim_allocated(calloc(count, size));
}

void *sim_resize(void *block, size_t count, size_t size)
{
    size_t bytes;

    if (__builtin_mul_overflow(count ? count : 1, size, &bytes))
        sim_out_of_memory();
    return sim_allocated(block ? realloc(block, bytes) : malloc(bytes));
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
