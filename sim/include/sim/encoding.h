/* The encodings that an input file may have. */
#ifndef SIM_ENCODING_H
#define SIM_ENCODING_H

#include "sim/arena.h"
#include "sim/source.h"

/* Sets the source's text from UTF-8 or UTF-16, with or without a byte-order mark. What is not valid
 * in the file is not valid in the text, so that the reader can refuse it at its place. */
void sim_decode(struct sim_source *source, struct sim_arena *arena, const char *bytes, size_t size);

/* Reads the character that begins a string. Returns its length in bytes, or 0 if it is not UTF-8.
 */
size_t sim_utf8_read(const char *text, uint32_t *code);
/* Returns the bytes written: 1 to 4, with no terminator. */
size_t sim_utf8_write(char *out, uint32_t code);
/* Returns the character of a surrogate pair, or 0 if the two units are not one. */
uint32_t sim_utf16_join(uint32_t high, uint32_t low);

#endif
