#include "v8log/read/scripts.h"

#include "v8log/read/escapes.h"

enum {
    LINE_SEPARATOR = 0x2028,
    PARAGRAPH_SEPARATOR = 0x2029
};

bool scripts_know(const struct scripts *scripts, const char *url)
{
    return sim_names_find(&scripts->urls, url) != SIM_NO_NAME;
}

int32_t scripts_number(struct scripts *scripts, const char *url)
{
    if (!*url)
        return 0;

    size_t index = sim_names_find(&scripts->urls, url);
    if (index == SIM_NO_NAME)
        index = sim_names_add(&scripts->urls, sim_arena_string(&scripts->arena, url));
    return (int32_t)index + 1;
}

const char *scripts_url(const struct scripts *scripts, int32_t number)
{
    return number ? scripts->urls.items[number - 1] : "";
}

/* Never 0, as the map requires. */
static uint64_t key_of(int32_t log_id)
{
    return (uint64_t)(uint32_t)log_id + 1;
}

/* How many UTF-16 units a byte of raw UTF-8 begins. */
static int32_t units_of(uint32_t byte)
{
    return byte >= 0xf0 ? 2 : (byte & 0xc0) != 0x80;
}

void scripts_add_source(struct scripts *scripts, int32_t log_id, struct span text)
{
    uint64_t first = scripts->line_starts.count;
    uint32_t unit = 0;

    for (int32_t offset = 0; text.at < text.end;) {
        bool after_cr = unit == '\r';

        if (*text.at != '\\' || !take_escape(&text, &unit)) {
            offset += units_of((unsigned char)*text.at++);
            unit = 0;
            continue;
        }
        offset++;
        if (unit == '\n' && after_cr)
            *SIM_LAST(scripts->line_starts) = offset;
        else if (unit == '\n' || unit == '\r' || unit == LINE_SEPARATOR ||
                 unit == PARAGRAPH_SEPARATOR)
            *SIM_PUSH(scripts->line_starts) = offset;
    }
    *sim_map_at(&scripts->line_ranges, key_of(log_id)) = first << 32 | scripts->line_starts.count;
}

int32_t scripts_line(const struct scripts *scripts, int32_t log_id, int32_t offset)
{
    const uint64_t *range = sim_map_find(&scripts->line_ranges, key_of(log_id));

    if (!range || offset < 0)
        return 0;

    size_t first = *range >> 32, low = first, high = (uint32_t)*range;
    while (low < high) {
        size_t middle = low + (high - low) / 2;

        if (scripts->line_starts.items[middle] <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return (int32_t)(low - first) + 1;
}

void scripts_free(struct scripts *scripts)
{
    free(scripts->line_starts.items);
    sim_map_free(&scripts->line_ranges);
    sim_names_free(&scripts->urls);
    sim_arena_free(&scripts->arena);
}
