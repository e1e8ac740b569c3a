#include "write/escape.h"

#include <stdlib.h>
#include <string.h>

#define REPLACEMENT "\xef\xbf\xbd"

size_t report_utf8_length(const char *text)
{
    static const uint32_t least[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;

    if (bytes[0] < 0x80)
        return 1;
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
        return 0;

    size_t length = bytes[0] < 0xe0 ? 2 : bytes[0] < 0xf0 ? 3 : 4;
    uint32_t code = bytes[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3fU);
    }

    bool surrogate = code >= 0xd800 && code <= 0xdfff;
    return code < least[length] || code > 0x10ffff || surrogate ? 0 : length;
}

char *report_valid_utf8(const char *text, void *(*allocate)(size_t))
{
    char *valid = allocate(strlen(REPLACEMENT) * strlen(text) + 1), *end = valid;

    if (!valid)
        return NULL;
    while (*text) {
        size_t length = report_utf8_length(text);

        end = length ? mempcpy(end, text, length) : stpcpy(end, REPLACEMENT);
        text += length ? length : 1;
    }
    *end = '\0';
    return valid;
}

/* The C0 and C1 controls, DEL, and Unicode's line and paragraph separators. */
static bool is_control(const char *text)
{
    const unsigned char *bytes = (const unsigned char *)text;

    return bytes[0] < 0x20 || bytes[0] == 0x7f || (bytes[0] == 0xc2 && bytes[1] < 0xa0) ||
           strncmp(text, "\xe2\x80\xa8", 3) == 0 || strncmp(text, "\xe2\x80\xa9", 3) == 0;
}

static void write_escaped(FILE *out, const char *text, const char *special)
{
    static const char named[] = "\n\r\t", names[] = "nrt";

    while (*text) {
        size_t length = report_utf8_length(text);
        const char *known = strchr(named, *text);

        if (length && !is_control(text)) {
            if (strchr(special, *text))
                fputc('\\', out);
            fwrite(text, 1, length, out);
            text += length;
        } else if (known) {
            fprintf(out, "\\%c", names[known - named]);
            text++;
        } else {
            fprintf(out, "\\x%02x", (unsigned char)*text++);
        }
    }
}

void report_write_printable(FILE *out, const char *text)
{
    write_escaped(out, text, "");
}

void report_write_json_string(FILE *out, const char *text)
{
    const char *plain = text; /* what has been passed over and not yet written */

    fputc('"', out);
    while (*text) {
        size_t length = report_utf8_length(text);

        if (length && (unsigned char)*text >= ' ' && *text != '"' && *text != '\\') {
            text += length;
            continue;
        }
        fwrite(plain, 1, (size_t)(text - plain), out);
        fprintf(out, "\\u%04x", length ? (unsigned)*text : 0xfffdU);
        plain = ++text;
    }
    fputs(plain, out);
    fputc('"', out);
}

void report_write_quoted(FILE *out, const char *text)
{
    fputc('"', out);
    write_escaped(out, text, "\"\\");
    fputc('"', out);
}
