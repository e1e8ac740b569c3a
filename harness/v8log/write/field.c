#include "v8log/write/field.h"

#include "sim/encoding.h"
#include "sim/os.h"

#include <inttypes.h>

static void write_unit(FILE *out, uint32_t unit)
{
    if (unit == '\\')
        fputs("\\\\", out);
    else if (unit == '\n')
        fputs("\\n", out);
    else if (unit > 0xff)
        fprintf(out, "\\u%04" PRIx32, unit);
    else if (unit == ',')
        fputs("\\x2C", out);
    else if (unit < ' ' || unit > '~')
        fprintf(out, "\\x%02" PRIx32, unit);
    else
        fputc((int)unit, out);
}

void v8field_text(FILE *out, const char *text)
{
    while (*text) {
        uint32_t code;
        size_t length = sim_utf8_read(text, &code);

        if (length == 0) {
            write_unit(out, 0xfffd);
        } else if (code > 0xffff) {
            write_unit(out, 0xd800 + ((code - 0x10000) >> 10));
            write_unit(out, 0xdc00 + (code & 0x3ff));
        } else {
            write_unit(out, code);
        }
        text += length ? length : 1;
    }
}

void v8field_address(FILE *out, uintptr_t address)
{
    fprintf(out, ",0x%" PRIxPTR, address);
}

void v8field_now(FILE *out)
{
    fprintf(out, ",%" PRIu64, sim_now() / 1000);
}
