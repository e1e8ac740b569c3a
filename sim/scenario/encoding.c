#include "sim/encoding.h"

#include "sim/unicode.h"

#include <string.h>

static uint32_t unit_at(const char *bytes, bool big_endian)
{
    return (uint32_t)(unsigned char)bytes[!big_endian] << 8 | (unsigned char)bytes[big_endian];
}

/* With no mark, UTF-16 shows in the zero halves of its first two characters. */
static bool is_utf16(const char *bytes, size_t size, bool big_endian)
{
    if (size >= 2 && unit_at(bytes, big_endian) == 0xfeff)
        return true;
    return size >= 4 && unit_at(bytes, big_endian) - 1 < 0x7f &&
           unit_at(bytes + 2, big_endian) - 1 < 0x7f;
}

/* A unit that is no character becomes a byte that is not UTF-8. */
static size_t from_utf16(char *out, size_t room, const char *bytes, size_t size, bool big_endian)
{
    size_t length = 0;

    for (size_t at = 0, taken; at < size; at += taken + 2) {
        taken = size - at;
        length += sim_convert(big_endian ? SIM_UTF16BE_TO_UTF8 : SIM_UTF16_TO_UTF8, bytes + at,
                              &taken, out + length, room - length);
        if (at + taken < size)
            out[length++] = '\xff';
    }
    return length;
}

void sim_decode(struct sim_source *source, struct sim_arena *arena, const char *bytes, size_t size)
{
    bool big_endian = is_utf16(bytes, size, true);
    bool utf16 = big_endian || is_utf16(bytes, size, false);
    size_t room = utf16 ? size / 2 * 3 + 1 : size;
    char *text = sim_arena_alloc(arena, room + 1);

    if (utf16)
        size = from_utf16(text, room, bytes, size, big_endian);
    else if (size > 0)
        memcpy(text, bytes, size);

    size_t mark = strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    source->text = text + mark;
    source->size = size - mark;
}
