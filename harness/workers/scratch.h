/* A nameless file in TMPDIR, which goes when it is closed or the process ends. */
#ifndef HARNESS_SCRATCH_H
#define HARNESS_SCRATCH_H

#include <stdio.h>

/* Returns a file to write and read, or NULL with errno set. */
FILE *scratch_open(void);

#endif
