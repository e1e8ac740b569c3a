/* A tree as block YAML. */
#include "sim/document.h"

#include "sim/encoding.h"

#include <inttypes.h>
#include <string.h>

enum {
    LONGEST_SIMPLE_KEY = 1000 /* YAML looks no further than 1,024 characters for a key's colon */
};

static bool needs_escape(uint32_t code)
{
    return code < 0x20 || (code >= 0x7f && code < 0xa0) || code == 0x2028 || code == 0x2029 ||
           code == 0xfeff || code == 0xfffe || code == 0xffff;
}

/* Returns the character's length. A stray byte, which only a setting can bring, reads as Latin-1.
 */
static size_t next_character(const char *text, uint32_t *code, bool *escaped)
{
    size_t length = sim_utf8_read(text, code);

    if (length == 0)
        *code = (unsigned char)*text;
    *escaped = length == 0 || needs_escape(*code);
    return length ? length : 1;
}

static bool can_be_plain(const char *text)
{
    if (!*text || strchr("-?:,[]{}#&*!|>'\"%@`<. ", *text) ||
        strchr(": ", text[strlen(text) - 1]) || strstr(text, ": ") || strstr(text, " #"))
        return false;

    uint32_t code;
    bool escaped = false;
    while (*text && !escaped)
        text += next_character(text, &code, &escaped);
    return !escaped;
}

static void write_scalar(struct sim_text *out, const char *text)
{
    if (can_be_plain(text)) {
        sim_text_add(out, text);
        return;
    }
    sim_text_add(out, "\"");
    while (*text) {
        uint32_t code;
        bool escaped;
        size_t length = next_character(text, &code, &escaped);

        if (code == '\n')
            sim_text_add(out, "\\n");
        else if (code == '"' || code == '\\')
            sim_text_printf(out, "\\%c", *text);
        else if (escaped)
            sim_text_printf(out, "\\u%04" PRIx32, code);
        else
            sim_text_append(out, text, length);
        text += length;
    }
    sim_text_add(out, "\"");
}

static void write_node(struct sim_text *out, const struct sim_node *node, int indent);

static void write_entry(struct sim_text *out, const struct sim_entry *entry, int indent)
{
    struct sim_text key = {0};

    write_scalar(&key, entry->key.text);
    if (key.count > LONGEST_SIMPLE_KEY)
        sim_text_printf(out, "? %s\n%*s:", sim_text_string(&key), indent, "");
    else
        sim_text_printf(out, "%s:", sim_text_string(&key));
    sim_text_free(&key);

    if (sim_node_is_blank(&entry->value)) {
        sim_text_add(out, "\n");
        return;
    }
    if (entry->value.count > 0)
        sim_text_printf(out, "\n%*s", indent + 2, "");
    else
        sim_text_add(out, " ");
    write_node(out, &entry->value, indent + 2);
}

/* The first line is already indented. The last is ended. */
static void write_node(struct sim_text *out, const struct sim_node *node, int indent)
{
    if (node->kind == SIM_NODE_SCALAR) {
        write_scalar(out, node->text);
        sim_text_add(out, "\n");
    } else if (node->count == 0) {
        sim_text_add(out, node->kind == SIM_NODE_LIST ? "[]\n" : "{}\n");
    }
    for (uint32_t i = 0; i < node->count; i++) {
        sim_text_printf(out, "%*s", i > 0 ? indent : 0, "");
        if (node->kind == SIM_NODE_MAPPING) {
            write_entry(out, &node->entries[i], indent);
        } else {
            sim_text_add(out, "- ");
            write_node(out, &node->items[i], indent + 2);
        }
    }
}

void sim_document_write(struct sim_text *out, const struct sim_node *root)
{
    write_node(out, root, 0);
}
