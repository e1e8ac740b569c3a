/* Users' text, made safe to print. */
#ifndef REPORT_ESCAPE_H
#define REPORT_ESCAPE_H

#include "report/write.h"

/* Returns a copy to free, with U+FFFD for each byte that is not UTF-8; NULL if there is no memory.
 */
char *report_valid_utf8(const char *text, void *(*allocate)(size_t));

/* Escapes whatever could end a line or steer a terminal, and bytes that are not UTF-8. */
void report_write_printable(FILE *out, const char *text);

#endif
