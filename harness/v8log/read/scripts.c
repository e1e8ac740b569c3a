#include "v8log/read/scripts.h"

#include "sim/memory.h"
#include "v8log/read/escapes.h"

/* The offset at which each line but the first begins. */
typedef SIM_ARRAY(int32_t) line_table;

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

static void find_lines(line_table *table, struct span text)
{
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
            *SIM_LAST(*table) = offset;
        else if (unit == '\n' || unit == '\r' || unit == LINE_SEPARATOR ||
                 unit == PARAGRAPH_SEPARATOR)
            *SIM_PUSH(*table) = offset;
    }
}

void scripts_add_source(struct scripts *scripts, int32_t log_id, struct span text)
{
    uint64_t *slot = sim_map_at(&scripts->line_tables, key_of(log_id));

    if (!*slot)
        *slot = (uintptr_t)sim_alloc(1, sizeof(line_table));

    line_table *table = (line_table *)*slot;
    table->count = 0;
    find_lines(table, text);
}

int32_t scripts_line(const struct scripts *scripts, int32_t log_id, int32_t offset)
{
    const uint64_t *slot = sim_map_find(&scripts->line_tables, key_of(log_id));

    if (!slot || offset < 0)
        return 0;

    const line_table *table = (const line_table *)*slot;
    size_t low = 0, high = table->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;

        if (table->items[middle] <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return (int32_t)low + 1;
}

void scripts_free(struct scripts *scripts)
{
    for (size_t i = 0; i < scripts->line_tables.capacity; i++) {
        const struct sim_map_slot *slot = &scripts->line_tables.slots[i];

        if (slot->key) {
            free(((line_table *)slot->value)->items);
            free((line_table *)slot->value);
        }
    }
    sim_map_free(&scripts->line_tables);
    sim_names_free(&scripts->urls);
    sim_arena_free(&scripts->arena);
}
