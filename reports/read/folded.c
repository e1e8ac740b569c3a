/* Reads folded stacks. The last word of a line is its count, so a name may end in a number. */
#include "report/read.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define NEEDS_COUNT "a line of folded stacks must end in a count, as in 'main;parse 12'"

enum {
    DECIMALS_MAX = 9
};

struct line {
    const char *start, *stack_end, *word, *end; /* without the blanks around them */
    bool indented;
};

/* What must be known of all lines before any is added. */
struct survey {
    size_t stack_count, two_count_lines, stray_count;
    const char *first_pair, *first_stray;
    unsigned decimals;
    long double total;
};

static const char *before_blanks(const char *start, const char *end)
{
    while (end > start && isblank((unsigned char)end[-1]))
        end--;
    return end;
}

static const char *last_word(const char *start, const char *end)
{
    while (end > start && !isblank((unsigned char)end[-1]))
        end--;
    return end;
}

/* Digits, and perhaps a point with more. */
static bool is_count(const char *word, const char *end)
{
    const char *at = word + strspn(word, DIGITS);

    if (at > word && *at == '.')
        at += 1 + strspn(at + 1, DIGITS);
    return at > word && at == end;
}

/* Passes over blank lines and comments. The name of a private method begins with # too. */
static bool next_line(struct line *line)
{
    for (const char *at = line->end; *(line->start = at + strspn(at, " \t\r\n")); at = line->end) {
        const char *start = line->start;

        line->indented = start > at && isblank((unsigned char)start[-1]);
        line->end = before_blanks(start, start + strcspn(start, "\r\n"));
        line->word = last_word(start, line->end);
        line->stack_end = before_blanks(start, line->word);
        if (*start != '#' || (!isblank((unsigned char)start[1]) && is_count(line->word, line->end)))
            return true;
    }
    return false;
}

/* Gives the count times 10^decimals, or returns false if that is too large. */
static bool scale_count(const char *word, unsigned decimals, uint64_t *count)
{
    size_t digits = strspn(word, DIGITS) + decimals;

    for (*count = 0; digits > 0; digits--) {
        word += *word == '.';
        if (__builtin_mul_overflow(*count, 10, count) ||
            __builtin_add_overflow(*count, isdigit((unsigned char)*word) ? *word++ - '0' : 0,
                                   count))
            return false;
    }
    return true;
}

static void survey_count(struct survey *survey, const struct line *line)
{
    const char *point = line->word + strspn(line->word, DIGITS), *last = line->end - 1;
    const char *other = last_word(line->start, line->stack_end);
    uint64_t whole;

    while (last > point && *last == '0')
        last--;
    if (last - point > (ptrdiff_t)survey->decimals)
        survey->decimals = last - point < DECIMALS_MAX ? (unsigned)(last - point) : DECIMALS_MAX;
    if (scale_count(line->word, 0, &whole))
        survey->total += (long double)whole + 1;
    if (other > line->start && other[-1] == line->word[-1] && is_count(other, line->stack_end) &&
        survey->two_count_lines++ == 0)
        survey->first_pair = other;
    survey->stack_count++;
}

/* A line with no count is a stray, such as a tool's greeting. One whose count is misspelt is not,
 * since leaving it out would change the shares. */
static bool survey_lines(struct report_input *input, struct survey *survey)
{
    for (struct line line = {.end = input->text}; next_line(&line);) {
        size_t length = (size_t)(line.end - line.word);

        if (is_count(line.word, line.end)) {
            if (line.word == line.start && !line.indented)
                return report_refuse(input, line.word, "this count has no stack before it");
            survey_count(survey, &line);
        } else if (strspn(line.word, DIGITS "+-.,'_%eE") >= length &&
                   strcspn(line.word, DIGITS) < length) {
            return report_refuse(
                input, line.word,
                "a count has digits only, and perhaps a decimal point, as in 'main;parse 12'");
        } else if (survey->stray_count++ == 0) {
            survey->first_stray = line.word;
        }
    }
    if (survey->stray_count > 0 && survey->stray_count >= survey->stack_count)
        return report_refuse(input, survey->first_stray, NEEDS_COUNT);
    if (survey->stack_count > 0 && survey->two_count_lines == survey->stack_count)
        return report_refuse(input, survey->first_pair,
                             "every line has two count columns, as for a differential flame graph; "
                             "give each profile a file of its own or, if the first number ends a "
                             "name, put a tab before the count");
    return true;
}

static void add_stack(struct report_profile *profile, const struct line *line, uint64_t count)
{
    char *names = strndup(line->start, (size_t)(line->stack_end - line->start));
    uint32_t node = REPORT_ROOT;

    profile->failed |= !names;
    for (char *rest = names && *names ? names : NULL; rest;)
        node = report_profile_child(profile, node,
                                    &(struct prof_function){.name = strsep(&rest, ";")}, 0);
    report_profile_hit(profile, node, 0, count);
    free(names);
}

static bool read_folded(struct report_input *input, struct report_profile *profile)
{
    struct survey survey = {0};
    uint64_t count, total = 0;
    unsigned decimals = 0;

    if (strlen(input->text) < input->size)
        return report_refuse(input, strchr(input->text, '\0'),
                             "a zero byte: this is not a text of folded stacks");
    if (!survey_lines(input, &survey))
        return false;
    /* Hits are whole, so all counts are scaled alike. */
    while (decimals < survey.decimals && (survey.total *= 10) < 0x1p63L)
        decimals++;
    if (decimals > 0)
        snprintf(input->unit, sizeof input->unit, "units of 0.%0*d", (int)decimals, 1);

    for (struct line line = {.end = input->text}; next_line(&line);) {
        if (!is_count(line.word, line.end))
            continue;
        if (!scale_count(line.word, decimals, &count))
            return report_refuse(input, line.word, "this count is more than 2^64 - 1");
        if (__builtin_add_overflow(total, count, &total))
            return report_refuse(input, line.word, "the counts add up to more than 2^64 - 1");
        add_stack(profile, &line, count);
    }
    if (survey.stray_count > 0)
        report_refuse(input, survey.first_stray, "left out %zu line%s with no count%s",
                      survey.stray_count, survey.stray_count == 1 ? "" : "s",
                      survey.stray_count == 1 ? "" : ", and this is the first");
    return true;
}

const struct report_reader report_folded_reader = {{".folded", ".collapsed"}, .read = read_folded};
