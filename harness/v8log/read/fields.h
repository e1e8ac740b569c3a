/* Reading the fields of a record. Each take_ function moves the span past what it has read, and
 * returns false if the span does not begin with that. They are inline, since ticks are little else.
 */
#ifndef HARNESS_IMPORT_FIELDS_H
#define HARNESS_IMPORT_FIELDS_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

struct span {
    const char *at, *end;
};

static inline size_t span_length(struct span span)
{
    return (size_t)(span.end - span.at);
}

static inline bool span_is(struct span span, const char *text)
{
    return span_length(span) == strlen(text) && memcmp(span.at, text, span_length(span)) == 0;
}

static inline struct span without_last_blanks(struct span span)
{
    while (span.at < span.end && (span.end[-1] == ' ' || span.end[-1] == '\t'))
        span.end--;
    return span;
}

static inline bool take_char(struct span *span, char wanted)
{
    if (span->at == span->end || *span->at != wanted)
        return false;
    span->at++;
    return true;
}

static inline bool take_text(struct span *span, const char *text)
{
    size_t length = strlen(text);

    if (span_length(*span) < length || memcmp(span->at, text, length) != 0)
        return false;
    span->at += length;
    return true;
}

/* At most 18 digits, so that the value also fits an int64_t. */
static inline bool take_decimal(struct span *span, uint64_t *value)
{
    const char *first = span->at, *at = first;
    uint64_t sum = 0;

    for (; at < span->end && *at >= '0' && *at <= '9'; at++)
        sum = sum * 10 + (uint64_t)(*at - '0');
    span->at = at;
    *value = sum;
    return at > first && at - first <= 18;
}

static inline bool take_int32(struct span *span, int32_t *value)
{
    bool negative = take_char(span, '-');
    uint64_t size;

    if (!take_decimal(span, &size) || size > INT32_MAX)
        return false;
    *value = negative ? -(int32_t)size : (int32_t)size;
    return true;
}

/* Returns a number past 15 for any other character. A table, since a branch between digits and
 * letters cannot be predicted. */
static inline unsigned hex_value(char digit)
{
    /* clang-format off */
    static const uint8_t plus_one[256] = {
        ['0'] = 1, 2, 3, 4, 5, 6, 7, 8, 9, 10,
        ['A'] = 11, 12, 13, 14, 15, 16,
        ['a'] = 11, 12, 13, 14, 15, 16};
    /* clang-format on */

    return plus_one[(unsigned char)digit] - 1u;
}

static inline bool take_hex(struct span *span, uintptr_t *value)
{
    const char *first = span->at, *at = first;
    uintptr_t sum = 0;

    for (unsigned digit; at < span->end && (digit = hex_value(*at)) < 16; at++)
        sum = sum << 4 | digit;
    span->at = at;
    *value = sum;
    return at > first && at - first <= 16;
}

static inline bool take_address(struct span *span, uintptr_t *value)
{
    return take_text(span, "0x") && take_hex(span, value);
}

/* The end of a field: a comma, or the end of the record. */
static inline bool take_end(struct span *span)
{
    return span->at == span->end || take_char(span, ',');
}

/* ---- Whole fields ---- */

static inline struct span next_field(struct span *span)
{
    const char *comma = memchr(span->at, ',', span_length(*span));
    struct span field = {span->at, comma ? comma : span->end};

    span->at = comma ? comma + 1 : span->end;
    return field;
}

static inline bool decimal_field(struct span *span, uint64_t *value)
{
    return take_decimal(span, value) && take_end(span);
}

static inline bool int32_field(struct span *span, int32_t *value)
{
    return take_int32(span, value) && take_end(span);
}

static inline bool address_field(struct span *span, uintptr_t *value)
{
    return take_address(span, value) && take_end(span);
}

/* Cuts the span at its last separator, and gives what stood after that. */
static inline bool cut_last(struct span *span, char separator, struct span *last)
{
    const char *at = memrchr(span->at, separator, span_length(*span));

    if (!at)
        return false;
    *last = (struct span){at + 1, span->end};
    span->end = at;
    return true;
}

#endif
