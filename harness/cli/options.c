#include "cli/options.h"

#include "sim/input.h"
#include "sim/scenario.h"

#include <inttypes.h>
#include <string.h>

enum {
    HELP_COLUMN = 24
};

static void *field_of(const struct option_spec *option, void *arguments)
{
    return (char *)arguments + option->offset;
}

/* ---- Values ---- */

static bool parse_duration(const char *text, uint64_t *ns)
{
    SIM_AUTO struct sim_text with_unit = {0};
    bool bare = text[strspn(text, "0123456789.")] == '\0';

    sim_text_printf(&with_unit, "%s%s", text, bare ? "s" : "");
    return !sim_parse_duration(sim_text_string(&with_unit), ns);
}

static bool parse_percent(const char *text, uint64_t *hundredths)
{
    uint64_t whole, fraction = 0;
    const char *point = text + sim_parse_digits(text, &whole, NULL);
    size_t decimals = *point == '.' ? sim_parse_digits(point + 1, &fraction, NULL) : 0;
    const char *end = decimals ? point + 1 + decimals : point;

    *hundredths = whole * 100 + fraction * (decimals == 1 ? 10 : 1);
    return point > text && !end[*end == '%'] && decimals <= 2 && whole <= 100 &&
           *hundredths <= 10000;
}

static bool set_number(const struct option_spec *option, const char *text,
                       struct option_number *number, struct sim_text *error)
{
    SIM_AUTO struct sim_text wanted = {0};

    if (option->kind == OPTION_DURATION) {
        number->given = parse_duration(text, &number->value);
        sim_text_add(&wanted, "seconds, or a duration such as 500ms");
    } else if (option->kind == OPTION_PERCENT) {
        number->given = parse_percent(text, &number->value);
        sim_text_add(&wanted, "a percentage with up to two decimals, such as 99.5");
    } else {
        number->given = !sim_parse_number(text, &number->value) && number->value >= option->min &&
                        (!option->max || number->value <= option->max);
        sim_text_printf(&wanted, "a whole number from %" PRIu64 " to ", option->min);
        if (option->max)
            sim_text_printf(&wanted, "%" PRIu64, option->max);
        else
            sim_text_add(&wanted, "2^64 - 1");
    }
    if (!number->given)
        sim_text_printf(error, "--%s takes %s, not '%s'", option->name, wanted.items, text);
    return number->given;
}

static bool set_value(const struct option_spec *option, const char *text, void *field,
                      struct sim_text *error)
{
    if (option->kind != OPTION_TEXT && option->kind != OPTION_LIST)
        return set_number(option, text, field, error);
    if (option->choices &&
        name_list_find(option->choices, option->noun ? option->noun : option->name, text, error) ==
            SIZE_MAX)
        return false;

    if (option->kind == OPTION_LIST)
        *SIM_PUSH(*(word_list *)field) = text;
    else
        *(const char **)field = text;
    return true;
}

/* ---- Names ---- */

static void describe_unknown(const struct option_spec *options, const char *word,
                             struct sim_text *error)
{
    SIM_AUTO char *name = sim_copy_string(word);
    SIM_AUTO word_list names = {0};

    name[strcspn(name, "=")] = '\0';
    for (; options->name; options++)
        *SIM_PUSH(names) = options->name;
    *SIM_PUSH(names) = "help";

    const char *nearest = sim_nearest_name(name + strspn(name, "-"), names.items, names.count);
    sim_text_printf(error, "no option named '%s'", name);
    if (nearest)
        sim_text_printf(error, "; did you mean '--%s'?", nearest);
}

/* Also finds a value that is in the same word, as in --jobs=4 and -j4. */
static const struct option_spec *find_option(const struct option_spec *options, const char *word,
                                             const char **value)
{
    size_t length = strcspn(word + 2, "=");

    for (; options->name; options++) {
        if (word[1] == options->letter) {
            *value = word[2] ? word + 2 : NULL;
            return options;
        }
        if (word[1] == '-' && strlen(options->name) == length &&
            strncmp(options->name, word + 2, length) == 0) {
            *value = word[2 + length] ? word + 3 + length : NULL;
            return options;
        }
    }
    return NULL;
}

/* Returns how many words the option took, or 0 after an error. `next` may be NULL. */
static int parse_option(const struct option_spec *options, const char *word, const char *next,
                        void *arguments, struct sim_text *error)
{
    const char *value = NULL;
    const struct option_spec *option = find_option(options, word, &value);

    if (!option) {
        describe_unknown(options, word, error);
        return 0;
    }
    if (option->kind == OPTION_FLAG) {
        if (value)
            sim_text_printf(error, "--%s takes no value", option->name);
        *(bool *)field_of(option, arguments) = true;
        return !value;
    }

    /* In `--junit --update`, the value was forgotten. */
    int taken = value ? 1 : 2;
    if (!value && next && strncmp(next, "--", 2) != 0)
        value = next;
    if (!value) {
        sim_text_printf(error, "--%s needs a value: --%s %s", option->name, option->name,
                        option->value_name);
        return 0;
    }
    return set_value(option, value, field_of(option, arguments), error) ? taken : 0;
}

bool options_parse(const struct option_spec *options, int count, char *const *words,
                   void *arguments, word_list *operands, struct sim_text *error)
{
    bool options_ended = false;

    for (int i = 0, taken = 1; i < count; i += taken) {
        const char *word = words[i], *next = i + 1 < count ? words[i + 1] : NULL;

        taken = 1;
        if (options_ended || word[0] != '-' || word[1] == '\0')
            *SIM_PUSH(*operands) = word;
        else if (strcmp(word, "--") == 0)
            options_ended = true;
        else
            taken = parse_option(options, word, next, arguments, error);
        if (taken == 0)
            return false;
    }
    return true;
}

bool options_ask_for_help(int count, char *const *words)
{
    for (int i = 0; i < count && strcmp(words[i], "--") != 0; i++)
        if (strcmp(words[i], "-h") == 0 || strcmp(words[i], "--help") == 0)
            return true;
    return false;
}

void options_free(const struct option_spec *options, void *arguments)
{
    for (; options->name; options++)
        if (options->kind == OPTION_LIST)
            free(((word_list *)field_of(options, arguments))->items);
}

/* ---- Help ---- */

static void describe_option(const struct option_spec *option, struct sim_text *out)
{
    size_t start = out->count;

    if (option->letter)
        sim_text_printf(out, "  -%c, --%s", option->letter, option->name);
    else
        sim_text_printf(out, "      --%s", option->name);
    if (option->value_name)
        sim_text_printf(out, " %s", option->value_name);

    int padding = HELP_COLUMN - (int)(out->count - start);
    sim_text_printf(out, "%*s %s", padding > 0 ? padding : 0, "", option->help);
    for (size_t i = 0; option->choices && !option->noun && option->choices(i); i++)
        sim_text_printf(out, "%s%s", i == 0 ? ": " : ", ", option->choices(i));
    sim_text_add(out, "\n");
}

void options_describe(const struct option_spec *options, struct sim_text *out)
{
    for (; options->name; options++)
        describe_option(options, out);
    describe_option(&(struct option_spec){"help", 'h', .help = "show this help"}, out);
}
