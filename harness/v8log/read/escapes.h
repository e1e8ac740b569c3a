/* The log's escapes, each of which stands for one UTF-16 unit. Raw UTF-8 may stand between them. */
#ifndef HARNESS_IMPORT_ESCAPES_H
#define HARNESS_IMPORT_ESCAPES_H

#include "sim/text.h"
#include "v8log/read/fields.h"

/* Takes an escape, if the span begins with a whole one. */
bool take_escape(struct span *span, uint32_t *unit);
/* Replaces `out` with the text in UTF-8, and returns its string. A backslash that begins no escape
 * stays, and a NUL or half a surrogate pair becomes U+FFFD. */
const char *unescape(struct sim_text *out, struct span text);
/* The same, for a text that has no escapes. */
const char *as_it_is(struct sim_text *out, struct span text);

#endif
