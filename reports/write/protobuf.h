/* A gzipped protocol buffer, written one top-level field at a time. */
#ifndef REPORT_PROTOBUF_H
#define REPORT_PROTOBUF_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <zlib.h>

struct report_protobuf {
    FILE *out;
    z_stream gzip;
    uint8_t *bytes; /* not yet compressed */
    size_t size, capacity;
    unsigned depth; /* of open fields */
    bool failed;    /* and then every call does nothing */
};

void report_protobuf_begin(struct report_protobuf *buffer, FILE *out);
/* Frees it. Returns false if anything has failed. */
bool report_protobuf_end(struct report_protobuf *buffer);

/* Leaves out a 0, which is what a reader assumes. */
void report_protobuf_number(struct report_protobuf *buffer, unsigned field, uint64_t number);
/* Bytes that are not UTF-8 become U+FFFD. */
void report_protobuf_string(struct report_protobuf *buffer, unsigned field, const char *text);

/* Opens a message or a packed list, and returns the mark that closes it. */
size_t report_protobuf_open(struct report_protobuf *buffer, unsigned field);
void report_protobuf_close(struct report_protobuf *buffer, size_t mark);
/* Adds an item to a packed list. */
void report_protobuf_item(struct report_protobuf *buffer, uint64_t number);

#endif
