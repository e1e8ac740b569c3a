/* The encodings that an input file may have. */
#ifndef SIM_ENCODING_H
#define SIM_ENCODING_H

#include "sim/arena.h"
#include "sim/source.h"

/* Sets the source's text from UTF-8 or UTF-16, with or without a byte-order mark. What is not valid
 * in the file is not valid in the text, so that the reader can refuse it at its place. */
void sim_decode(struct sim_source *source, struct sim_arena *arena, const char *bytes, size_t size);

#endif
