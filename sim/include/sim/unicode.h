/* Decoding and escaping. It needs only libc, never ends the process, and may be called from any
 * thread, since libprofreport has it too. */
#ifndef SIM_UNICODE_H
#define SIM_UNICODE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SIM_REPLACEMENT "\xef\xbf\xbd" /* U+FFFD */

enum sim_conversion {
    SIM_UTF8_TO_UTF32,
    SIM_UTF8_TO_UTF16, /* these three have units as this machine has them */
    SIM_UTF16_TO_UTF8,
    SIM_UTF16BE_TO_UTF8,
    SIM_CONVERSION_COUNT
};

/* Converts whole characters for as long as they are valid and there is room. Returns the bytes
 * written, with no terminator, and changes `*size` to the bytes read. */
size_t sim_convert(enum sim_conversion conversion, const void *in, size_t *size, void *out,
                   size_t room);

/* Reads the character that begins a string. Returns its length in bytes, or 0 if it is not UTF-8,
 * and then gives the first byte for the code. */
size_t sim_utf8_read(const char *text, uint32_t *code);

/* How some kind of output spells text. */
struct sim_syntax {
    const char *ascii[128]; /* characters that have a spelling of their own */
    /* Says which others become numbers. It is not asked about printable ASCII, and may be NULL. */
    bool (*is_escaped)(uint32_t code);
    /* A number is \xNN below this code, and otherwise \uNNNN for each UTF-16 unit. If this is 0,
     * it is \xNN for each byte. */
    uint32_t first_unit;
    const char *stray; /* stands for a byte that is not UTF-8; if NULL, that is a number too */
    bool keeps_strays;
};

/* The C0 and C1 controls, and DEL. */
bool sim_is_control(uint32_t code);
/* Those, and the two other characters that XML forbids. */
bool sim_is_unfit_for_documents(uint32_t code);

typedef void sim_put_fn(void *out, const char *bytes, size_t length);
sim_put_fn sim_put_in_file; /* `out` is a FILE */

/* Gives the spelling of the text to `put`, piece by piece. */
void sim_escape(const char *text, const struct sim_syntax *syntax, sim_put_fn *put, void *out);

#endif
