/* A nameless file, where output that is written as the run goes can wait in constant memory. A run
 * that crashes, or a title that does not exist, then leaves nothing behind. */
#ifndef HARNESS_SPOOL_H
#define HARNESS_SPOOL_H

#include <stdbool.h>
#include <stdio.h>

/* Returns a file to close, or NULL, having said why. */
FILE *spool_open(void);
/* Returns false if either file has ever had an error. */
bool spool_copy(FILE *spool, FILE *out);

#endif
