/* Reading the fields of a record. Each take_ function moves the span past what it has read, and
 * returns false if the span does not begin with that. They are inline, since ticks are little else.
 */
#ifndef HARNESS_IMPORT_FIELDS_H
#define HARNESS_IMPORT_FIELDS_H

#include <emmintrin.h>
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

/* Returns how many of these 16 characters are digits, from the first on, and sets their value. */
static inline unsigned read_hex_block(const char *at, uintptr_t *value)
{
    __m128i text = _mm_loadu_si128((const __m128i *)at);
    __m128i digits = _mm_sub_epi8(text, _mm_set1_epi8('0'));
    __m128i letters =
        _mm_sub_epi8(_mm_or_si128(text, _mm_set1_epi8('a' - 'A')), _mm_set1_epi8('a'));
    __m128i excess = _mm_min_epu8(_mm_subs_epu8(digits, _mm_set1_epi8(9)),
                                  _mm_subs_epu8(letters, _mm_set1_epi8(5)));
    unsigned count = (unsigned)__builtin_ctz(
        ~(unsigned)_mm_movemask_epi8(_mm_cmpeq_epi8(excess, _mm_setzero_si128())));

    /* Each pair of digits becomes a byte, and the first byte is the highest. */
    __m128i values = _mm_and_si128(_mm_min_epu8(digits, _mm_add_epi8(letters, _mm_set1_epi8(10))),
                                   _mm_set1_epi8(15));
    __m128i pairs = _mm_srli_epi16(_mm_or_si128(_mm_slli_epi16(values, 12), values), 8);
    uint64_t all = __builtin_bswap64((uint64_t)_mm_cvtsi128_si64(_mm_packus_epi16(pairs, pairs)));

    *value = all >> ((64 - 4 * count) % 64);
    return count;
}

static inline bool take_hex(struct span *span, uintptr_t *value)
{
    const char *first = span->at, *at = first;
    uintptr_t sum = 0;
    unsigned count = span_length(*span) >= 16 ? read_hex_block(at, value) : 16;

    if (count < 16) {
        span->at += count;
        return count > 0;
    }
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
