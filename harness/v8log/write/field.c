#include "v8log/write/field.h"

#include "sim/os.h"
#include "sim/unicode.h"

#include <inttypes.h>

static bool is_beyond_printable_ascii(uint32_t code)
{
    return code < ' ' || code > '~';
}

void v8field_text(FILE *out, const char *text)
{
    static const struct sim_syntax syntax = {
        .ascii = {['\\'] = "\\\\", ['\n'] = "\\n", [','] = "\\x2C"},
        .is_escaped = is_beyond_printable_ascii,
        .first_unit = 0x100,
        .stray = "\\ufffd"};

    sim_escape(text, &syntax, sim_put_in_file, out);
}

void v8field_address(FILE *out, uintptr_t address)
{
    fprintf(out, ",0x%" PRIxPTR, address);
}

void v8field_now(FILE *out)
{
    fprintf(out, ",%" PRIu64, sim_now() / 1000);
}
