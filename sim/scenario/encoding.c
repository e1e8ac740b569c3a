#include "sim/encoding.h"

#include <stdbool.h>
#include <string.h>

static bool is_surrogate(uint32_t code)
{
    return code >= 0xd800 && code < 0xe000;
}

static size_t utf8_length(uint32_t code)
{
    return code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
}

size_t sim_utf8_read(const char *text, uint32_t *code)
{
    const unsigned char *bytes = (const unsigned char *)text;

    *code = bytes[0];
    if (*code < 0x80)
        return 1;
    if (*code < 0xc0 || *code >= 0xf8)
        return 0;

    size_t length = *code < 0xe0 ? 2 : *code < 0xf0 ? 3 : 4;
    *code &= 0x7fu >> length;
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        *code = *code << 6 | (bytes[i] & 0x3fu);
    }
    return utf8_length(*code) == length && *code <= 0x10ffff && !is_surrogate(*code) ? length : 0;
}

size_t sim_utf8_write(char *out, uint32_t code)
{
    static const unsigned char first_bits[] = {0, 0, 0xc0, 0xe0, 0xf0};
    size_t length = utf8_length(code);

    for (size_t i = length - 1; i > 0; i--, code >>= 6)
        out[i] = (char)(0x80 | (code & 0x3f));
    out[0] = (char)(first_bits[length] | code);
    return length;
}

uint32_t sim_utf16_join(uint32_t high, uint32_t low)
{
    if ((high & 0xfc00) != 0xd800 || (low & 0xfc00) != 0xdc00)
        return 0;
    return 0x10000 + ((high & 0x3ff) << 10 | (low & 0x3ff));
}

static uint32_t unit_at(const unsigned char *bytes, bool big_endian)
{
    return (uint32_t)bytes[!big_endian] << 8 | bytes[big_endian];
}

static size_t from_utf16(char *out, const unsigned char *bytes, size_t size, bool big_endian)
{
    size_t length = 0;

    for (size_t i = 0; i + 1 < size; i += 2) {
        uint32_t code = unit_at(bytes + i, big_endian);
        uint32_t next = i + 3 < size ? unit_at(bytes + i + 2, big_endian) : 0;
        uint32_t joined = sim_utf16_join(code, next);

        if (joined) {
            code = joined;
            i += 2;
        }
        length += sim_utf8_write(out + length, code);
    }
    if (size % 2)
        out[length++] = '\xff';
    return length;
}

/* With no mark, UTF-16 shows in the zero halves of its first two characters. */
static bool is_utf16(const unsigned char *bytes, size_t size, bool big_endian)
{
    if (size >= 2 && unit_at(bytes, big_endian) == 0xfeff)
        return true;
    return size >= 4 && unit_at(bytes, big_endian) - 1 < 0x7f &&
           unit_at(bytes + 2, big_endian) - 1 < 0x7f;
}

void sim_decode(struct sim_source *source, struct sim_arena *arena, const char *bytes, size_t size)
{
    const unsigned char *raw = (const unsigned char *)bytes;
    bool big_endian = is_utf16(raw, size, true);
    bool utf16 = big_endian || is_utf16(raw, size, false);
    char *text = sim_arena_alloc(arena, (utf16 ? size / 2 * 3 + 1 : size) + 1);

    if (utf16)
        size = from_utf16(text, raw, size, big_endian);
    else if (size > 0)
        memcpy(text, bytes, size);

    size_t mark = strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    source->text = text + mark;
    source->size = size - mark;
}
