#include "v8log/read/escapes.h"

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
    if (letter == 'x' && span_length(rest) >= sizeof "ffffffe9" - 1)
        take_text(&rest, "ffffff"); /* V8 6.8 extends a byte's sign */
    if (letter == 'n' || letter == '\\')
        *unit = letter == 'n' ? '\n' : '\\';
    else if ((letter != 'x' && letter != 'u') || !take_digits(&rest, letter == 'x' ? 2 : 4, unit))
        return false;
    *span = rest;
    return true;
}

/* Adds the character that begins with this unit, and takes its second unit if it has one. */
static void add_character(struct sim_text *out, struct span *span, uint32_t first)
{
    struct span rest = *span;
    uint32_t second = 0;
    char bytes[4] = {(char)first};
    size_t length = first != 0;

    if (first >= 0x80) {
        uint16_t units[] = {(uint16_t)first, take_escape(&rest, &second) ? (uint16_t)second : 0};
        size_t size = first >= 0xd800 && first < 0xdc00 ? sizeof units : sizeof *units;

        length = sim_convert(SIM_UTF16_TO_UTF8, units, &size, bytes, sizeof bytes);
        if (size == sizeof units)
            *span = rest;
    }
    if (length > 0)
        sim_text_append(out, bytes, length);
    else
        sim_text_add(out, SIM_REPLACEMENT);
}

const char *as_it_is(struct sim_text *out, struct span text)
{
    sim_text_clear(out);
    sim_text_append(out, text.at, span_length(text));
    return sim_text_string(out);
}

const char *unescape(struct sim_text *out, struct span text)
{
    sim_text_clear(out);
    while (text.at < text.end) {
        const char *plain = text.at;
        uint32_t unit = 0;

        if (take_escape(&text, &unit) || take_char(&text, '\0')) {
            add_character(out, &text, unit);
            continue;
        }
        for (text.at++; text.at < text.end && *text.at != '\\' && *text.at != '\0';)
            text.at++;
        sim_text_append(out, plain, (size_t)(text.at - plain));
    }
    return sim_text_string(out);
}
