#include "v8log/read/escapes.h"

enum {
    HIGH_SURROGATE = 0xd800,
    LOW_SURROGATE = 0xdc00,
    SURROGATE_BITS = 10,
    REPLACEMENT = 0xfffd
};

static bool take_digits(struct span *span, size_t count, uint32_t *unit)
{
    uintptr_t value;

    if (span_length(*span) < count)
        return false;

    struct span digits = {span->at, span->at + count};
    if (!take_hex(&digits, &value) || digits.at != digits.end)
        return false;
    span->at = digits.end;
    *unit = (uint32_t)value;
    return true;
}

bool take_escape(struct span *span, uint32_t *unit)
{
    struct span rest = *span;

    if (!take_char(&rest, '\\') || rest.at == rest.end)
        return false;

    char letter = *rest.at++;
    if (letter == 'n' || letter == '\\')
        *unit = letter == 'n' ? '\n' : '\\';
    else if ((letter != 'x' && letter != 'u') || !take_digits(&rest, letter == 'x' ? 2 : 4, unit))
        return false;
    *span = rest;
    return true;
}

static bool is_surrogate(uint32_t unit, uint32_t first)
{
    return unit >> SURROGATE_BITS == first >> SURROGATE_BITS;
}

/* Completes the character that begins with this unit. */
static uint32_t take_character(struct span *span, uint32_t unit)
{
    struct span rest = *span;
    uint32_t low;

    if (!is_surrogate(unit, HIGH_SURROGATE))
        return unit == 0 || is_surrogate(unit, LOW_SURROGATE) ? REPLACEMENT : unit;
    if (!take_escape(&rest, &low) || !is_surrogate(low, LOW_SURROGATE))
        return REPLACEMENT;
    *span = rest;
    return 0x10000 + ((unit - HIGH_SURROGATE) << SURROGATE_BITS) + (low - LOW_SURROGATE);
}

static void add_utf8(struct sim_text *out, uint32_t character)
{
    static const uint8_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    size_t more = (size_t)(character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    char bytes[4];

    for (size_t i = more; i > 0; i--, character >>= 6)
        bytes[i] = (char)(0x80 | (character & 0x3f));
    bytes[0] = (char)(leads[more] | character);
    sim_text_append(out, bytes, more + 1);
}

const char *unescape(struct sim_text *out, struct span text)
{
    sim_text_clear(out);
    while (text.at < text.end) {
        const char *plain = text.at;
        uint32_t unit = 0;

        if (take_escape(&text, &unit) || take_char(&text, '\0')) {
            add_utf8(out, take_character(&text, unit));
            continue;
        }
        for (text.at++; text.at < text.end && *text.at != '\\' && *text.at != '\0';)
            text.at++;
        sim_text_append(out, plain, (size_t)(text.at - plain));
    }
    return sim_text_string(out);
}
