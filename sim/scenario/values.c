#include "values.h"

#include "sim/input.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

static void report_expected(struct sim_loader *loader, const struct sim_node *node,
                            const char *what)
{
    if (node->kind != SIM_NODE_SCALAR)
        sim_error(loader, node->place, "expected %s, not a %s", what,
                  node->kind == SIM_NODE_LIST ? "list" : "mapping");
    else if (sim_node_is_blank(node))
        sim_error(loader, node->place, "expected %s, but the value is empty", what);
    else
        sim_error(loader, node->place, "expected %s, not '%s'", what, node->text);
}

static uint32_t count_children(struct sim_loader *loader, const struct sim_node *node,
                               enum sim_node_kind kind, const char *what)
{
    if (!node || sim_node_is_blank(node))
        return 0;
    if (node->kind == kind)
        return node->count;
    report_expected(loader, node, what);
    return 0;
}

uint32_t sim_read_list(struct sim_loader *loader, const struct sim_node *node, const char *what)
{
    return count_children(loader, node, SIM_NODE_LIST, what);
}

uint32_t sim_read_mapping(struct sim_loader *loader, const struct sim_node *node, const char *what)
{
    return count_children(loader, node, SIM_NODE_MAPPING, what);
}

const char *sim_peek_text(struct sim_loader *loader, const struct sim_node *node, const char *what)
{
    if (!node)
        return NULL;
    if (node->kind == SIM_NODE_SCALAR && *node->text)
        return node->text;
    report_expected(loader, node, what);
    return NULL;
}

const char *sim_read_text(struct sim_loader *loader, const struct sim_node *node, const char *what)
{
    const char *text = sim_peek_text(loader, node, what);

    return text ? sim_arena_string(&loader->scenario->arena, text) : NULL;
}

size_t sim_read_word(struct sim_loader *loader, const struct sim_node *node, const char *kind,
                     struct sim_words words)
{
    if (!sim_peek_text(loader, node, "a name"))
        return SIM_NO_NAME;
    for (size_t i = 0; i < words.count; i++)
        if (strcmp(words.items[i], node->text) == 0)
            return i;
    sim_error_unknown(loader, node->place, kind, node->text, words.items, words.count);
    return SIM_NO_NAME;
}

struct sim_routine *sim_read_function(struct sim_loader *loader, const struct sim_node *node)
{
    const char *name = sim_peek_text(loader, node, "a function's name");
    size_t index =
        name ? sim_validate_name(loader, node->place, "function", name, &loader->functions)
             : SIM_NO_NAME;

    return index == SIM_NO_NAME ? NULL : loader->routines.items[index];
}

static bool read_bool(struct sim_loader *loader, const struct sim_node *node, bool fallback)
{
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on"};

    if (!sim_peek_text(loader, node, "true or false"))
        return fallback;
    for (size_t i = 0; i < SIM_COUNT(words); i++)
        if (strcasecmp(node->text, words[i]) == 0)
            return i % 2;
    report_expected(loader, node, "true or false");
    return fallback;
}

/* Each parser returns NULL, or what is wrong with the text. */
typedef const char *parser(const char *text, uint64_t *value);

static bool accept_value(struct sim_loader *loader, const struct sim_node *node, const char *what,
                         const char *problem)
{
    if (problem)
        sim_error(loader, node->place, "'%s' is not %s: %s", node->text, what, problem);
    return !problem;
}

static bool read_parsed(struct sim_loader *loader, const struct sim_node *node, const char *what,
                        parser *parse, uint64_t *value)
{
    return sim_peek_text(loader, node, what) &&
           accept_value(loader, node, what, parse(node->text, value));
}

static uint64_t read_number(struct sim_loader *loader, const struct sim_node *node,
                            const struct sim_key *key)
{
    uint64_t number = 0;

    if (!read_parsed(loader, node, "a number", sim_parse_number, &number))
        return key->fallback;
    if (number >= key->min && number <= key->max)
        return number;
    sim_error(loader, node->place, "expected a number from %" PRIu64 " to %" PRIu64 ", not %s",
              key->min, key->max, node->text);
    return key->fallback;
}

static uint64_t read_duration(struct sim_loader *loader, const struct sim_node *node,
                              const struct sim_key *key)
{
    uint64_t ns = 0;

    if (!read_parsed(loader, node, "a duration", sim_parse_duration, &ns))
        return key->fallback;
    if (ns > 0 || key->type != SIM_TYPE_INTERVAL)
        return ns;
    sim_error(loader, node->place, "an interval must be longer than 0");
    return key->fallback;
}

static const char *trim(char *text)
{
    for (size_t length = strlen(text); length > 0 && text[length - 1] == ' ';)
        text[--length] = '\0';
    return text + strspn(text, " ");
}

/* Splits the text in place. If the range may be open, an end that is left out keeps its value. */
static const char *parse_range(char *text, parser *parse, bool open, struct sim_range *range)
{
    char *dots = strstr(text, "..");

    if (dots)
        *dots = '\0';

    const char *low = trim(text), *high = dots ? trim(dots + 2) : low;
    if (open ? !*low && !*high : !*low || !*high)
        return open ? "a range needs at least one end" : "a range needs both ends";

    const char *problem = *low ? parse(low, &range->min) : NULL;
    if (!problem && *high)
        problem = parse(high, &range->max);
    return !problem && range->min > range->max ? "the range ends before it begins" : problem;
}

static struct sim_range read_range(struct sim_loader *loader, const struct sim_node *node,
                                   const char *what, parser *parse, bool open)
{
    struct sim_range range = {0, UINT64_MAX};

    if (!sim_peek_text(loader, node, what))
        return (struct sim_range){0};

    SIM_AUTO char *text = sim_copy_string(node->text);
    bool valid = accept_value(loader, node, what, parse_range(text, parse, open, &range));
    return valid ? range : (struct sim_range){0};
}

enum {
    WHOLE = 10000 /* 100%, in hundredths of a percent */
};

/* Ranges are unsigned, so the value counts up from -100%. */
static const char *parse_percent(const char *text, uint64_t *value)
{
    const char *start = text + (*text == '-' || *text == '+');
    uint64_t percent, fraction = 0;
    const char *point = start + sim_parse_digits(start, &percent, NULL);
    size_t decimals = *point == '.' ? sim_parse_digits(point + 1, &fraction, NULL) : 0;
    const char *end = decimals ? point + 1 + decimals : point;

    if (point == start || strcmp(end + strspn(end, " "), "%") != 0)
        return "write a number and a percent sign, such as -1.5%";
    if (decimals > 2)
        return "it has more than two decimals";
    if (percent > 100 || (percent == 100 && fraction > 0))
        return "it is not between -100% and 100%";

    uint64_t hundredths = percent * 100 + fraction * (decimals == 1 ? 10 : 1);
    *value = *text == '-' ? WHOLE - hundredths : WHOLE + hundredths;
    return NULL;
}

static struct sim_percent_range read_percents(struct sim_loader *loader,
                                              const struct sim_node *node)
{
    struct sim_range range = read_range(loader, node, "a percentage", parse_percent, true);

    return (struct sim_percent_range){(int32_t)range.min - WHOLE,
                                      range.max == UINT64_MAX ? WHOLE : (int32_t)range.max - WHOLE};
}

union sim_value sim_read_value(struct sim_loader *loader, const struct sim_node *node,
                               const struct sim_key *key)
{
    const char *kind = key->what ? key->what : key->name;
    union sim_value value = {.range = {0}};

    switch (key->type) {
    case SIM_TYPE_TEXT:
        value.text = node && !sim_node_is_blank(node) ? sim_read_text(loader, node, "text") : "";
        break;
    case SIM_TYPE_NAME:
        value.text = sim_read_text(loader, node, key->what);
        if (key->words.count > 0)
            sim_read_word(loader, node, key->name, key->words);
        break;
    case SIM_TYPE_FUNCTION:
        value.routine = sim_read_function(loader, node);
        break;
    case SIM_TYPE_WORD:
        value.number = sim_read_word(loader, node, kind, key->words);
        if (value.number == SIM_NO_NAME)
            value.number = key->fallback;
        break;
    case SIM_TYPE_BOOLEAN:
        value.number = read_bool(loader, node, key->fallback);
        break;
    case SIM_TYPE_NUMBER:
        value.number = read_number(loader, node, key);
        break;
    case SIM_TYPE_DURATION:
    case SIM_TYPE_INTERVAL:
        value.number = read_duration(loader, node, key);
        break;
    case SIM_TYPE_DURATIONS:
        value.range = read_range(loader, node, "a duration", sim_parse_duration, false);
        break;
    case SIM_TYPE_COUNT:
        value.range = read_range(loader, node, "a count", sim_parse_number, true);
        break;
    case SIM_TYPE_PERCENTS:
        value.percents = read_percents(loader, node);
        break;
    default:
        break;
    }
    return value;
}
