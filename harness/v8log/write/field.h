/* Fields of a record in V8's log. */
#ifndef HARNESS_V8OUT_FIELD_H
#define HARNESS_V8OUT_FIELD_H

#include <stdint.h>
#include <stdio.h>

/* Writes UTF-8 as V8 escapes it: printable ASCII, with no comma. */
void v8field_text(FILE *out, const char *text);
/* These begin a field, with its comma. */
void v8field_address(FILE *out, uintptr_t address);
void v8field_now(FILE *out);

#endif
