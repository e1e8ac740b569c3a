#include "surrogates.h"

#include <stdlib.h>
#include <string.h>

/* Stands for a pair's backslashes. It is U+FDD0, which Unicode keeps for a program's own use. */
static const char mask[] = "\xef\xb7\x90";

enum {
    UNIT_BYTES = sizeof "ud83d" - 1,
    PAIR_UTF8_BYTES = 4,
};

/* Reads `lead`, a u and four digits. Returns where they end, or NULL. */
static const char *read_unit(const char *text, const char *lead, uint16_t *unit)
{
    char digits[UNIT_BYTES] = "";

    if (strncmp(text, lead, strlen(lead)) != 0)
        return NULL;
    text += strlen(lead);
    if (*text != 'u' || strnlen(text, UNIT_BYTES) < UNIT_BYTES)
        return NULL;
    memcpy(digits, text + 1, UNIT_BYTES - 1);
    if (strspn(digits, "0123456789abcdefABCDEF") < UNIT_BYTES - 1)
        return NULL;
    *unit = (uint16_t)strtoul(digits, NULL, 16);
    return text + UNIT_BYTES;
}

/* Says whether the text begins with a pair, and gives its character. */
static bool read_pair(const char *text, const char *lead, char character[PAIR_UTF8_BYTES])
{
    uint16_t units[2];
    size_t size = sizeof units;
    const char *second = read_unit(text, lead, &units[0]);

    return second && read_unit(second, lead, &units[1]) && units[0] >= 0xd800 &&
           units[0] < 0xdc00 &&
           sim_convert(SIM_UTF16_TO_UTF8, units, &size, character, PAIR_UTF8_BYTES);
}

struct sim_source sim_surrogates_hide(const struct sim_source *source, struct sim_text *storage)
{
    struct sim_source hidden = *source;
    const char *copied = source->text, *end = source->text + source->size;

    for (const char *at = copied; at < end; at++) {
        if (*at != '\\')
            continue;
        if (read_pair(at, "\\", (char[PAIR_UTF8_BYTES]){0})) {
            sim_text_append(storage, copied, (size_t)(at - copied));
            for (int half = 0; half < 2; half++, at += 1 + UNIT_BYTES)
                sim_text_printf(storage, "%s%.*s", mask, UNIT_BYTES, at + 1);
            copied = at--;
        } else if (at[1] == '\\') {
            at++;
        }
    }
    if (storage->count > 0) {
        sim_text_append(storage, copied, (size_t)(end - copied));
        hidden.text = storage->items;
        hidden.size = storage->count;
    }
    return hidden;
}

void sim_surrogates_reveal(char *scalar, bool double_quoted)
{
    const size_t half_bytes = strlen(mask) + UNIT_BYTES;
    char *out = scalar;

    for (const char *at = scalar; *at;) {
        char character[PAIR_UTF8_BYTES];

        if (*at != *mask || !read_pair(at, mask, character)) {
            *out++ = *at++;
        } else if (double_quoted) {
            out = mempcpy(out, character, sizeof character);
            at += 2 * half_bytes;
        } else {
            for (int half = 0; half < 2; half++, at += half_bytes, out += UNIT_BYTES) {
                *out++ = '\\';
                memmove(out, at + strlen(mask), UNIT_BYTES);
            }
        }
    }
    *out = '\0';
}
