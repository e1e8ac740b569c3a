/* The readers. Each turns any bytes into a profile, in linear time. */
#ifndef REPORT_READ_H
#define REPORT_READ_H

#include "report/profile.h"

struct report_input {
    const char *text; /* UTF-8 unless the reader is binary, with a terminator after `size` bytes */
    size_t size;
    const char *title; /* for the profile, or NULL */

    char unit[32]; /* of the hits, if they are not samples */

    /* Set if it is refused, or if there is something to warn of */
    size_t error_offset;
    char error[256];
};

struct report_reader {
    const char *extensions[3];
    bool binary;
    /* Goes by the beginning of a file. NULL if only a file's name can tell. */
    bool (*recognizes)(const char *text, size_t size);
    /* Fills an empty profile. Returns false at the first input error. */
    bool (*read)(struct report_input *input, struct report_profile *profile);
};

extern const struct report_reader report_folded_reader;

/* Returns a profile whose hits add up to 2^64 - 1 at most, or NULL. The input's error is then
 * empty if memory ran out. */
struct report_profile *report_read(const struct report_reader *reader, struct report_input *input);

/* Goes by the text, which has a terminator, or else by the extension. Returns NULL if neither
 * tells. */
const struct report_reader *report_reader_of(const char *path, const char *text, size_t size);
/* Says what a file is, and what to do, if it is of a well-known kind with no reader; or NULL. */
const char *report_other_kind(const char *bytes, size_t size);
/* Case and a further .gz do not count. */
bool report_has_extension(const char *path, const char *extension);

/* For readers: sets the error, whose place `at` points into the text, and returns false. If the
 * reader then succeeds, it is a warning. */
bool report_refuse(struct report_input *input, const char *at, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
