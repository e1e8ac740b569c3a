/* A tree as block YAML. */
#include "sim/document.h"

#include <string.h>

enum {
    LONGEST_SIMPLE_KEY = 1000 /* YAML looks no further than 1,024 characters for a key's colon */
};

static bool needs_escape(uint32_t code)
{
    return sim_is_unfit_for_documents(code) || code == 0x2028 || code == 0x2029 || code == 0xfeff;
}

/* A stray byte, which only a setting can bring, reads as Latin-1. */
static const struct sim_syntax unquoted = {.is_escaped = needs_escape, .first_unit = 1};
static const struct sim_syntax quoted = {.ascii = {['\n'] = "\\n", ['"'] = "\\\"", ['\\'] = "\\\\"},
                                         .is_escaped = needs_escape,
                                         .first_unit = 1};

static bool can_be_plain(const char *text)
{
    if (!*text || strchr("-?:,[]{}#&*!|>'\"%@`<. ", *text) ||
        strchr(": ", text[strlen(text) - 1]) || strstr(text, ": ") || strstr(text, " #"))
        return false;

    SIM_AUTO struct sim_text escaped = {0};
    sim_text_add_escaped(&escaped, text, &unquoted);

    return escaped.count == strlen(text);
}

static void write_scalar(struct sim_text *out, const char *text)
{
    if (can_be_plain(text)) {
        sim_text_add(out, text);
        return;
    }
    sim_text_add(out, "\"");
    sim_text_add_escaped(out, text, &quoted);
    sim_text_add(out, "\"");
}

static void write_node(struct sim_text *out, const struct sim_node *node, int indent);

static void write_entry(struct sim_text *out, const struct sim_entry *entry, int indent)
{
    SIM_AUTO struct sim_text key = {0};

    write_scalar(&key, entry->key.text);
    if (key.count > LONGEST_SIMPLE_KEY)
        sim_text_printf(out, "? %s\n%*s:", sim_text_string(&key), indent, "");
    else
        sim_text_printf(out, "%s:", sim_text_string(&key));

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
