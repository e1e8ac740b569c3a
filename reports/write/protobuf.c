#include "write/protobuf.h"

#include "model/pprof.h"
#include "model/storage.h"
#include "model/varint.h"
#include "write/escape.h"

#include <stdlib.h>
#include <string.h>

enum {
    BLOCK_BYTES = 16384,
    GZIP_WINDOW_BITS = 15 + 16, /* zlib's own gzip header has no time and no name in it */
    GZIP_MEMORY_LEVEL = 8,
};

void report_protobuf_begin(struct report_protobuf *buffer, FILE *out)
{
    *buffer = (struct report_protobuf){.out = out};
    buffer->failed = deflateInit2(&buffer->gzip, Z_DEFAULT_COMPRESSION, Z_DEFLATED,
                                  GZIP_WINDOW_BITS, GZIP_MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK;
}

static void drain(struct report_protobuf *buffer, int flush)
{
    uint8_t block[BLOCK_BYTES];

    if (buffer->failed)
        return;
    buffer->gzip.next_in = buffer->bytes;
    buffer->gzip.avail_in = (uInt)buffer->size;
    do {
        buffer->gzip.next_out = block;
        buffer->gzip.avail_out = sizeof block;
        deflate(&buffer->gzip, flush); /* It cannot fail, once it has been set up. */
        fwrite(block, 1, sizeof block - buffer->gzip.avail_out, buffer->out);
    } while (buffer->gzip.avail_out == 0);
    buffer->size = 0;
    buffer->failed = ferror(buffer->out);
}

bool report_protobuf_end(struct report_protobuf *buffer)
{
    drain(buffer, Z_FINISH);
    deflateEnd(&buffer->gzip);
    free(buffer->bytes);
    return !buffer->failed && fflush(buffer->out) == 0;
}

static void insert(struct report_protobuf *buffer, size_t at, const void *bytes, size_t size)
{
    /* zlib counts in 32 bits. */
    buffer->failed = buffer->failed || buffer->size + size > INT32_MAX ||
                     !report_reserve(&buffer->bytes, &buffer->capacity, buffer->size + size);
    if (buffer->failed)
        return;
    memmove(buffer->bytes + at + size, buffer->bytes + at, buffer->size - at);
    memcpy(buffer->bytes + at, bytes, size);
    buffer->size += size;
}

static void insert_varint(struct report_protobuf *buffer, size_t at, uint64_t number)
{
    uint8_t bytes[REPORT_VARINT_BYTES_MAX];

    insert(buffer, at, bytes, (size_t)(report_put_varint(bytes, number) - bytes));
}

void report_protobuf_item(struct report_protobuf *buffer, uint64_t number)
{
    insert_varint(buffer, buffer->size, number);
}

void report_protobuf_number(struct report_protobuf *buffer, unsigned field, uint64_t number)
{
    if (number) {
        report_protobuf_item(buffer, field << 3 | WIRE_VARINT);
        report_protobuf_item(buffer, number);
    }
}

size_t report_protobuf_open(struct report_protobuf *buffer, unsigned field)
{
    report_protobuf_item(buffer, field << 3 | WIRE_BYTES);
    buffer->depth++;
    return buffer->size;
}

void report_protobuf_close(struct report_protobuf *buffer, size_t mark)
{
    insert_varint(buffer, mark, buffer->size - mark);
    if (--buffer->depth == 0 && buffer->size >= BLOCK_BYTES)
        drain(buffer, Z_NO_FLUSH);
}

void report_protobuf_string(struct report_protobuf *buffer, unsigned field, const char *text)
{
    char *valid = report_valid_utf8(text, malloc);
    size_t mark = report_protobuf_open(buffer, field);

    if (valid)
        insert(buffer, buffer->size, valid, strlen(valid));
    else
        buffer->failed = true;
    report_protobuf_close(buffer, mark);
    free(valid);
}
