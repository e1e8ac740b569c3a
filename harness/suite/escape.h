/* Makes any bytes fit into a UTF-8 document. */
#ifndef HARNESS_ESCAPE_H
#define HARNESS_ESCAPE_H

#include "sim/text.h"

/* What stands for a character in some syntax. A list of them ends with zeros. */
struct escape {
    char character;
    const char *spelling;
};

/* Any other control character, and each byte that is not part of a character that both UTF-8 and
 * XML allow, becomes \xNN. */
void escape_text(struct sim_text *out, const char *text, const struct escape *escapes);

#endif
