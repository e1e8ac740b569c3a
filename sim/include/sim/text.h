/* A growing string. All zeros is an empty one. */
#ifndef SIM_TEXT_H
#define SIM_TEXT_H

#include "sim/memory.h"
#include "sim/unicode.h"

#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#define SIM_PRINTF(format_at, values_at) __attribute__((format(printf, format_at, values_at)))

struct sim_text {
    char *items;
    size_t count, capacity;
};

void sim_text_append(struct sim_text *text, const char *bytes, size_t length);
void sim_text_add(struct sim_text *text, const char *string);
void sim_text_add_number(struct sim_text *text, uint64_t number); /* far quicker than printf */
void sim_text_printf(struct sim_text *text, const char *format, ...) SIM_PRINTF(2, 3);
void sim_text_vprintf(struct sim_text *text, const char *format, va_list values) SIM_PRINTF(2, 0);

/* The same, for the arguments that follow `format` in the function in which this stands. */
#define SIM_TEXT_PRINT_ARGUMENTS(text, format)      \
    do {                                            \
        va_list sim_values;                         \
        va_start(sim_values, format);               \
        sim_text_vprintf(text, format, sim_values); \
        va_end(sim_values);                         \
    } while (0)

void sim_text_add_escaped(struct sim_text *text, const char *string,
                          const struct sim_syntax *syntax);
/* Adds a user's string with its control characters escaped, so that it stays on one line and
 * cannot drive a terminal. */
void sim_text_add_printable(struct sim_text *text, const char *string);
/* Adds what printf gives in the same way, and a newline. */
void sim_text_add_line(struct sim_text *text, const char *format, ...) SIM_PRINTF(2, 3);
/* Adds a string as one word of a shell command. */
void sim_text_add_shell_word(struct sim_text *text, const char *string);

/* Spells a duration exactly, as a scenario would give it: 1.5ms. Pass its `text` to a "%s". */
struct sim_duration {
    char text[48];
} sim_duration(uint64_t ns);

const char *sim_text_string(const struct sim_text *text) __attribute__((returns_nonnull));
void sim_text_clear(struct sim_text *text);
void sim_text_free(struct sim_text *text);

#endif
