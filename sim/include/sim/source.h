/* The text of an input file, and messages that point into it. */
#ifndef SIM_SOURCE_H
#define SIM_SOURCE_H

#include "sim/text.h"

#include <stdbool.h>

/* Lines and columns count characters from 1. Line 0 is outside the text: there column 0 is the file
 * as a whole, and column N is the source's Nth setting. */
struct sim_place {
    uint32_t line, column, width;
};

struct sim_source {
    const char *path;
    const char *text; /* as UTF-8 without a byte-order mark, whatever the file had */
    size_t size;
    const char *const *settings; /* each KEY=VALUE that overrides the text */
    struct sim_place passed;     /* these two are set by sim_source_seek */
    size_t passed_bytes;
};

/* Adds "PATH:LINE:COLUMN: error: MESSAGE", the source line, and a mark under the place. Control
 * characters in any of them are escaped. */
void sim_source_error(struct sim_text *out, const struct sim_source *source, struct sim_place place,
                      const char *format, ...) SIM_PRINTF(4, 5);

/* Convert between places and byte offsets, in time that grows with the text. */
size_t sim_source_offset(const struct sim_source *source, struct sim_place place);
struct sim_place sim_source_place(const struct sim_source *source, size_t offset);
/* Spares messages about this place, and later ones, a search of the text before it. */
void sim_source_seek(struct sim_source *source, struct sim_place place);
bool sim_source_begins_line(const struct sim_source *source, size_t offset);

/* Returns the candidate that `name` is most likely a slip for, or NULL if none is close. */
const char *sim_nearest_name(const char *name, const char *const *candidates, size_t count);
/* Adds "no KIND named 'NAME'", and then the nearest candidate or, if they are few, all of them. */
void sim_text_add_unknown(struct sim_text *out, const char *kind, const char *name,
                          const char *const *candidates, size_t count);

#endif
