#include "views/page/document.h"

/* Made by reports/page/embed.sh. */
extern const unsigned char page_before_data[], page_after_data[];

/* With no `<` in it, nothing in the data can end its element or begin a comment. */
static int write_escaped(const char *bytes, size_t size, void *out)
{
    for (size_t i = 0; i < size; i++)
        if (bytes[i] == '<')
            fputs("\\u003c", out);
        else
            putc(bytes[i], out);
    return 0;
}

bool page_write(FILE *out, json_t *data)
{
    fputs((const char *)page_before_data, out);

    bool dumped = json_dump_callback(data, write_escaped, out, JSON_COMPACT) == 0;
    fputs((const char *)page_after_data, out);
    json_decref(data);
    return dumped && !ferror(out);
}

json_t *page_part(struct page_parts *parts, json_t *value)
{
    SIM_AUTO char *text = json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY);
    size_t index = sim_names_find(&parts->texts, text);

    if (index == SIM_NO_NAME) {
        index = sim_names_add(&parts->texts, sim_arena_string(&parts->arena, text));
        json_array_append_new(parts->values, json_incref(value));
    }
    json_decref(value);
    return json_integer((json_int_t)index);
}

json_t *page_parts_finish(struct page_parts *parts)
{
    sim_names_free(&parts->texts);
    sim_arena_free(&parts->arena);
    return parts->values;
}
