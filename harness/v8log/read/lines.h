/* The lines of a plain or gzipped stream, read in large blocks and never copied. */
#ifndef HARNESS_IMPORT_LINES_H
#define HARNESS_IMPORT_LINES_H

#include "v8log/read/fields.h"

#define LINE_MAX_MIB 64

enum line_status {
    LINE_WHOLE,
    LINE_CUT,         /* the stream ends inside it */
    LINE_ARCHIVE_CUT, /* its gzip data ends too soon, inside it or just before it */
    LINE_TOO_LONG,    /* the span is its beginning */
    LINE_NONE,        /* the end, or an error */
};

struct line_reader {
    struct gzFile_s *file;
    char *buffer;
    size_t capacity, start, searched, end; /* start..searched has no newline */
    bool ended, cut, skipping;

    uint64_t number; /* of the latest line, from 1 */
    uint64_t bytes;
    const char *error; /* or NULL */
};

void lines_open(struct line_reader *reader, int fd);
/* Before the first line is taken: gives the stream's beginning, which is all of it or more than
 * `size` bytes. A zero byte follows. It holds until the next call. */
struct span lines_peek(struct line_reader *reader, size_t size);
/* Gives a line without its LF or CRLF. It holds until the next call. */
enum line_status lines_next(struct line_reader *reader, struct span *line);
void lines_close(struct line_reader *reader);

#endif
