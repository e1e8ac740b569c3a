#include "surrogates.h"

#include "sim/encoding.h"

#include <stdlib.h>
#include <string.h>

/* Stands for a pair's backslashes. It is U+FDD0, which Unicode keeps for a program's own use. */
static const char mask[] = "\xef\xb7\x90";

enum {
    UNIT_BYTES = sizeof "ud83d" - 1
};

/* Reads `lead`, a u and four digits. Returns where they end, or NULL. */
static const char *read_unit(const char *text, const char *lead, uint32_t *unit)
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
    *unit = (uint32_t)strtoul(digits, NULL, 16);
    return text + UNIT_BYTES;
}

/* Returns the character of the pair that the text begins with, or 0. */
static uint32_t read_pair(const char *text, const char *lead)
{
    uint32_t high, low;
    const char *second = read_unit(text, lead, &high);

    return second && read_unit(second, lead, &low) ? sim_utf16_join(high, low) : 0;
}

struct sim_source sim_surrogates_hide(const struct sim_source *source, struct sim_text *storage)
{
    struct sim_source hidden = *source;
    const char *copied = source->text, *end = source->text + source->size;

    for (const char *at = copied; at < end; at++) {
        if (*at != '\\')
            continue;
        if (read_pair(at, "\\")) {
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
        uint32_t code = *at == *mask ? read_pair(at, mask) : 0;

        if (!code) {
            *out++ = *at++;
        } else if (double_quoted) {
            out += sim_utf8_write(out, code);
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
