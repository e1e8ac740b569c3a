/* The real heap, which the profiler shares with the simulator. */
#ifndef HARNESS_HEAP_H
#define HARNESS_HEAP_H

/* glibc unmaps a large block when it is freed, but only until it has seen one freed. Without this,
 * a use after free would crash in a run that is made alone, and not in the same run of a hunt. */
void heap_keep_freed_mapped(void);

#endif
