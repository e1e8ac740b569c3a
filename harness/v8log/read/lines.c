#include "v8log/read/lines.h"

#include "sim/memory.h"

#include <errno.h>
#include <unistd.h>
#include <zlib.h>

enum {
    BLOCK_BYTES = 256 << 10,
    /* zlib reads or inflates straight into a block that is at least twice its own buffer. */
    ZLIB_BUFFER_BYTES = 32 << 10,
    LINE_BYTES_MAX = LINE_MAX_MIB << 20
};

void lines_open(struct line_reader *reader, int fd)
{
    int own = dup(fd); /* zlib closes it */

    *reader = (struct line_reader){.ended = own < 0, .error = own < 0 ? strerror(errno) : NULL};
    reader->buffer = sim_resize(NULL, (reader->capacity = BLOCK_BYTES) + 1, 1);
    if (own < 0)
        return;
    reader->file = sim_allocated(gzdopen(own, "rb"));
    gzbuffer(reader->file, ZLIB_BUFFER_BYTES);
}

void lines_close(struct line_reader *reader)
{
    if (reader->file)
        gzclose(reader->file);
    free(reader->buffer);
}

static void note_end(struct line_reader *reader)
{
    int cause = errno, status;

    gzerror(reader->file, &status);
    reader->ended = true;
    if (status == Z_BUF_ERROR)
        reader->cut = true;
    else if (status == Z_MEM_ERROR)
        sim_out_of_memory();
    else if (status != Z_OK)
        reader->error = status == Z_ERRNO ? strerror(cause) : "its gzip data is corrupt";
}

/* Moves the unfinished line to the front, and reads on behind it. */
static void refill(struct line_reader *reader)
{
    size_t kept = reader->end - reader->start;

    if (reader->start > 0)
        memmove(reader->buffer, reader->buffer + reader->start, kept);
    reader->start = 0;
    reader->searched = reader->end = kept;
    if (kept == reader->capacity)
        reader->buffer = sim_resize(reader->buffer, (reader->capacity *= 2) + 1, 1);

    int got = gzread(reader->file, reader->buffer + kept, (unsigned)(reader->capacity - kept));
    if (got <= 0) {
        note_end(reader);
        return;
    }
    reader->end += (size_t)got;
    reader->bytes += (size_t)got;
}

struct span lines_peek(struct line_reader *reader, size_t size)
{
    while (!reader->ended && reader->end <= size)
        refill(reader);
    reader->searched = 0;
    reader->buffer[reader->end] = '\0';
    return (struct span){reader->buffer, reader->buffer + reader->end};
}

/* Takes the bytes up to `end`, and goes on at `next`. */
static struct span take(struct line_reader *reader, size_t end, size_t next)
{
    struct span line = {reader->buffer + reader->start, reader->buffer + end};

    if (line.at < line.end && line.end[-1] == '\r')
        line.end--;
    reader->start = reader->searched = next;
    return line;
}

static enum line_status find_line(struct line_reader *reader, struct span *line)
{
    for (;; refill(reader)) {
        const char *newline =
            memchr(reader->buffer + reader->searched, '\n', reader->end - reader->searched);
        size_t length = reader->end - reader->start;

        if (newline) {
            size_t end = (size_t)(newline - reader->buffer);

            *line = take(reader, end, end + 1);
            return LINE_WHOLE;
        }
        if (reader->error || (reader->ended && length == 0 && !reader->cut))
            return LINE_NONE;
        if (reader->ended || length >= LINE_BYTES_MAX) {
            enum line_status cut = reader->cut ? LINE_ARCHIVE_CUT : LINE_CUT;

            *line = take(reader, reader->end, reader->end);
            reader->cut = false;
            return reader->ended ? cut : LINE_TOO_LONG;
        }
    }
}

enum line_status lines_next(struct line_reader *reader, struct span *line)
{
    while (reader->skipping)
        reader->skipping = find_line(reader, line) == LINE_TOO_LONG;

    enum line_status status = find_line(reader, line);
    reader->skipping = status == LINE_TOO_LONG;
    reader->number += status != LINE_NONE;
    return status;
}
