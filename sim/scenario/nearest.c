/* Suggestions for a misspelt name. */
#include "sim/source.h"

#include <ctype.h>
#include <string.h>

enum {
    LONGEST_COMPARED = 100,
    MAX_EDITS = 3,
    MAX_LISTED = 10,
};

/* Counts the letters to add, drop, change or swap to make one name the other, whatever their case.
 * Any result above `limit` only means "too many". */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t limit)
{
    /* Generated names share long beginnings, which cannot change the count. */
    for (; *a && *a == *b; a++, b++)
        a_length--;

    size_t b_length = strnlen(b, LONGEST_COMPARED + 1);
    size_t rows[3][LONGEST_COMPARED + 2] = {0};

    if (b_length > LONGEST_COMPARED || a_length > b_length + limit || b_length > a_length + limit)
        return limit + 1;
    for (size_t j = 0; j <= b_length; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= a_length; i++) {
        size_t *row = rows[i % 3], *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        /* Further from the diagonal, the lengths alone differ by too much. */
        size_t first = i > limit ? i - limit : 1, last = SIM_MIN(i + limit, b_length);
        size_t best = row[first - 1] = i;

        row[last + 1] = limit + 1;
        for (size_t j = first; j <= last; j++) {
            row[j] =
                SIM_MIN(SIM_MIN(above[j], row[j - 1]) + 1,
                        above[j - 1] + (tolower((uint8_t)a[i - 1]) != tolower((uint8_t)b[j - 1])));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = SIM_MIN(row[j], two_above[j - 2] + 1);
            best = SIM_MIN(best, row[j]);
        }
        if (best > limit)
            return best;
    }
    return rows[a_length % 3][b_length];
}

const char *sim_nearest_name(const char *name, const char *const *candidates, size_t count)
{
    size_t length = strlen(name);
    size_t limit = SIM_MIN((length + 1) / 3, MAX_EDITS);
    const char *nearest = NULL;

    for (size_t i = 0; i < count && length <= LONGEST_COMPARED; i++) {
        size_t edits = edit_distance(name, length, candidates[i], limit);

        if (edits > limit)
            continue;
        nearest = candidates[i];
        if (edits == 0)
            break;
        limit = edits - 1;
    }
    return nearest;
}

void sim_text_add_unknown(struct sim_text *out, const char *kind, const char *name,
                          const char *const *candidates, size_t count)
{
    const char *nearest = sim_nearest_name(name, candidates, count);

    if (nearest) {
        candidates = &nearest;
        count = 1;
    }
    sim_text_printf(out, "no %s named '", kind);
    sim_text_add_printable(out, name);
    sim_text_add(out, "'");
    if (count == 0 || count > MAX_LISTED)
        return;
    sim_text_add(out, nearest ? "; did you mean '" : "; expected '");
    for (size_t i = 0; i < count; i++) {
        sim_text_add(out, i == 0 ? "" : i + 1 < count ? "', '" : "' or '");
        sim_text_add_printable(out, candidates[i]);
    }
    sim_text_add(out, nearest ? "'?" : "'");
}
