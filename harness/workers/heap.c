#include "workers/heap.h"

#include <malloc.h>

enum {
    KEPT_BYTES = 32 << 20 /* the most that glibc allows as its threshold for mmap */
};

void heap_keep_freed_mapped(void)
{
    mallopt(M_MMAP_THRESHOLD, KEPT_BYTES);
    mallopt(M_TRIM_THRESHOLD, 2 * KEPT_BYTES);
}
