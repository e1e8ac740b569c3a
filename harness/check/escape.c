#include "check/escape.h"

#include <stdbool.h>

/* Returns the length of the printable character that the text begins with, or 0. */
static size_t printable_length(const unsigned char *text)
{
    static const uint32_t least[] = {[2] = 0xa0, [3] = 0x800, [4] = 0x10000};

    if (text[0] < 0x80)
        return text[0] >= ' ' && text[0] != 0x7f;
    if (text[0] < 0xc0 || text[0] >= 0xf8)
        return 0;

    size_t length = text[0] >= 0xf0 ? 4 : text[0] >= 0xe0 ? 3 : 2;
    uint32_t code = text[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3fU);
    }

    bool reserved = (code >= 0xd800 && code <= 0xdfff) || code == 0xfffe || code == 0xffff;
    return code >= least[length] && code <= 0x10ffff && !reserved ? length : 0;
}

void escape_text(struct sim_text *out, const char *text, const struct escape *escapes)
{
    while (*text) {
        const struct escape *escape = escapes;
        size_t length = printable_length((const unsigned char *)text);

        while (escape->character && escape->character != *text)
            escape++;
        if (escape->character)
            sim_text_add(out, escape->spelling);
        else if (length > 0)
            sim_text_append(out, text, length);
        else
            sim_text_printf(out, "\\x%02x", (unsigned char)*text);
        text += length > 0 ? length : 1;
    }
}
