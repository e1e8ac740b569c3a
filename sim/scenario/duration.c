/* Durations, in exact decimal arithmetic. */
#include "loader.h"
#include "mapping.h"
#include "sim/input.h"

#include <string.h>

static const char digits[] = "0123456789";

/* Returns the unit's length in nanoseconds, or 0. */
static uint64_t find_unit(const char *name)
{
    static const struct {
        const char *name;
        uint64_t ns;
    } units[] = {
        {"ns", 1},           {"us", 1000},      {"\xc2\xb5s", 1000}, /* the micro sign */
        {"\xce\xbcs", 1000},                                         /* the Greek letter */
        {"ms", 1000000},     {"s", 1000000000},
    };

    for (size_t i = 0; i < SIM_COUNT(units); i++)
        if (strcmp(units[i].name, name) == 0)
            return units[i].ns;
    return 0;
}

static const char *scale(const char *number, uint64_t unit_ns, uint64_t *ns)
{
    uint64_t whole;

    number += sim_parse_digits(number, &whole, NULL);
    if (whole >= SIM_CENTURY_NS / unit_ns)
        return "it reaches the limit of 100 years";

    uint64_t total_ns = whole * unit_ns;
    for (number += *number == '.'; *number >= '0' && *number <= '9'; number++) {
        unit_ns /= 10;
        if (unit_ns == 0 && *number != '0')
            return "it is not a whole number of nanoseconds";
        total_ns += unit_ns * (uint64_t)(*number - '0');
    }
    *ns = total_ns;
    return NULL;
}

/* Text that is pasted from a document may have a no-break space, plain or narrow. */
static const char *skip_spaces(const char *text)
{
    for (;;) {
        uint32_t code;
        size_t length = sim_utf8_read(text, &code);

        if (length == 0 || (code != ' ' && code != 0xa0 && code != 0x202f))
            return text;
        text += length;
    }
}

const char *sim_parse_duration(const char *text, uint64_t *ns)
{
    const char *end = text + strspn(text, digits);

    if (*text == '-')
        return "it cannot be negative";
    if (strstr(text, ".."))
        return "only the time that an action spends may be a range, which has two ends";
    if (*end == '.' && strspn(end + 1, digits) > 0)
        end += 1 + strspn(end + 1, digits);
    if (end == text)
        return "write a number and a unit, such as 1.5ms";
    if (*end == ',')
        return sim_comma_advice(end + 1);

    const char *unit = skip_spaces(end);
    if (!*unit)
        return "it has no unit; add ns, us, ms or s";

    uint64_t unit_ns = find_unit(unit);
    return unit_ns ? scale(text, unit_ns, ns) : "its unit must be ns, us, ms or s";
}
