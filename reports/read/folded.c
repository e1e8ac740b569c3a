/* Reads folded stacks. The last word of a line is its count, so a name may end in a number. */
#include "report/read.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const char *before_blanks(const char *end)
{
    while (isblank((unsigned char)end[-1]))
        end--;
    return end;
}

static void add_stack(struct report_profile *profile, const char *text, const char *end,
                      uint64_t count)
{
    char *names = strndup(text, (size_t)(end - text));
    uint32_t node = REPORT_ROOT;

    profile->failed |= !names;
    for (char *rest = names; rest;)
        node = report_profile_child(profile, node,
                                    &(struct prof_function){.name = strsep(&rest, ";")}, 0);
    report_profile_hit(profile, node, 0, count);
    free(names);
}

/* Returns what is wrong with a line's last word, or NULL. */
static const char *read_count(const char *word, const char *end, uint64_t *count)
{
    size_t digits = strspn(word, "0123456789");

    errno = 0;
    *count = digits ? strtoull(word, NULL, 10) : 0;
    if (errno == ERANGE)
        return "this count is more than 2^64 - 1";
    if (word + digits < end)
        return "a line of folded stacks must end in a count of digits only, as in 'main;parse 12'";
    return NULL;
}

static bool read_folded(struct report_input *input, struct report_profile *profile)
{
    const char *line = input->text;
    uint64_t count, total = 0;

    if (strlen(line) < input->size)
        return report_refuse(input, line + strlen(line),
                             "a zero byte: this is not a text of folded stacks");
    while (*(line += strspn(line, " \t\r\n"))) {
        const char *end = before_blanks(line + strcspn(line, "\r\n")), *word = end;

        while (word > line && !isblank((unsigned char)word[-1]))
            word--;

        const char *problem = read_count(word, end, &count);
        if (problem)
            return report_refuse(input, word, "%s", problem);
        if (word == line)
            return report_refuse(input, word, "this count has no stack before it");
        if (__builtin_add_overflow(total, count, &total))
            return report_refuse(input, word, "the counts add up to more than 2^64 - 1");
        add_stack(profile, line, before_blanks(word), count);
        line = end;
    }
    return true;
}

const struct report_reader report_folded_reader = {{".folded", ".collapsed"}, NULL, read_folded};
