#include "suite/escape.h"

#include "sim/encoding.h"

#include <stdbool.h>

/* Returns the length of the printable character that the text begins with, or 0. */
static size_t printable_length(const char *text)
{
    uint32_t code;
    size_t length = sim_utf8_read(text, &code);
    bool control = code < ' ' || (code >= 0x7f && code < 0xa0);

    return control || code == 0xfffe || code == 0xffff ? 0 : length;
}

void escape_text(struct sim_text *out, const char *text, const struct escape *escapes)
{
    while (*text) {
        const struct escape *escape = escapes;
        size_t length = printable_length(text);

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
