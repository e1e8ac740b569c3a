/* What a user hands to the program: files, and numbers as text. */
#ifndef SIM_INPUT_H
#define SIM_INPUT_H

#include "sim/text.h"

#include <stdbool.h>

/* Adds the bytes of a file, or of standard input if `path` is NULL. Returns 0 or an errno, which is
 * EFBIG if there are more than `bytes_max`: a path may name an endless stream. */
int sim_read_file(const char *path, size_t bytes_max, struct sim_text *bytes);

/* Reads the decimal digits that begin the text, and returns how many there are. Unlike strtoull it
 * takes no sign or space. If the number does not fit, it gives UINT64_MAX and sets `*overflow`,
 * which may be NULL. */
size_t sim_parse_digits(const char *text, uint64_t *number, bool *overflow);
/* Takes digits and nothing else. Returns NULL, or what is wrong with the text. */
const char *sim_parse_number(const char *text, uint64_t *number);

#endif
