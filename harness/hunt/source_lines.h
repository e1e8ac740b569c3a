/* Source lines for addresses in this program, by way of addr2line from binutils. */
#ifndef HARNESS_SOURCE_LINES_H
#define HARNESS_SOURCE_LINES_H

#include <stddef.h>

/* Writes FILE:LINE for a return address, or "" if that cannot be had. */
void source_line_of(const void *site, char *out, size_t size);
/* Ends the addr2line that the first of those started. */
void source_lines_close(void);

#endif
