#include "sim/text.h"

#include "sim/memory.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* Lengthens the text and returns the new part, which the caller fills. */
static char *extend(struct sim_text *text, size_t length)
{
    if (!text->items || text->count + length >= text->capacity)
        text->items = sim_grow(text->items, &text->capacity, text->count + length + 1, 1);
    text->count += length;
    text->items[text->count] = '\0';
    return text->items + text->count - length;
}

void sim_text_append(struct sim_text *text, const char *bytes, size_t length)
{
    if (length > 0)
        memcpy(extend(text, length), bytes, length);
}

void sim_text_add(struct sim_text *text, const char *string)
{
    sim_text_append(text, string, strlen(string));
}

void sim_text_add_number(struct sim_text *text, uint64_t number)
{
    if (number >= 10)
        sim_text_add_number(text, number / 10);
    *extend(text, 1) = (char)('0' + number % 10);
}

void sim_text_vprintf(struct sim_text *text, const char *format, va_list values)
{
    char most[128]; /* of what is printed fits, and so is formatted only once */
    va_list again;

    va_copy(again, values);
    int length = vsnprintf(most, sizeof most, format, again);
    va_end(again);
    if (length > 0 && (size_t)length < sizeof most)
        sim_text_append(text, most, (size_t)length);
    else if (length > 0)
        vsnprintf(extend(text, (size_t)length), (size_t)length + 1, format, values);
}

void sim_text_printf(struct sim_text *text, const char *format, ...)
{
    SIM_TEXT_PRINT_ARGUMENTS(text, format);
}

static void put_in_text(void *text, const char *bytes, size_t length)
{
    sim_text_append(text, bytes, length);
}

void sim_text_add_escaped(struct sim_text *text, const char *string,
                          const struct sim_syntax *syntax)
{
    sim_escape(string, syntax, put_in_text, text);
}

void sim_text_add_printable(struct sim_text *text, const char *string)
{
    static const struct sim_syntax syntax = {.ascii['\n'] = "\\n",
                                             .is_escaped = sim_is_control,
                                             .first_unit = 0x80,
                                             .keeps_strays = true};

    sim_text_add_escaped(text, string, &syntax);
}

void sim_text_add_line(struct sim_text *text, const char *format, ...)
{
    SIM_AUTO struct sim_text line = {0};

    SIM_TEXT_PRINT_ARGUMENTS(&line, format);
    sim_text_add_printable(text, sim_text_string(&line));
    sim_text_add(text, "\n");
}

void sim_text_add_shell_word(struct sim_text *text, const char *string)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                "0123456789_-+=.,/:@%";

    if (*string && !string[strspn(string, plain)]) {
        sim_text_add(text, string);
        return;
    }
    sim_text_add(text, "'");
    for (; *string; string++) {
        if (*string == '\'')
            sim_text_add(text, "'\\''");
        else if ((unsigned char)*string < 0x20 || *string == 0x7f)
            sim_text_printf(text, "'$'\\x%02x''", *string);
        else
            sim_text_append(text, string, 1);
    }
    sim_text_add(text, "'");
}

struct sim_duration sim_duration(uint64_t ns)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};
    uint64_t unit_ns = 1;
    int unit = 0;

    for (; unit < 3 && ns >= unit_ns * 1000; unit++)
        unit_ns *= 1000;

    uint64_t fraction = ns % unit_ns;
    int digits = unit * 3;
    struct sim_duration spelt;

    for (; digits > 0 && fraction % 10 == 0; digits--)
        fraction /= 10;
    /* With no digits asked for, a fraction of 0 prints as nothing. */
    snprintf(spelt.text, sizeof spelt.text, "%" PRIu64 "%s%.*" PRIu64 "%s", ns / unit_ns,
             digits ? "." : "", digits, fraction, units[unit]);
    return spelt;
}

const char *sim_text_string(const struct sim_text *text)
{
    return text->items ? text->items : "";
}

void sim_text_clear(struct sim_text *text)
{
    text->count = 0;
    if (text->items)
        text->items[0] = '\0';
}

void sim_text_free(struct sim_text *text)
{
    free(text->items);
    *text = (struct sim_text){0};
}
