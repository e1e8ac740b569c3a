/* Taking `function url:line:column` apart. Both the function and the URL may have spaces. */
#ifndef HARNESS_IMPORT_NAMES_H
#define HARNESS_IMPORT_NAMES_H

#include "profcore.h"
#include "sim/text.h"
#include "v8log/read/scripts.h"

/* Cuts `:line:column` off the end of the span, if it is there. */
bool names_cut_place(struct span *text, int32_t *line, int32_t *column);

/* Fills in the name, which points into `buffer`, and the script, line and column that the text has.
 * The function's kind must be set. */
void names_read(struct prof_function *function, struct span text, bool escaped,
                struct scripts *scripts, struct sim_text *buffer);

#endif
