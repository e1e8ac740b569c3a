#include "write/escape.h"

#include "sim/unicode.h"

#include <string.h>

static void put_at_end(void *end, const char *bytes, size_t length)
{
    *(char **)end = mempcpy(*(char **)end, bytes, length);
}

char *report_valid_utf8(const char *text, void *(*allocate)(size_t))
{
    static const struct sim_syntax syntax = {.stray = SIM_REPLACEMENT};
    char *valid = allocate(strlen(SIM_REPLACEMENT) * strlen(text) + 1), *end = valid;

    if (!valid)
        return NULL;
    sim_escape(text, &syntax, put_at_end, &end);
    *end = '\0';
    return valid;
}

/* The last two are Unicode's line and paragraph separators. */
static bool is_unprintable(uint32_t code)
{
    return sim_is_control(code) || code == 0x2028 || code == 0x2029;
}

#define NAMED_CONTROLS ['\n'] = "\\n", ['\r'] = "\\r", ['\t'] = "\\t"

void report_write_printable(FILE *out, const char *text)
{
    static const struct sim_syntax syntax = {.ascii = {NAMED_CONTROLS},
                                             .is_escaped = is_unprintable};

    sim_escape(text, &syntax, sim_put_in_file, out);
}

static void write_in_quotes(FILE *out, const char *text, const struct sim_syntax *syntax)
{
    fputc('"', out);
    sim_escape(text, syntax, sim_put_in_file, out);
    fputc('"', out);
}

void report_write_quoted(FILE *out, const char *text)
{
    static const struct sim_syntax syntax = {
        .ascii = {NAMED_CONTROLS, ['"'] = "\\\"", ['\\'] = "\\\\"}, .is_escaped = is_unprintable};

    write_in_quotes(out, text, &syntax);
}

static bool is_c0_control(uint32_t code)
{
    return code < ' ';
}

void report_write_json_string(FILE *out, const char *text)
{
    static const struct sim_syntax syntax = {.ascii = {['"'] = "\\u0022", ['\\'] = "\\u005c"},
                                             .is_escaped = is_c0_control,
                                             .first_unit = 1,
                                             .stray = "\\ufffd"};

    write_in_quotes(out, text, &syntax);
}
