/* Numbers in seven bits to a byte, lowest first. The top bit says that more follow. */
#ifndef REPORT_VARINT_H
#define REPORT_VARINT_H

#include <stddef.h>
#include <stdint.h>

enum {
    REPORT_VARINT_BYTES_MAX = 10
};

static inline uint8_t *report_put_varint(uint8_t *at, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        *at++ = (uint8_t)(value | 0x80);
    *at++ = (uint8_t)value;
    return at;
}

static inline uint64_t report_take_varint(const uint8_t *packed, size_t *offset)
{
    uint64_t value = 0;

    for (unsigned shift = 0;; shift += 7) {
        uint8_t byte = packed[(*offset)++];

        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
}

#endif
