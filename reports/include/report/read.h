/* The readers. Each turns any text into a profile, in linear time. */
#ifndef REPORT_READ_H
#define REPORT_READ_H

#include "report/profile.h"

struct report_input {
    const char *text; /* UTF-8, with a terminator after its `size` bytes */
    size_t size;

    /* Set if it is refused */
    size_t error_offset;
    char error[256];
};

struct report_reader {
    const char *extensions[2];
    bool (*recognizes)(const char *text); /* NULL if only a file's name can tell */
    /* Fills an empty profile. Returns false at the first input error. */
    bool (*read)(struct report_input *input, struct report_profile *profile);
};

extern const struct report_reader report_folded_reader;

/* Reads a file, or standard input for "-", and undoes any gzip. Returns NULL, or what went wrong.
 * Either way `*bytes` is the caller's to free. */
const char *report_load(const char *path, char **bytes, size_t *size);
/* Returns a profile whose hits add up to 2^64 - 1 at most, or NULL. The input's error is then
 * empty if memory ran out. */
struct report_profile *report_read(const struct report_reader *reader, struct report_input *input);

/* Goes by the extension, or else by the text. Returns NULL if neither tells. */
const struct report_reader *report_reader_of(const char *path, const char *text);
/* Case and a further .gz do not count. */
bool report_has_extension(const char *path, const char *extension);

/* For readers: sets the error, whose place `at` points into the text, and returns false. */
bool report_refuse(struct report_input *input, const char *at, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
