#include "sim/unicode.h"

#include <assert.h>
#include <iconv.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "units are converted as little-endian");

size_t sim_convert(enum sim_conversion conversion, const void *in, size_t *size, void *out,
                   size_t room)
{
    static const struct {
        const char *from, *to;
    } names[] = {
        [SIM_UTF8_TO_UTF32] = {"UTF-8", "UCS-4LE"},
        [SIM_UTF8_TO_UTF16] = {"UTF-8", "UTF-16LE"},
        [SIM_UTF16_TO_UTF8] = {"UTF-16LE", "UTF-8"},
        [SIM_UTF16BE_TO_UTF8] = {"UTF-16BE", "UTF-8"},
    };
    /* A converter is slow to open and serves one thread at a time, so one waits here for reuse. */
    static _Atomic(iconv_t) spares[SIM_CONVERSION_COUNT];
    iconv_t converter = atomic_exchange(&spares[conversion], NULL);
    char *from = (char *)in, *to = out;
    size_t left = *size;

    if (!converter)
        converter = iconv_open(names[conversion].to, names[conversion].from);
    if (converter != (iconv_t)-1) {
        iconv(converter, &from, &left, &to, &room);
        if ((converter = atomic_exchange(&spares[conversion], converter)))
            iconv_close(converter);
    }
    *size -= left;
    return (size_t)(to - (char *)out);
}

size_t sim_utf8_read(const char *text, uint32_t *code)
{
    *code = (unsigned char)*text;
    if (*code < 0x80)
        return 1;

    uint32_t wide;
    size_t length = strnlen(text, 4);
    if (!sim_convert(SIM_UTF8_TO_UTF32, text, &length, &wide, sizeof wide) || wide > 0x10ffff)
        return 0;
    *code = wide;
    return length;
}

bool sim_is_control(uint32_t code)
{
    return code < 0x20 || (code >= 0x7f && code < 0xa0);
}

bool sim_is_unfit_for_documents(uint32_t code)
{
    return sim_is_control(code) || code == 0xfffe || code == 0xffff;
}

void sim_put_in_file(void *out, const char *bytes, size_t length)
{
    fwrite(bytes, 1, length, out);
}

enum {
    NUMBER_BYTES = sizeof "\\xf0\\x9f\\x98\\x80"
};

/* `length` is that of the character, or 1 for a stray byte. */
static const char *spell_number(char *out, const char *text, size_t length, uint32_t code,
                                uint32_t first_unit)
{
    uint16_t units[2] = {(uint16_t)code};

    if (first_unit == 0) {
        for (size_t i = 0; i < length; i++)
            sprintf(out + 4 * i, "\\x%02x", (unsigned char)text[i]);
    } else if (code > UINT16_MAX) {
        sim_convert(SIM_UTF8_TO_UTF16, text, &length, units, sizeof units);
        sprintf(out, "\\u%04x\\u%04x", units[0], units[1]);
    } else {
        sprintf(out, code < first_unit ? "\\x%02x" : "\\u%04x", units[0]);
    }
    return out;
}

void sim_escape(const char *text, const struct sim_syntax *syntax, sim_put_fn *put, void *out)
{
    const char *plain = text; /* what has been passed over and not yet put */

    while (*text) {
        uint32_t code = (unsigned char)*text;
        const char *spelling = code < 0x80 ? syntax->ascii[code] : NULL;

        if (!spelling && code >= ' ' && code <= '~') {
            text++;
            continue;
        }

        char number[NUMBER_BYTES];
        size_t length = sim_utf8_read(text, &code);
        bool escaped =
            length ? syntax->is_escaped && syntax->is_escaped(code) : !syntax->keeps_strays;
        if (length == 0) {
            spelling = syntax->stray;
            length = 1;
        }
        if (!spelling && escaped)
            spelling = spell_number(number, text, length, code, syntax->first_unit);
        if (spelling) {
            put(out, plain, (size_t)(text - plain));
            put(out, spelling, strlen(spelling));
            plain = text + length;
        }
        text += length;
    }
    put(out, plain, (size_t)(text - plain));
}
