/* Reads folded stacks. The last word of a line is its count, so a name may end in a number. */
#include "cli/compare/weights.h"

#include <ctype.h>
#include <string.h>

struct reader {
    struct weights *weights;
    const struct sim_source *source;
    struct sim_text *errors;
};

static bool refuse(const struct reader *reader, const char *at, const char *message)
{
    struct sim_place place = sim_source_place(reader->source, (size_t)(at - reader->source->text));

    sim_source_error(reader->errors, reader->source, place, "%s", message);
    return false;
}

static bool read_count(const struct reader *reader, const char *word, const char *end,
                       uint64_t *count)
{
    *count = 0;
    for (const char *c = word; c < end; c++) {
        if (!isdigit((unsigned char)*c))
            return refuse(reader, word,
                          "a line of folded stacks must end in a count of digits only, as in "
                          "'main;parse 12'");
        if (__builtin_mul_overflow(*count, 10, count) ||
            __builtin_add_overflow(*count, *c - '0', count))
            return refuse(reader, word, "this count is more than 2^64 - 1");
    }
    return true;
}

static uint32_t read_stack(struct weights *weights, const char *name, const char *end)
{
    uint32_t frame = REPORT_ROOT;

    for (const char *next; (next = memchr(name, ';', (size_t)(end - name))); name = next + 1)
        frame = weights_frame(weights, frame, name, (size_t)(next - name));
    return weights_frame(weights, frame, name, (size_t)(end - name));
}

/* The line neither begins nor ends with a blank. */
static bool read_line(const struct reader *reader, const char *line, const char *end)
{
    const char *word = end;
    uint64_t count;

    while (word > line && !isblank((unsigned char)word[-1]))
        word--;
    if (!read_count(reader, word, end, &count))
        return false;
    if (word == line)
        return refuse(reader, word, "this count has no stack before it");
    return weights_add(reader->weights, read_stack(reader->weights, line, word), count) ||
           refuse(reader, word, "the counts add up to more than 2^64 - 1");
}

bool weights_read_folded(struct weights *weights, const struct sim_source *source,
                         struct sim_text *errors)
{
    struct reader reader = {weights, source, errors};
    const char *line = source->text;

    if (strlen(line) < source->size)
        return refuse(&reader, line + strlen(line),
                      "a zero byte: this is not a text of folded stacks");
    while (*(line += strspn(line, " \t\r\n"))) {
        const char *end = line + strcspn(line, "\r\n");

        while (isblank((unsigned char)end[-1]))
            end--;
        if (!read_line(&reader, line, end))
            return false;
        line = end;
    }
    return true;
}
